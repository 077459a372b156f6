// Lands what the feeds have, and publishes what follows from it.

import { rm } from "node:fs/promises";
import { join } from "node:path";
import { type LandOptions, land } from "../ingest/landing/land.js";
import { isTableFeed } from "../project/project.js";
import { namesOf } from "../sql/types.js";
import { usageError } from "../support/problem.js";
import { suggest } from "../support/words.js";
import { lastRun, nextRunId } from "../warehouse/state.js";
import { countLanding } from "./counting.js";
import { prepareOutdated } from "./outdated.js";
import { publish } from "./publish.js";
import { clockFor } from "./run-clock.js";
import type { RunReport } from "./run-report.js";
import { type Choice, selectWork, sourcesAmong } from "./selector.js";
import { withValidProject } from "./valid-project.js";
import { loadSoundProject, nowIn, WAREHOUSE_FOLDER, type Workspace } from "./workspace.js";

export interface RunOptions extends Choice {
  /** Sets the clock. Default: now. */
  asOf?: string | undefined;
  /** Rebuilds from `ods`, whether or not anything changed. */
  full?: boolean | undefined;
}

export interface ReloadOptions extends Pick<RunOptions, "asOf"> {
  /** Values of the cursor, both included. Times are in the project's zone. */
  from?: string | undefined;
  to?: string | undefined;
  /** Lets the source's topics go on past messages that the broker no longer has. */
  skipLost?: boolean | undefined;
  /** Reads the source's topics again, from the oldest message that the broker has. */
  rewind?: boolean | undefined;
}

export function run(workspace: Workspace, options: RunOptions = {}): Promise<RunReport> {
  return runReading(workspace, options, {});
}

/** Also builds the tables outside the selector that the new clock or an edit would leave stale. */
export function runKeepingUp(workspace: Workspace, options: RunOptions): Promise<RunReport> {
  return runReading(workspace, options, { keepsUp: true });
}

/** Reads a source's tables again, whole or in a range of their cursor, and builds what follows. */
export async function reload(
  workspace: Workspace,
  source: string,
  { asOf, skipLost, rewind, ...range }: ReloadOptions = {},
): Promise<RunReport> {
  const seeks = skipLost || rewind;
  const { sources } = await loadSoundProject(workspace);
  const fitting = [...sources.values()].filter(({ feeds }) =>
    feeds.some((feed) => (seeks ? feed.topic : isTableFeed(feed) || feed.path)),
  );
  if (!namesOf(fitting).includes(source)) {
    throw usageError({
      cause: `There is no source "${source}" that reads ${seeks ? "a topic" : "a table or an API"}.`,
      remedy: suggest(source, namesOf(fitting), "Send a file again, or for a topic add --rewind."),
    });
  }
  const seek = { source, to: rewind ? "start" : "past lost" } as const;
  const again = seeks ? { seek } : { reload: { ...range, source } };
  return runReading(workspace, { asOf, select: `dwd.${source}+` }, again);
}

function runReading(
  workspace: Workspace,
  options: RunOptions,
  { keepsUp, ...again }: Pick<LandOptions, "reload" | "seek"> & { keepsUp?: boolean },
) {
  const start = performance.now();
  return withValidProject(workspace, async (engine, project) => {
    const work = selectWork(project, options);
    const last = await engine.read(lastRun);
    const clock = clockFor(project, options.asOf, last, nowIn(workspace));
    const scratch = join(project.folder, WAREHOUSE_FOLDER, "unpacked");
    await rm(scratch, { recursive: true, force: true });
    const onStart = (file: string) => workspace.onProgress?.(`Reading ${file}`);
    const landingStart = performance.now();
    const landed = await land(engine, project, sourcesAmong(project, work.tables), {
      run: nextRunId(last),
      clock,
      scratch,
      onStart,
      ...again,
    });
    countLanding(workspace, project, landed.batches, landingStart);
    return publish(workspace, engine, project, {
      work,
      outdated: keepsUp && last ? await prepareOutdated(engine, project, clock) : [],
      isFull: options.full ?? false,
      clock,
      landed,
      start,
    });
  });
}
