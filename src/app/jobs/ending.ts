// What follows from the end of a run: its record, a retry, and the duties that it settles or leaves.
import { addJob, JOBS, type Job, type Step } from "../../control/jobs.js";
import type { Store } from "../../control/store.js";
import type { Writer } from "../../engine/engine.js";
import type { Project } from "../../project/project.js";
import { literal } from "../../sql/quote.js";
import { type Problem, TallyhouseError } from "../../support/problem.js";
import { putRecords, readRecords } from "../../warehouse/records.js";
import type { Finding } from "../../warehouse/state.js";
import type { RunReport } from "../run-report.js";
import { oweWork, settleDuties, subjectsAmong } from "./duties.js";

export interface Ending {
  state: Job["state"];
  at: number;
  failures: Finding[];
  /** One or neither of the two. */
  report?: RunReport;
  error?: unknown;
}

/** Without a sound project, only the record is written. */
export function endJob(store: Store, project: Project | undefined, job: Job, ending: Ending) {
  const { state, at, report } = ending;
  return store.write(async (writer) => {
    const [stored = job] = await readRecords(writer, JOBS, `id = ${job.id}`);
    const ended: Job = {
      ...stored,
      state,
      endedAt: at,
      counts: report ? countsOf(report) : null,
      steps: report ? stepsOf(report) : [],
      failures: ending.failures.map(withoutRows),
    };
    await putRecords(writer, JOBS, [ended]);
    if (project && state !== "cancelled") {
      await drawConsequences(writer, project, ended, ending);
    }
    return ended;
  });
}

async function drawConsequences(writer: Writer, project: Project, job: Job, ending: Ending) {
  const { at, report, error } = ending;
  const subjects = job.cause === "edit" ? [] : subjectsAmong(project, job.options);
  if (report?.ok) {
    return settleDuties(writer, project, subjects, job.startedAt);
  }
  // The server's own stop is no fault of the run's.
  const wasStopped = job.state === "interrupted" && error !== undefined;
  if (await planRetry(writer, project, job, wasStopped ? job.attempt : job.attempt + 1)) {
    return;
  }
  // A run that got to its end has left its failures in the warehouse, each with its table.
  const problems = report ? [] : ending.failures;
  if (report) {
    await settleDuties(writer, project, subjects, null);
  }
  const isSlip = error instanceof TallyhouseError && error.kind === "usage";
  const isNews = problems.length > 0 && !isSlip && job.state !== "interrupted";
  if (job.schedule !== null || isNews) {
    await oweWork(writer, job.schedule, subjects, at, { job: job.id, problems });
  }
}

/** Tells whether there will be another attempt. */
async function planRetry(
  writer: Writer,
  { schedules }: Project,
  job: Job,
  attempt: number,
): Promise<boolean> {
  const schedule = schedules.find(({ name }) => name === job.schedule);
  if (!schedule || attempt > schedule.retries + 1) {
    return false;
  }
  // A run that is waiting already serves as the retry.
  const waiting = await queuedFor(writer, schedule.name);
  if (waiting) {
    await putRecords(writer, JOBS, [{ ...waiting, attempt }]);
  } else {
    const pause = job.state === "interrupted" ? 0 : schedule.retry_after * 1000;
    const notBefore = (job.endedAt ?? 0) + pause;
    const { options } = job;
    await addJob(writer, { cause: "retry", schedule: schedule.name, options, attempt, notBefore });
  }
  return true;
}

export async function queuedFor(writer: Writer, schedule: string): Promise<Job | undefined> {
  const isQueued = `state = 'queued' and schedule = ${literal(schedule)}`;
  return (await readRecords(writer, JOBS, isQueued))[0];
}

/** Sample rows stay in the warehouse, where they can be withdrawn. */
function withoutRows({ place, cause, remedy }: Finding): Problem {
  return { place, cause, remedy };
}

function countsOf({ received, duplicate, rejected, slices }: RunReport): Job["counts"] {
  return { received, duplicate, rejected, slices };
}

function stepsOf({ built, exported }: RunReport): Step[] {
  const tables = built
    .filter(({ kind }) => kind !== "view")
    .map(({ name, tally, slices, seconds }): Step => {
      return { kind: "table", name, count: tally?.received ?? slices, seconds };
    });
  const exports = exported.map(({ name, written, seconds }): Step => {
    return { kind: "export", name, count: written, seconds };
  });
  return [...tables, ...exports];
}
