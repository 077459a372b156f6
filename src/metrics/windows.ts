// Which stretches of time a balance is read at, and which ones a comparison looks back to.

import { counts } from "../project/metric-sql.js";
import type { Timing } from "../project/project.js";
import { unionAll } from "../sql/clauses.js";
import { unique } from "../support/collections.js";
import type { Grain } from "../support/grains.js";
import { addDays, earliest, secondsBetween } from "../support/time.js";
import { type Member, timesOf } from "./parts.js";
import {
  earlierRange,
  earlierWindow,
  endOf,
  midnight,
  startOf,
  type Window,
  windowsOf,
} from "./periods.js";
import type { Question } from "./request.js";
import type { Ground } from "./scope.js";

export interface Windows {
  balance: Window[];
  earlierBalance: Window[];
  earlierFlow: Window[];
  /** The index of the one among `earlierFlow` that answers to the end of the clock's day, or -1. */
  underWay: number;
}

/** The end of a later period would need a year of five digits. */
const LAST_COMPARED_DAY = "9998-12-31";
/** With more periods than this, it pays to look where the data begins. */
const MANY_PERIODS = 1500;
const BEFORE_ALL_TIME = "0001-01-01 00:00:00";

/** A balance is known up to the end of the last day asked for, and of the clock's day. */
export function balanceEnd({ to }: Question, clock: string): string {
  return addDays(earliest(midnight(to ?? clock), midnight(clock)), 1);
}

/** The windows at whose ends a metric is read. An opening balance is read at their starts. */
export function readAt(timing: Timing, { grain, from }: Question, windows: Window[]): Window[] {
  if (timing.kind !== "balance" || !timing.isOpening) {
    return windows;
  }
  const hasStart = grain !== undefined || from !== undefined;
  return windows.map((window) => ({
    ...window,
    end: hasStart ? earliest(window.start, window.end) : BEFORE_ALL_TIME,
  }));
}

export async function windowsFor(
  ground: Ground,
  question: Question,
  members: readonly Member[],
): Promise<Windows> {
  const { grain, from, to, compare } = question;
  const knownEnd = balanceEnd(question, ground.context.asOf);
  if (!grain) {
    return windowsOfRange(question, ground.context.asOf);
  }
  const hasBalance = question.bases.some(({ timing }) => timing.kind === "balance");
  // Finding where the data begins and ends reads all of it, which a range in the past can spare.
  const isPastRange = from !== undefined && to !== undefined && midnight(to) < knownEnd;
  const isLong = from !== undefined && startsManyPeriods(grain, midnight(from), knownEnd);
  const needsExtent = compare ? !isPastRange || isLong : hasBalance && (!from || isLong);
  const extent = needsExtent ? await extentOf(ground, members) : undefined;
  const dataStart = startOf(grain, extent?.first ?? knownEnd);
  const start = !from || (isLong && midnight(from) < dataStart) ? dataStart : midnight(from);
  const balance = hasBalance ? windowsOf(grain, start, knownEnd) : [];
  if (!compare) {
    return { balance, earlierBalance: [], earlierFlow: [], underWay: -1 };
  }
  const dataEnd = addDays(midnight(earliest(extent?.last ?? start, LAST_COMPARED_DAY)), 1);
  const flow = flowWindows(grain, question, { start, knownEnd, dataEnd });
  const back = (window: Window) => earlierWindow(grain, compare, window);
  return {
    balance,
    earlierBalance: balance.map(back),
    earlierFlow: flow.map(back),
    // An hour is short enough to be compared whole.
    underWay: grain === "hour" ? -1 : flow.findIndex((one) => isUnderWay(one, ground.context.asOf)),
  };
}

function isUnderWay({ start, end }: Window, clock: string): boolean {
  return start <= clock && clock < end;
}

function startsManyPeriods(grain: Grain, start: string, end: string): boolean {
  const length = secondsBetween(startOf(grain, start), endOf(grain, startOf(grain, start)));
  return secondsBetween(start, end) > MANY_PERIODS * length;
}

/** Without a grain, the whole range is one period. The clock cuts it short, once it has begun. */
export function windowsOfRange(question: Question, clock: string): Windows {
  const { from, to, compare } = question;
  const knownEnd = balanceEnd(question, clock);
  const start = midnight(from ?? knownEnd);
  const end = start < knownEnd ? knownEnd : addDays(to ?? start, 1);
  const askedEnd = to ? addDays(to, 1) : end;
  const range = { period: start, start, end };
  const earlier = compare ? [earlierRange(compare, range, askedEnd)] : [];
  return {
    balance: [{ period: start, start, end: knownEnd }],
    earlierBalance: earlier,
    earlierFlow: earlier,
    underWay: isUnderWay(range, clock) ? 0 : -1,
  };
}

/** The periods in which a flow is compared: for as long as there is data, also past the clock. */
function flowWindows(
  grain: Grain,
  { to }: Question,
  { start, knownEnd, dataEnd }: Record<"start" | "knownEnd" | "dataEnd", string>,
): Window[] {
  const askedEnd = addDays(to ?? LAST_COMPARED_DAY, 1);
  const asksBeyondData = to !== undefined && knownEnd > dataEnd;
  const end = asksBeyondData ? knownEnd : earliest(askedEnd, dataEnd);
  return windowsOf(grain, start, end).map((window) => {
    const hasBegun = window.start < knownEnd;
    const cut = hasBegun ? knownEnd : askedEnd;
    return { ...window, end: earliest(endOf(grain, window.period), cut) };
  });
}

async function extentOf({ reader }: Ground, members: readonly Member[]) {
  const selects = members.map(({ scope }) => {
    const { time } = timesOf(scope);
    const condition = counts(scope);
    return `select min(${time}) as first, max(${time}) as last from ${scope.from(`${time}${condition}`)} where ${condition}`;
  });
  const [extent] = await reader.query<{ first: string | null; last: string | null }>(
    `select min(first) as first, max(last) as last from (${unionAll(unique(selects))}) as extents`,
  );
  return extent;
}
