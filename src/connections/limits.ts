// What keeps Tallyhouse gentle on a system that has other work to do.
import { setTimeout as sleep } from "node:timers/promises";
import type { Connection } from "../project/project.js";
import type { Place, Problem } from "../support/problem.js";
import { wallClock } from "../support/time.js";

export function createPace(
  rowsPerSecond: number | undefined,
  signal?: AbortSignal,
): (rows: number) => Promise<void> {
  let paidUntil = 0;
  return async (rows) => {
    if (rowsPerSecond !== undefined) {
      paidUntil = Math.max(paidUntil, performance.now()) + (rows / rowsPerSecond) * 1000;
      await sleep(paidUntil - performance.now(), undefined, { signal });
    }
  };
}

/** By the real time, whatever the run's clock. */
export function isWithinHours({ hours }: Connection, timezone: string, now = new Date()): boolean {
  const [start = "00:00", end = "24:00"] = hours?.split("-") ?? [];
  const time = wallClock(now, timezone).slice(11, 16);
  return start < end ? time >= start && time < end : time >= start || time < end;
}

export function outsideHours(subject: string, place: Place): Problem {
  return {
    place,
    cause: `${subject} is not up to date, since its connection may not be used at this hour.`,
    remedy: "A run within the connection's hours goes on.",
  };
}
