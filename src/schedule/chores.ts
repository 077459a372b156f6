// All that a server does unasked, as steps that are repeated.
import { setTimeout as sleep } from "node:timers/promises";
import { AUDIT, SESSIONS } from "../control/access.js";
import { JOBS, LOG } from "../control/jobs.js";
import { describeProblem, problemsIn } from "../support/problem.js";
import { watchForTrouble } from "./alerts.js";
import { deliverLetters } from "./outbox.js";
import { planByFiles, planByTime } from "./planner.js";
import { sendReports } from "./reports.js";
import type { Runner } from "./runner.js";
import { MINUTE, type Service } from "./service.js";

export interface Chore {
  /** What could not be done if it fails. */
  purpose: string;
  /** The milliseconds between steps, which may depend on those that the last one took. */
  pause: number | ((took: number) => number);
  step(): Promise<void>;
  /** Asked before each step. When it settles, the pause after that step ends. */
  nextCall?(): Promise<void>;
}

/** Under a stream the data is always new, so slow rules would otherwise never rest. */
function sparingly(took: number): number {
  return Math.min(Math.max(2000, 20 * took), 5 * MINUTE);
}

/** In the order in which one feeds the next. */
export function choresOf(service: Service, runner: Runner, signal: AbortSignal): Chore[] {
  const trouble = watchForTrouble(service, signal);
  const steps: [string, Chore["pause"], Chore["step"]][] = [
    ["look at the project's files", 2000, service.refresh],
    ["follow the schedules", 500, planByTime(service)],
    ["look for new files", 2000, planByFiles(service)],
    ["start a run", 250, runner.step],
    ["judge the alerts", 2000, trouble.ofServer],
    ["judge the alerts on data", sparingly, trouble.ofData],
    ["write a report", 1000, sendReports(service, signal)],
    ["deliver messages", 500, deliverLetters(service)],
    ["remove old records", 60 * MINUTE, () => forgetHistory(service)],
  ];
  return steps.map(([purpose, pause, step]) => ({ purpose, pause, step }));
}

/** Goes on through failures, and tells each only once. Ends with the signal. */
export async function repeat(chore: Chore, log: Service["log"], signal: AbortSignal) {
  let lastFailure: string | undefined;
  while (!signal.aborted) {
    const start = performance.now();
    const calls = chore.nextCall ? [chore.nextCall()] : [];
    const failure = await chore.step().then(
      () => undefined,
      (error: unknown) => problemsIn(error).map(describeProblem).join(" "),
    );
    if (failure !== undefined && failure !== lastFailure && !signal.aborted) {
      log("error", `The server could not ${chore.purpose}. ${failure}`);
    }
    lastFailure = failure;
    const { pause } = chore;
    const milliseconds = typeof pause === "number" ? pause : pause(performance.now() - start);
    await Promise.race([sleep(milliseconds, undefined, { signal }).catch(() => {}), ...calls]);
  }
}

function forgetHistory({ store, now, project }: Service): Promise<void> {
  const cutoff = now() - project().server.keep_history * 1000;
  return store.write(async (writer) => {
    // The last run stays, so that no number is given out twice.
    await writer.remove(
      JOBS.name,
      `ended_at < ${cutoff} and id < (select max(id) from ${JOBS.name})`,
    );
    await writer.remove(LOG.name, `job not in (select id from ${JOBS.name})`);
    await writer.remove(AUDIT.name, `"at" < ${cutoff}`);
    await writer.remove(SESSIONS.name, `expires_at < ${now()}`);
  });
}
