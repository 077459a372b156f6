// The expressions of a metric, as both a question and a summary need them.
import { allOf, bracketed } from "../sql/clauses.js";
import { identifier } from "../sql/quote.js";
import { isName, tokenize } from "../sql/tokens.js";
import type { BaseMetric } from "./project.js";

export interface Rendering {
  metric: BaseMetric;
  /** The SQL to use for an expression of the metric. */
  render(sql: string): string;
}

/** Whether a row counts for the metric. */
export function counts({ metric, render }: Rendering): string {
  return metric.where === undefined ? "true" : bracketed(render(metric.where));
}

/** What a row, or with `per` a group of rows, would add to the metric. NULL is nothing. */
export function rowValue({ metric, render }: Rendering): string {
  const [first = "", ...more] = metric.of.map(render);
  if (metric.aggregate === "count") {
    return first.trim() === "*" ? "1" : `case when ${bracketed(first)} is not null then 1 end`;
  }
  if (metric.aggregate === "share") {
    return `case ${bracketed(first)} when true then 1 when false then 0 end`;
  }
  if (more.length > 0) {
    const all = [first, ...more].map(bracketed);
    const isComplete = allOf(all.map((sql) => `${sql} is not null`));
    return `case when ${isComplete} then row(${all.join(", ")}) end`;
  }
  return enclosed(first);
}

/** The same, but nothing for a row that does not count. `per` groups only rows that do. */
export function contribution(rendering: Rendering): string {
  const { where, per } = rendering.metric;
  const value = rowValue(rendering);
  return where === undefined || per ? value : `case when ${counts(rendering)} then ${value} end`;
}

/** Only a trailing comment needs brackets in the places where this is used. */
export function enclosed(sql: string): string {
  return sql.includes("--") ? bracketed(sql) : sql;
}

export function startsAtZero({ aggregate }: Pick<BaseMetric, "aggregate">): boolean {
  return aggregate === "sum" || aggregate === "count" || aggregate === "count_distinct";
}

export function modelAlias({ model }: BaseMetric): string {
  return identifier(model.slice(model.indexOf(".") + 1));
}

/** A joined column carries its dimension's name, so that a bare name always means the model's. */
export function joinedName(alias: string, column: string): string {
  return `${alias}.${column}`.toLowerCase();
}

/** Turns `site.city` into the one name that the join gives it. */
export function withJoinedNames(sql: string, aliases: readonly string[]): string {
  const tokens = tokenize(sql);
  const texts = tokens.map((token) => token.text);
  for (const [at, token] of tokens.entries()) {
    const column = tokens[at + 2];
    const isJoined = isName(token) && aliases.some((alias) => alias.toLowerCase() === token.name);
    if (isJoined && tokens[at + 1]?.text === "." && isName(column)) {
      texts.splice(at, 3, identifier(joinedName(token.name, column.name)), "", "");
    }
  }
  return texts.join("");
}

/** The words of some SQL, in lower case. The columns that it reads are among them. */
export function namesIn(sql: string): string[] {
  return tokenize(sql)
    .filter(isName)
    .map(({ name }) => name);
}
