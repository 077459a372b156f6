import type { Project } from "../project/project.js";
import { usageError } from "../support/problem.js";
import { addSeconds, parseTime, secondsBetween, wallClock } from "../support/time.js";
import type { Run } from "../warehouse/state.js";

/** Runs that follow each other within this many seconds still get rising clocks. */
const CLOCK_LEAD_SECONDS = 60;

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
