// Ingests, builds, checks, publishes and exports.

import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { BuiltTable } from "../build/pass.js";
import { buildAndPublish, type Published } from "../build/publish.js";
import type { Engine, Writer } from "../engine/engine.js";
import { exportsOf, runExports } from "../export/exports.js";
import type { Exported } from "../export/job.js";
import { type Landed, type LandOptions, land } from "../ingest/landing/land.js";
import { prepareOds } from "../ingest/landing/prepare.js";
import { odsTable } from "../ingest/tables.js";
import { isTableFeed, type Project, type Source } from "../project/project.js";
import { namesOf } from "../sql/types.js";
import { sum, unique } from "../support/collections.js";
import { usageError } from "../support/problem.js";
import { addSeconds, parseTime, secondsBetween, wallClock } from "../support/time.js";
import { suggest } from "../support/words.js";
import { BATCHES } from "../warehouse/batches.js";
import { contextOf } from "../warehouse/context.js";
import { exportSubject } from "../warehouse/exports.js";
import { addRecords, putRecords, readRecords, removeRecords } from "../warehouse/records.js";
import {
  FAILURES,
  type Finding,
  lastRun,
  RUNS,
  type Run,
  readFact,
  writeFact,
} from "../warehouse/state.js";
import { validate } from "./check/check.js";
import { countLanding, countRun } from "./counting.js";
import { expire } from "./life-cycle/expire.js";
import type { Expired } from "./life-cycle/expire-table.js";
import { holdFinding, suspects, withNextSteps } from "./remedies.js";
import { type Choice, selectWork, type Work } from "./selector.js";
import { outdatedTables } from "./staleness.js";
import { findUnread } from "./unread.js";
import {
  changing,
  loadSoundProject,
  nowIn,
  projectOf,
  WAREHOUSE_FOLDER,
  type Workspace,
} from "./workspace.js";

/** Runs that follow each other within this many seconds still get rising clocks. */
const CLOCK_LEAD_SECONDS = 60;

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

export interface RunReport {
  /** False if a file, a batch, a table, a blocking check or an export failed. The rest is published anyway. */
  ok: boolean;
  clock: string;
  /** Rows in the files that this run took. */
  received: number;
  duplicate: number;
  rejected: number;
  slices: number;
  seconds: number;
  built: BuiltTable[];
  /** The exports that had something to write. */
  exported: Exported[];
  /** The tables that old rows have left. */
  expired: Expired[];
  /** Tables that stay as they were because of the failures. */
  stale: string[];
  failures: Finding[];
  warnings: Finding[];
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
      run: (last?.id ?? 0) + 1,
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

export async function prepareOutdated(engine: Engine, project: Project, clock: string) {
  const context = contextOf(project, engine.dialect, clock);
  const outdated = await engine.read((reader) => outdatedTables(reader, context));
  const sources = sourcesAmong(project, new Set(outdated));
  if (sources.length > 0) {
    await prepareOds(engine, project, sources);
  }
  return outdated;
}

/** Binding all SQL takes longer than a run with nothing to do, so it is done once per edit. */
export async function withValidProject<Outcome>(
  workspace: Workspace,
  work: (engine: Engine, project: Project) => Promise<Outcome>,
): Promise<Outcome> {
  const loaded = await projectOf(workspace);
  const { project, problems } = loaded;
  if (problems.length > 0) {
    await validate(workspace, loaded);
  }
  return changing(workspace, project, async (engine) => {
    const checked = await engine.read((reader) => readFact(reader, "checked_project"));
    if (!workspace.project && checked !== project.fingerprint) {
      workspace.onProgress?.("Checking the project");
      await validate(workspace, loaded);
    }
    return work(engine, project);
  });
}

export function sourcesAmong(project: Project, selected: ReadonlySet<string>): Source[] {
  return [...project.sources.values()].filter(({ name }) => selected.has(`dwd.${name}`));
}

export function clockFor(
  { timezone }: Project,
  asOf: string | undefined,
  last: Run | undefined,
  instant = new Date(),
): string {
  if (asOf !== undefined) {
    const time = parseTime(asOf, timezone);
    if (time === undefined) {
      throw usageError({
        cause: `"${asOf}" is not a time.`,
        remedy: `Write one such as "2026-03-01 08:00".`,
      });
    }
    return time;
  }
  // A history that is dated by the clock would lose a version between two equal ones.
  const now = wallClock(instant, timezone);
  const isTaken = last && last.clock >= now && secondsBetween(now, last.clock) < CLOCK_LEAD_SECONDS;
  return isTaken ? addSeconds(last.clock, 1) : now;
}

export interface Publication {
  work: Work;
  /** Further tables to build, for which no files were looked for. */
  outdated?: readonly string[];
  isFull: boolean;
  clock: string;
  /** Absent if no files were looked for. */
  landed?: Landed;
  start: number;
}

export async function publish(
  workspace: Workspace,
  engine: Engine,
  project: Project,
  { work, outdated = [], isFull, clock, landed, start }: Publication,
): Promise<RunReport> {
  const id = ((await engine.read(lastRun))?.id ?? 0) + 1;
  const elapsed = () => (performance.now() - start) / 1000;
  const startedAt = wallClock(new Date(performance.timeOrigin + start), project.timezone);
  const sources = namesOf(sourcesAmong(project, work.tables));
  const selected = new Set([...work.tables, ...outdated]);
  const context = contextOf(project, engine.dialect, clock);
  const onStart = (table: string) => workspace.onProgress?.(`Building ${table}`);
  const refusals = [...(landed?.refusals ?? [])];
  let failures: Finding[] = [];

  const options = { run: id, selected, isFull, isGauged: true, onStart };
  const published = await buildAndPublish(engine, context, options, async (writer, outcome) => {
    const held = await readRecords(writer, BATCHES, "standing = 'held'");
    failures = [
      ...refusals.flatMap(([, problems]) => problems),
      ...held
        .filter(({ source }) => sources.includes(source))
        .flatMap((batch) => holdFinding(batch) ?? []),
      ...withNextSteps(project, outcome.failures, await suspects(writer)),
    ];
    if (landed) {
      await removeRecords(writer, FAILURES, sources.map(odsTable));
      await putRecords(
        writer,
        FAILURES,
        refusals.map(([name, findings]) => ({ name: odsTable(name), run: id, findings })),
      );
    }
    const standing = await readRecords(writer, FAILURES, `name not like '${exportSubject("%")}'`);
    await addRecords(writer, RUNS, [
      {
        id,
        startedAt,
        clock,
        seconds: elapsed(),
        succeeded: failures.length === 0,
        isInterim: false,
        isClean: failures.length + standing.length === 0,
      },
    ]);
    await noteProject(writer, project);
    workspace.onProgress?.("Publishing");
  });

  const stale = [...published.failures.keys(), ...published.blocked];
  const current = new Set([...work.tables].filter((name) => !stale.includes(name)));
  const due = exportsOf(project, current).filter((own) => work.exports.includes(own));
  const sent = await runExports(engine, context, {
    run: id,
    due,
    isFull,
    onStart: (subject) => workspace.onProgress?.(`Sending the ${subject}`),
  });
  await countRun(workspace, project, published.built, work.exports);
  // A decision or an erasure changes nothing but what it is about.
  const expiry = await expire(workspace, engine, context, {
    tables: landed ? current : new Set(),
    exports: namesOf(due),
  });
  failures.push(...sent.failures, ...expiry.failures);

  const batches = await engine.read((reader) => readRecords(reader, BATCHES));
  const unread = (await findUnread(project, batches)).map(({ finding }) => finding);
  return {
    ...reportOf(published, clock, start),
    ok: failures.length === 0,
    received: sum(landed?.batches.map((batch) => batch.received) ?? []),
    exported: sent.exported,
    expired: expiry.expired,
    failures,
    warnings: [
      ...(landed?.warnings ?? []),
      ...published.warnings,
      ...sent.warnings,
      ...expiry.warnings,
      ...unread,
    ],
  };
}

/** Of the build alone. */
export function reportOf(
  { built, failures, blocked, warnings }: Published,
  clock: string,
  start: number,
): RunReport {
  const tallies = built.flatMap(({ tally }) => tally ?? []);
  return {
    ok: failures.size === 0,
    clock,
    received: 0,
    duplicate: sum(tallies.map((tally) => tally.duplicate)),
    rejected: sum(tallies.map((tally) => tally.rejected)),
    slices: sum(built.map((table) => table.slices)),
    seconds: (performance.now() - start) / 1000,
    built,
    exported: [],
    expired: [],
    stale: [...failures.keys(), ...blocked],
    failures: unique([...failures.values()].flat()),
    warnings,
  };
}

/** The metrics are kept so that `diff` can tell what an edit of one does. */
export async function noteProject(writer: Writer, project: Project): Promise<void> {
  if ((await readFact(writer, "checked_project")) !== project.fingerprint) {
    await writeFact(writer, "checked_project", project.fingerprint);
    await writeFact(
      writer,
      "metrics",
      JSON.stringify({ metrics: [...project.metrics], settings: [...project.settings] }),
    );
  }
}
