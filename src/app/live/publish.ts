// Builds and publishes what streams and loads have landed.
import { needOf } from "../../build/plan.js";
import type { Reader } from "../../engine/engine.js";
import { withDownstream } from "../../project/graph.js";
import { isModel, LOADS, type Project } from "../../project/project.js";
import { literal } from "../../sql/quote.js";
import { namesOf } from "../../sql/types.js";
import type { Problem } from "../../support/problem.js";
import { wallClock } from "../../support/time.js";
import { BATCHES } from "../../warehouse/batches.js";
import { type Context, contextOf } from "../../warehouse/context.js";
import { readRecords } from "../../warehouse/records.js";
import { FAILURES, lastRun, readFact, readStates } from "../../warehouse/state.js";
import { countBuilds } from "../counting.js";
import { publishInterim } from "../interim.js";
import { prepareOutdated } from "../outdated.js";
import { changing, nowIn, type Workspace } from "../workspace.js";
import { dueAmong, noteRefreshes, type Refreshes, waitsOf } from "./pacing.js";

export interface LiveReport {
  /** Some table has yet to follow, so this is to be called again even without new rows. */
  isBehind: boolean;
  failures: Problem[];
}

/** The tables that lack rows which have come by a stream or a load. */
async function tablesBehind(reader: Reader, context: Context): Promise<Set<string>> {
  const { project } = context;
  const sources = await reader.query<{ source: string; waits: boolean }>(`
    select source, bool_or(standing = 'pending' or (standing = 'admitted' and refined < received)) as waits
    from ${BATCHES.name}
    where refined is not null or feed = ${literal(LOADS)}
    group by source`);
  const tablesOf = (some: typeof sources) =>
    some
      .map(({ source }) => `dwd.${source}`)
      .filter((name) => project.tables.get(name)?.kind === "source");
  const states = await readStates(reader);
  const fed = withDownstream(project, tablesOf(sources));
  const lagging = [...project.tables.values()].filter(
    (table) =>
      fed.has(table.name) &&
      isModel(table) &&
      needOf(context, table, states, []).kind !== "nothing",
  );
  const waiting = tablesOf(sources.filter(({ waits }) => waits));
  return withDownstream(project, [...waiting, ...namesOf(lagging)]);
}

/** The clock stays, since tables that read it would be rebuilt each time. */
export function publishLive(
  workspace: Workspace,
  project: Project,
  { refreshes, isSuperseded }: { refreshes: Refreshes; isSuperseded: () => Promise<boolean> },
): Promise<LiveReport> {
  return changing(workspace, project, async (engine) => {
    const now = nowIn(workspace);
    const at = wallClock(now, project.timezone);
    const { last, context, checked, failed, behind } = await engine.read(async (reader) => {
      const last = await lastRun(reader);
      const context = contextOf(project, engine.dialect, last?.clock ?? at);
      const checked = await readFact(reader, "checked_project");
      const failed = namesOf(await readRecords(reader, FAILURES));
      return { last, context, checked, failed, behind: await tablesBehind(reader, context) };
    });
    const isEdited = checked !== project.fingerprint;
    // An edit may take hours to build, which is for a run that can be followed and cancelled.
    if (behind.size === 0 || (isEdited && last && project.server.clock_every !== "never")) {
      return { isBehind: behind.size > 0, failures: [] };
    }
    // A command may have built newer files than the server has seen, which must not be undone.
    if (isEdited && (await isSuperseded())) {
      return { isBehind: true, failures: [] };
    }
    const waits = waitsOf(project, failed);
    const due = dueAmong(project, behind, { waits, refreshes, now: now.getTime() });
    if (due.size === 0 && !isEdited) {
      return { isBehind: true, failures: [] };
    }
    const outdated = isEdited ? await prepareOutdated(engine, project, context.asOf) : [];
    const selected = new Set([...due, ...outdated]);
    const start = performance.now();
    const { built, failures } = await publishInterim(engine, context, last, { selected, at });
    countBuilds(workspace, project, built);

    const seconds = (performance.now() - start) / 1000;
    const costOf = (name: string) =>
      failures.has(name) ? seconds : (built.find((one) => one.name === name)?.seconds ?? 0);
    const costs = new Map([...due].map((name) => [name, costOf(name)]));
    const waitsNow = waitsOf(project, [...failed, ...failures.keys()]);
    noteRefreshes(refreshes, waitsNow, costs, nowIn(workspace).getTime());
    return {
      isBehind: due.size < behind.size || failures.size > 0,
      failures: [...failures.values()].flat(),
    };
  });
}
