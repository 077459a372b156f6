// Carries out a run so that it can be followed and cancelled from elsewhere, and is kept afterwards.
import { addJob, JOBS, type Job, LOG, type LogLine } from "../../control/jobs.js";
import { hasStore, type Store } from "../../control/store.js";
import { describeProblem, problemsIn, Stopped } from "../../support/problem.js";
import { addRecords, readRecords } from "../../warehouse/records.js";
import { type RunOptions, run } from "../run.js";
import type { RunReport } from "../run-report.js";
import { warehouseFolderOf, withStore } from "../stored.js";
import { loadSoundProject, nowIn, type Workspace } from "../workspace.js";
import { type Ending, endJob } from "./ending.js";

const WRITE_EVERY_MILLISECONDS = 1000;
/** A first load of years of daily files names each of them. */
const MOST_LOG_LINES = 20_000;

/** Ends a run in a state of its own. */
export class Halt extends Stopped {
  readonly state: Job["state"];

  constructor(state: Job["state"], cause: string, remedy: string) {
    super({ cause, remedy });
    this.state = state;
  }
}

/** A command's run. Once a project has been served, it is listed with the server's own. */
export async function recordedRun(workspace: Workspace, options: RunOptions = {}) {
  if (!hasStore(warehouseFolderOf(workspace))) {
    return run(workspace, options);
  }
  return withStore(workspace, async (store) => {
    const { select, exports, full, asOf } = options;
    const now = nowIn(workspace).getTime();
    const order = { cause: "command", options: { select, exports, full, asOf } } as const;
    const start = { state: "running", process: process.pid, startedAt: now } as const;
    const job = await store.write((writer) =>
      addJob(writer, { ...order, ...start, notBefore: now }),
    );
    const ending = await carryOut(workspace, store, job, (own) => run(own, options));
    const project = await loadSoundProject(workspace).catch(() => undefined);
    // The run's own outcome matters more than its record, which a stopped server takes along.
    await endJob(store, project, job, ending).catch(() => {});
    if (!ending.report) {
      throw ending.error;
    }
    return ending.report;
  });
}

export async function carryOut(
  workspace: Workspace,
  store: Store,
  { id }: Job,
  work: (workspace: Workspace) => Promise<RunReport>,
): Promise<Ending> {
  const cancellation = new AbortController();
  const unwritten: LogLine[] = [];
  let lines = 0;
  let writing = Promise.resolve();

  function log(level: LogLine["level"], text: string): void {
    lines += 1;
    if (lines <= MOST_LOG_LINES || level === "error") {
      unwritten.push({ job: id, line: lines, at: nowIn(workspace).getTime(), level, text });
    }
  }

  async function keepInTouch(): Promise<void> {
    if (unwritten.length > 0) {
      await store.write((writer) => addRecords(writer, LOG, unwritten.splice(0)));
    }
    const [job] = await store.read((reader) => readRecords(reader, JOBS, `id = ${id}`));
    if (job?.cancelledBy) {
      const remedy = "Nothing half-done was published; the next run goes on from here.";
      cancellation.abort(new Halt("cancelled", `${job.cancelledBy} cancelled the run.`, remedy));
    }
  }

  function touch(): Promise<void> {
    writing = writing.then(keepInTouch).catch(() => {});
    return writing;
  }

  const timer = setInterval(touch, WRITE_EVERY_MILLISECONDS);
  const signal = AbortSignal.any([cancellation.signal, ...[workspace.signal ?? []].flat()]);
  function onProgress(activity: string): void {
    log("info", activity);
    workspace.onProgress?.(activity);
  }
  const outcome = await work({ ...workspace, signal, onProgress }).then(
    (report) => ({ report, state: report.ok ? ("succeeded" as const) : ("failed" as const) }),
    (error: unknown) => ({ error, state: error instanceof Halt ? error.state : "failed" }),
  );
  clearInterval(timer);

  const failures = "report" in outcome ? outcome.report.failures : problemsIn(outcome.error);
  for (const warning of "report" in outcome ? outcome.report.warnings : []) {
    log("warning", describeProblem(warning).trim());
  }
  for (const problem of failures) {
    log("error", describeProblem(problem).trim());
  }
  await touch();
  return { ...outcome, failures, at: nowIn(workspace).getTime() };
}
