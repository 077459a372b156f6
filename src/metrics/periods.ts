// Calendar arithmetic for balances and comparisons. Times are wall-clock text, so they sort.
import type { Grain } from "../support/grains.js";
import { usageError } from "../support/problem.js";
import {
  addDays,
  addMonths,
  addSeconds,
  dayOf,
  fromDate,
  secondsBetween,
  toDate,
} from "../support/time.js";
import type { Comparison } from "./request.js";

const MOST_PERIODS = 100_000;
const MONTHS_IN = { month: 1, quarter: 3, year: 12 };

/** The time from `start` to just before `end`, whose figures are shown under `period`. */
export interface Window {
  period: string;
  start: string;
  end: string;
}

export function midnight(time: string): string {
  return `${dayOf(time)} 00:00:00`;
}

export function startOf(grain: Grain, time: string): string {
  const date = toDate(time);
  switch (grain) {
    case "hour":
      return `${fromDate(date).slice(0, 13)}:00:00`;
    case "day":
      return midnight(time);
    case "week":
      return addDays(midnight(time), -((date.getUTCDay() + 6) % 7));
    default:
      return addMonths(`${time.slice(0, 7)}-01`, -(date.getUTCMonth() % MONTHS_IN[grain]));
  }
}

export function add(grain: Grain, time: string, count: number): string {
  switch (grain) {
    case "hour":
      return addSeconds(time, count * 3600);
    case "day":
      return addDays(time, count);
    case "week":
      return addDays(time, count * 7);
    default:
      return addMonths(time, count * MONTHS_IN[grain]);
  }
}

export function endOf(grain: Grain, period: string): string {
  return add(grain, period, 1);
}

export function lastDayOf(grain: Grain, time: string): string {
  return dayOf(addDays(endOf(grain, startOf(grain, midnight(time))), -1));
}

/** The periods that overlap the time from `start` to just before `end`, cut to it. */
export function windowsOf(grain: Grain, start: string, end: string): Window[] {
  const windows: Window[] = [];
  for (
    let period = startOf(grain, start);
    period < end && start < end;
    period = endOf(grain, period)
  ) {
    if (windows.length === MOST_PERIODS) {
      throw usageError({
        cause: `There are more than ${MOST_PERIODS} periods from ${dayOf(start)} to ${dayOf(end)}.`,
        remedy: "Narrow the range with from and to, or choose a coarser grain.",
      });
    }
    const next = endOf(grain, period);
    windows.push({ period, start: period < start ? start : period, end: next < end ? next : end });
  }
  return windows;
}

/** The same weekday of the same ISO week. Week 53 meets week 52, as no year before it has one. */
function weekOfYearBefore(time: string): string {
  const firstMonday = (year: number) => startOf("week", `${String(year).padStart(4, "0")}-01-04`);
  const year = toDate(addDays(startOf("week", time), 3)).getUTCFullYear();
  const moved = addSeconds(firstMonday(year - 1), secondsBetween(firstMonday(year), time));
  return moved < firstMonday(year) ? moved : addDays(moved, -7);
}

/** The part of the earlier period that answers to the window. */
export function earlierWindow(
  grain: Grain,
  comparison: Comparison,
  { period, start, end }: Window,
): Window {
  function back(time: string): string {
    if (comparison === "prev") {
      return add(grain, time, -1);
    }
    return grain === "week" ? weekOfYearBefore(time) : addMonths(time, -12);
  }
  const isComplete = end === endOf(grain, period);
  const earlierEnd = isComplete ? endOf(grain, back(period)) : addDays(back(addDays(end, -1)), 1);
  return { period, start: back(start), end: earlierEnd };
}

/** Moves a range back by whole months. A last day that the other month lacks becomes its last. */
function monthsBack({ period, start, end }: Window, months: number, isWhole: boolean): Window {
  const earlierEnd = isWhole
    ? addMonths(end, -months)
    : addDays(addMonths(addDays(end, -1), -months), 1);
  return { period, start: addMonths(start, -months), end: earlierEnd };
}

/**
 * The same for a range without a grain, which was asked for up to `askedEnd` and may be cut short.
 * Whole months are compared with whole months.
 */
export function earlierRange(comparison: Comparison, range: Window, askedEnd: string): Window {
  const { period, start, end } = range;
  const isWholeMonths = (until: string) =>
    start === startOf("month", start) && until === startOf("month", until);
  if (comparison === "yoy") {
    return monthsBack(range, 12, isWholeMonths(end));
  }
  const monthOf = (time: string) => toDate(time).getUTCFullYear() * 12 + toDate(time).getUTCMonth();
  // A range that is longer than all the time before it can only be meant to have no end.
  const isEndless = monthOf(askedEnd) - monthOf(start) >= monthOf(start) - 12;
  const fullEnd = isEndless ? end : askedEnd;
  if (isWholeMonths(fullEnd)) {
    return monthsBack(range, monthOf(fullEnd) - monthOf(start), isWholeMonths(end));
  }
  const length = secondsBetween(start, fullEnd);
  return { period, start: addSeconds(start, -length), end: addSeconds(end, -length) };
}
