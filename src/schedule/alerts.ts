// Looks for trouble, and notes each change together with its messages, so that it is told once.
import { reading } from "../app/workspace.js";
import { ALERTS } from "../control/alerts.js";
import { JOBS } from "../control/jobs.js";
import type { Reader } from "../engine/engine.js";
import { remembered } from "../engine/remembered.js";
import { groupBy } from "../support/collections.js";
import { describeProblem, problemsIn, Stopped } from "../support/problem.js";
import { withinTime } from "../support/signals.js";
import { wallClock } from "../support/time.js";
import { counted } from "../support/words.js";
import { putRecords, readRecords, removeRecords } from "../warehouse/records.js";
import { FAILURES, type Failure } from "../warehouse/state.js";
import { alertChanges } from "./alert-changes.js";
import { post } from "./outbox.js";
import { MINUTE, type Service } from "./service.js";
import { type Found, troublesOf } from "./troubles/found.js";
import { ruleTroubles } from "./troubles/rules.js";
import { serverTroubles } from "./troubles/server.js";
import { warehouseTroubles } from "./troubles/warehouse.js";

const JUDGING_LIMIT = {
  seconds: 600,
  reason: () =>
    new Stopped({
      cause: "Judging the alerts took over ten minutes.",
      remedy: "Limit slow rules with days.",
    }),
};

/** Two functions, so that a slow rule does not delay word of a failed run. Each has alerts of its own. */
export function watchForTrouble(service: Service, signal: AbortSignal) {
  const { store, now } = service;
  const firing = remembered(store, (reader) => readRecords(reader, ALERTS));
  const judged = { pulse: "", stamp: "" };
  const known: { pulse: string; failures: Failure[] } = { pulse: "", failures: [] };

  async function note(found: Found): Promise<void> {
    const project = service.project();
    const { put, revised, removed, drafts } = alertChanges(project, await firing(), found, now());
    if (put.length + revised.length + removed.length === 0) {
      return;
    }
    await store.write(async (writer) => {
      await removeRecords(
        writer,
        ALERTS,
        removed.map(({ id }) => id),
      );
      await putRecords(writer, ALERTS, [...put, ...revised]);
      await post(writer, project, drafts, now());
    });
    for (const alike of groupBy(put, ({ name }) => name)) {
      const more = alike.length > 1 ? ` in ${counted(alike.length, "case")}, such as` : "";
      service.log("warning", `The alert ${alike[0].name} fires${more}: ${alike[0].line.en}`);
    }
    for (const alike of groupBy(removed, ({ name }) => name)) {
      service.log(
        "info",
        `The alert ${alike[0].name} is over in ${counted(alike.length, "case")}.`,
      );
    }
  }

  /**
   * Changes when the warehouse may have. Asking a cluster takes several statements, so that is done only
   * after a run, and each minute.
   */
  async function pulse(records: Reader): Promise<string> {
    const [last] = await records.query(
      `select max(ended_at) as ended, count(ended_at) as runs from ${JOBS.name}`,
    );
    const stamp = service.workspace().isHeld ? await service.stamp().catch(() => "") : "";
    return JSON.stringify([last, stamp, service.project().fingerprint, Math.floor(now() / MINUTE)]);
  }

  /** Read after the server's records, so that a retry that has gone well is not met with its old failure. */
  async function failuresAfter(records: Reader): Promise<Failure[]> {
    const own = await pulse(records);
    if (own !== known.pulse) {
      const workspace = { ...service.workspace(), signal };
      const reads = reading(workspace, service.project(), ({ reader }) =>
        readRecords(reader, FAILURES),
      );
      known.failures = await reads.catch(() => known.failures);
      known.pulse = own;
    }
    return known.failures;
  }

  async function ofServer(): Promise<void> {
    const [project, mistakes] = [service.project(), service.mistakes()];
    const found = await store.read(async (records) =>
      serverTroubles(records, project, { mistakes, failures: await failuresAfter(records) }, now()),
    );
    await note(found);
  }

  async function findInData(limited: AbortSignal): Promise<Found> {
    const project = service.project();
    const workspace = { ...service.workspace(), signal: limited };
    const stamp = await service.stamp();
    const { found, clock } = await reading(workspace, project, async (published) => ({
      found: await warehouseTroubles(published, wallClock(new Date(now()), project.timezone)),
      clock: published.run?.clock,
    }));
    if (clock === undefined) {
      return { ...found, ...troublesOf("broken_alert", []) };
    }
    const ofRules = stamp === judged.stamp ? {} : await ruleTroubles(workspace, project, clock);
    judged.stamp = Object.values(ofRules).includes("unknown") ? "" : stamp;
    return { ...found, ...ofRules };
  }

  async function ofData(): Promise<void> {
    const own = await store.read(pulse);
    if (own === judged.pulse) {
      return;
    }
    const found = await withinTime(signal, JUDGING_LIMIT, findInData).catch((error: unknown) => {
      signal.throwIfAborted();
      judged.stamp = "";
      const cause = problemsIn(error).map(describeProblem).join(" ");
      const remedy = "Until that is over, no alert about data fires or recovers.";
      return troublesOf("broken_alert", [{ key: "warehouse", cause, remedy }]);
    });
    await note(found);
    judged.pulse = own;
  }

  return { ofServer, ofData };
}
