// Moves the clock on without looking for data, so that "now" stays now between runs.
import { contextOf } from "../warehouse/context.js";
import { lastRun } from "../warehouse/state.js";
import { countBuilds } from "./counting.js";
import { publishInterim } from "./interim.js";
import { prepareOutdated } from "./outdated.js";
import { clockFor } from "./run-clock.js";
import { type RunReport, reportOf } from "./run-report.js";
import { withValidProject } from "./valid-project.js";
import { nowIn, type Workspace } from "./workspace.js";

/** Builds what the new clock or an edit has made stale. Does nothing before the first run. */
export function moveClock(workspace: Workspace): Promise<RunReport> {
  const start = performance.now();
  return withValidProject(workspace, async (engine, project) => {
    const last = await engine.read(lastRun);
    const clock = clockFor(project, undefined, last, nowIn(workspace));
    if (!last) {
      return reportOf({ built: [], failures: new Map(), blocked: [], warnings: [] }, clock, start);
    }
    const selected = new Set(await prepareOutdated(engine, project, clock));
    const onStart = (table: string) => workspace.onProgress?.(`Building ${table}`);
    const context = contextOf(project, engine.dialect, clock);
    const published = await publishInterim(engine, context, last, { selected, onStart });
    countBuilds(workspace, project, published.built);
    return reportOf(published, clock, start);
  });
}
