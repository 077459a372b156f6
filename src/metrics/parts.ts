// Metrics that share their rows are aggregated together, as one part of the query.

import { allOf, bracketed } from "../sql/clauses.js";
import { identifier, timestampLiteral } from "../sql/quote.js";
import { indented } from "../sql/tokens.js";
import type { Grain } from "../support/grains.js";
import { addDays } from "../support/time.js";
import { midnight } from "./periods.js";
import type { Question } from "./request.js";
import { dimensionSql, type Scope } from "./scope.js";

export const PERIOD = "_period";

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

/** Whether a row counts for the metric. */
export function counts({ metric, render }: Scope): string {
  return metric.where === undefined ? "true" : bracketed(render(metric.where));
}

/** What a row, or with `per` a group of rows that count, adds to the metric. NULL is nothing. */
export function contribution(scope: Scope): string {
  const { metric, render } = scope;
  const [first = "", ...more] = metric.of.map(render);
  let value = first;
  if (metric.aggregate === "count") {
    value = first.trim() === "*" ? "1" : `case when ${bracketed(first)} is not null then 1 end`;
  } else if (metric.aggregate === "share") {
    value = `case ${bracketed(first)} when true then 1 when false then 0 end`;
  } else if (more.length > 0) {
    const all = [first, ...more].map(bracketed);
    value = `case when ${allOf(all.map((sql) => `${sql} is not null`))} then row(${all.join(", ")}) end`;
  }
  return metric.where === undefined || metric.per
    ? enclosed(value)
    : `case when ${counts(scope)} then ${enclosed(value)} end`;
}

/** Only a trailing comment needs brackets in the places where this is used. */
export function enclosed(sql: string): string {
  return sql.includes("--") ? bracketed(sql) : sql;
}

/** SQL for when a row starts to count, and for a balance when it stops. */
export function timesOf({ metric: { timing }, render }: Scope): { time?: string; until?: string } {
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

export function select(list: readonly string[], from: string, ...clauses: string[]): string {
  return [
    `select\n${list.map(indented).join(",\n")}`,
    `from ${from}`,
    ...clauses.filter((clause) => clause !== ""),
  ].join("\n");
}

export function nested(sql: string, alias: string): string {
  return `(\n${indented(sql)}\n) as ${alias}`;
}

export function groupedBy(keys: readonly string[]): string {
  return keys.length === 0 ? "" : `group by ${keys.join(", ")}`;
}
