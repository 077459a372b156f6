// The server's rounds between runs: land what the topics have, and publish that with the loads.
// A round takes all that came during the one before, so batches grow with the load.
import { join } from "node:path";
import { landLive } from "../../app/live/landing.js";
import type { Refreshes } from "../../app/live/pacing.js";
import { publishLive } from "../../app/live/publish.js";
import { warehouseFolderOf } from "../../app/stored.js";
import { isInFiles } from "../../engine/open.js";
import type { Reading } from "../../ingest/streams/land-topics.js";
import type { Project } from "../../project/project.js";
import { describeProblem } from "../../support/problem.js";
import type { Chore } from "../chores.js";
import { MINUTE, type Service } from "../service.js";
import { createFollowers } from "./followers.js";
import { createWatchdog } from "./watchdog.js";

/** Far behind, larger builds catch up sooner, but figures should be seen to move. */
const MOST_PIECES_PER_ROUND = 5;

export type Live = ReturnType<typeof createLive>;

export function createLive(service: Service, signal: AbortSignal) {
  const followers = createFollowers(service);
  const refreshes: Refreshes = new Map();
  const workspace = () => ({ ...service.workspace(), isBrief: true, signal });
  const scratch = join(warehouseFolderOf(service.workspace()), "streamed");
  let rounds = 0;
  // Rows may have landed just before the last process ended.
  let isBehind = true;
  let hasBacklog = false;
  let told = "";
  let lastPublishAt = service.now();
  let callRound = () => {};

  /** In one commit. If that fails, each is tried alone, so that one topic cannot stop the others. */
  async function land(project: Project, readings: readonly Reading[]): Promise<Reading[]> {
    const { landReading } = await import("../../ingest/streams/land-topics.js");
    try {
      await landLive(workspace(), project, { scratch }, async (writer, landing) => {
        for (const reading of readings) {
          for (const warning of (await landReading(writer, reading, landing)).warnings) {
            service.log("warning", describeProblem(warning));
          }
        }
      });
      isBehind = true;
      return [...readings];
    } catch (error) {
      signal.throwIfAborted();
      const landed: Reading[] = [];
      for (const reading of readings) {
        if (readings.length === 1) {
          followers.settle(reading, error);
        } else {
          landed.push(...(await land(project, [reading])));
        }
      }
      return landed;
    }
  }

  /** Gives whether some topic has more. */
  async function landTopics(project: Project): Promise<boolean> {
    const readings = await followers.collect(project);
    if (readings.length === 0) {
      return false;
    }
    const { hasMoved } = await import("../../ingest/streams/land-topics.js");
    const news = readings.filter((reading) => hasMoved(reading) || reading.from.trouble);
    const landed = news.length > 0 ? await land(project, news) : [];
    for (const reading of readings.filter((one) => landed.includes(one) || !news.includes(one))) {
      followers.settle(reading);
    }
    return landed.some(({ isFull }) => isFull);
  }

  async function publish(project: Project): Promise<void> {
    isBehind = false;
    lastPublishAt = service.now();
    const isSuperseded = () => service.refresh().then(() => service.project() !== project);
    const pace = { refreshes, isSuperseded };
    const report = await publishLive(workspace(), project, pace).catch((error: unknown) => {
      isBehind = true;
      throw error;
    });
    isBehind ||= report.isBehind;
    const failures = report.failures.map(describeProblem).join(" ");
    if (failures !== "" && failures !== told) {
      service.log("error", `In publishing new rows: ${failures}`);
    }
    told = report.isBehind ? failures || told : "";
  }

  async function round(): Promise<void> {
    const project = service.project();
    rounds += 1;
    let pieces = 0;
    do {
      hasBacklog = await landTopics(project);
      pieces += 1;
    } while (hasBacklog && pieces < MOST_PIECES_PER_ROUND);
    await (isBehind ? publish(service.project()) : undefined);
  }

  function millisecondsPerRound(): number {
    const { server, engine } = service.project();
    return 1000 * (server.live_every ?? (isInFiles(engine) ? 1 : 60));
  }

  function nextCall(): Promise<void> {
    return new Promise((resolve) => {
      callRound = resolve;
    });
  }

  function pauseAfter(milliseconds: number): number {
    const pause = hasBacklog ? 0 : millisecondsPerRound() - milliseconds;
    hasBacklog = false;
    return Math.max(0, pause);
  }

  const watchdog = createWatchdog(service, { followers, rounds: () => rounds }, signal);
  const chores: Chore[] = [
    { purpose: "take in streams", pause: pauseAfter, step: round, nextCall },
    { purpose: "watch the streams", pause: MINUTE / 6, step: watchdog.step },
  ];
  return {
    chores,
    lags: watchdog.lags,
    noteLoad() {
      isBehind = true;
      // The pause is there to gather rows. After a quiet spell, there are none to wait for.
      if (service.now() - lastPublishAt >= millisecondsPerRound()) {
        callRound();
      }
    },
    close: followers.close,
  };
}
