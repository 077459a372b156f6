// Metrics that share their rows are aggregated together, as one part of the query.

import type { Rendering } from "../project/metric-sql.js";
import { bracketed } from "../sql/clauses.js";
import { identifier, timestampLiteral } from "../sql/quote.js";
import type { Grain } from "../support/grains.js";
import { addDays } from "../support/time.js";
import { midnight } from "./periods.js";
import type { Question } from "./request.js";
import { dimensionSql, type Scope } from "./scope.js";

export const PERIOD = "_period";

export function valueColumn(at: number): string {
  return `_value_${at + 1}`;
}

export interface Member {
  scope: Scope;
  /** From the request's filters. */
  conditions: string[];
}

export type Part = readonly [Member, ...Member[]];

/** Members with equal keys can be one part. */
export function partKey({ scope, conditions }: Member, { dimensions }: Question): unknown {
  const { model, timing, oncePer, per, where, dimensions: declared } = scope.metric;
  const joins = Object.entries(declared).filter(([, { table }]) => table);
  return [
    model,
    timing,
    oncePer,
    // Rows are filtered before they are grouped, so groups are shared only under one filter.
    per && [per, where],
    joins,
    conditions,
    dimensions.map((name) => dimensionSql(scope, name)),
  ];
}

/** The quoted columns by which a part's rows are grouped. */
export function keysOf({ grain, dimensions }: Question): string[] {
  return [...(grain ? [PERIOD] : []), ...dimensions.map(identifier)];
}

export function truncated(grain: Grain, time: string): string {
  return `date_trunc('${grain}', cast(${time} as timestamp))`;
}

/** SQL for when a row starts to count, and for a balance when it stops. */
export function timesOf({ metric: { timing }, render }: Rendering): {
  time?: string;
  until?: string;
} {
  if (!("time" in timing)) {
    return {};
  }
  const time = `cast(${bracketed(render(timing.time))} as timestamp)`;
  if (timing.kind === "flow") {
    return { time };
  }
  if (timing.latestPer) {
    const entity = timing.latestPer.map(render).join(", ");
    const next = "groups between 1 following and 1 following";
    return { time, until: `min(${time}) over (partition by ${entity} order by ${time} ${next})` };
  }
  return {
    time,
    until: `cast(${timing.until === undefined ? "null" : bracketed(render(timing.until))} as timestamp)`,
  };
}

export function inRange(time: string, { from, to }: Question): string[] {
  return [
    ...(from ? [`${time} >= ${timestampLiteral(midnight(from))}`] : []),
    ...(to ? [`${time} < ${timestampLiteral(addDays(to, 1))}`] : []),
  ];
}

/** Whether a row of a balance is open at some end from `first` to `last`. Engines skip blocks by it. */
export function isOpenBetween(first: string, last: string): string {
  const hasBegun = `_time < ${timestampLiteral(last)}`;
  return `${hasBegun} and (_until is null or _until >= ${timestampLiteral(first)})`;
}
