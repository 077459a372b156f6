// Which periods a part's rows count for.

import type { Timing } from "../project/project.js";
import { allOf, groupedBy, nested, select, selectRows } from "../sql/clauses.js";
import { timestampLiteral } from "../sql/quote.js";
import type { Grain } from "../support/grains.js";
import { inRange, isOpenBetween, PERIOD, truncated } from "./parts.js";
import { startOf, type Window } from "./periods.js";
import type { Question } from "./request.js";

/** A part's rows, with `_counts` and, if they have them, `_time` and `_until`. */
export interface Detail {
  /** Fit for a `from` clause. */
  rows: string;
  /** The columns by which rows are grouped, apart from the period. */
  keys: string[];
  /** The columns that are aggregated. */
  values: string[];
  timing: Timing["kind"];
  /** Whether the values are only summed, so that rows may be added up early. */
  isAdditive: boolean;
}

const IS_OPEN_AT_END = "_time < _end and coalesce(_until, timestamp '9999-12-31 00:00:00') >= _end";

/** Selects the period, keys and values of each row, once for every period that it counts for. */
export function placedInPeriods(
  question: Question,
  detail: Detail,
  windows: readonly Window[] | undefined,
): string {
  if (!windows) {
    return inOwnPeriods(question, detail);
  }
  return detail.timing === "balance"
    ? atWindowEnds(question, detail, windows)
    : inWindows(question, detail, windows);
}

/** Each row of the range counts for the period of its own time. */
function inOwnPeriods(question: Question, { rows, keys, values, timing }: Detail): string {
  const { grain } = question;
  const period = grain ? [`${truncated(grain, "_time")} as ${PERIOD}`] : [];
  const range = timing === "flow" ? inRange("_time", question) : [];
  return select([...period, ...keys, ...values], rows, `where ${allOf(["_counts", ...range])}`);
}

/** A row of a balance counts for every window at whose end it is open. */
function atWindowEnds({ grain }: Question, detail: Detail, windows: readonly Window[]): string {
  const { rows, keys, values } = detail;
  const [first, last] = extremes(windows.map(({ end }) => end));
  const where = `where _counts and ${first && last ? isOpenBetween(first, last) : "false"}`;
  const [only] = windows;
  if (only && windows.length === 1) {
    const period = `${timestampLiteral(only.period)} as ${PERIOD}`;
    return select([period, ...keys, ...values], rows, where);
  }
  const list = [PERIOD, ...keys, ...values];
  const join = `inner join ${windowTable(windows, grain)} on ${IS_OPEN_AT_END}`;
  return detail.isAdditive
    ? select(list, compacted(grain, detail, where), join)
    : select(list, rows, join, where);
}

/** A row of a flow counts for the period whose window it lies in. */
function inWindows(
  { grain }: Question,
  { rows, keys, values }: Detail,
  windows: readonly Window[],
): string {
  const inPeriod = grain ? [`${truncated(grain, "_time")} = _own_period`] : [];
  const isInside = allOf([...inPeriod, "_time >= _start", "_time < _end"]);
  // The join says the same, but an engine skips blocks of rows only by constants.
  const [first, last] = extremes(windows.flatMap(({ start, end }) => [start, end]));
  const bounds =
    first && last
      ? [`_time >= ${timestampLiteral(first)}`, `_time < ${timestampLiteral(last)}`]
      : [];
  return select(
    [PERIOD, ...keys, ...values],
    rows,
    `inner join ${windowTable(windows, grain)} on ${isInside}`,
    `where ${allOf(["_counts", ...bounds])}`,
  );
}

function extremes(times: readonly string[]): [string | undefined, string | undefined] {
  const sorted = times.toSorted();
  return [sorted[0], sorted.at(-1)];
}

/** A row of a balance meets many periods, so rows are first added up per day or hour. */
function compacted(
  grain: Grain | undefined,
  { rows, keys, values }: Detail,
  where: string,
): string {
  const step = grain === "hour" ? grain : "day";
  const [time, until] = [truncated(step, "_time"), truncated(step, "_until")];
  const list = [
    `${time} as _time`,
    `${until} as _until`,
    ...keys,
    ...values.map((value) => `sum(${value}) as ${value}`),
  ];
  return nested(select(list, rows, where, groupedBy([time, until, ...keys])), "compacted");
}

function windowTable(windows: readonly Window[], grain: Grain | undefined): string {
  const columns = [PERIOD, "_own_period", "_start", "_end"].map((name) => ({
    name,
    type: "timestamp",
  }));
  const rows = windows.map(({ period, start, end }) => [
    period,
    grain ? startOf(grain, start) : start,
    start,
    end,
  ]);
  return `(${selectRows(columns, rows)}) as periods`;
}
