// What a metric's SQL can see: its model's row, and the dimension tables joined to it by key.
import type { Reader } from "../engine/engine.js";
import type { BaseMetric } from "../project/project.js";
import { bracketed } from "../sql/clauses.js";
import { identifier, tableName } from "../sql/quote.js";
import { renderSql, type TableResolver } from "../sql/render.js";
import { isName, tokenize } from "../sql/tokens.js";
import { type Column, namesOf } from "../sql/types.js";
import { known } from "../support/collections.js";
import { GRAINS } from "../support/grains.js";
import { usageError } from "../support/problem.js";
import { suggest } from "../support/words.js";
import type { Context } from "../warehouse/context.js";
import type { Warning } from "./whole-periods.js";

/** Where a question is answered: the published tables, unless `resolve` swaps them. */
export interface Ground {
  reader: Reader;
  context: Context;
  resolve?: TableResolver | undefined;
  /** Told of what only the rows can show. */
  onWarning?: ((warning: Warning) => void) | undefined;
  /** The columns of the tables that have been looked at. */
  columns: Map<string, Column[]>;
}

export interface Scope {
  metric: BaseMetric;
  /** Each dimension's name, and its SQL as the metric's file could have written it. */
  dimensions: Map<string, string>;
  /** The columns that its `per` groups aggregate, quoted. */
  aggregated: string[];
  /** Engine SQL for an expression of the metric. */
  render(sql: string): string;
  /** The `from` clause, with the joins that this rendered SQL needs. */
  from(sql: string): string;
}

interface Join {
  alias: string;
  columns: string[];
  clause: string;
}

export function relationOf({ resolve }: Ground, table: string): string {
  return resolve?.(table) ?? tableName(table);
}

export async function columnsOf(ground: Ground, table: string): Promise<Column[]> {
  if (!ground.columns.has(table)) {
    const columns = await ground.reader.describe(
      `select * from ${relationOf(ground, table)} as described`,
    );
    ground.columns.set(table, columns);
  }
  return known(ground.columns, table);
}

export async function scopeOf(ground: Ground, metric: BaseMetric): Promise<Scope> {
  const { context } = ground;
  const joins: Join[] = [];
  const render = (sql: string) => renderSql(withJoinedNames(sql, joins), context);
  const dimensions = new Map(
    Object.entries(metric.dimensions).map(([name, { column }]) => [name, column]),
  );

  for (const [alias, { column, table }] of Object.entries(metric.dimensions)) {
    if (table === undefined) {
      continue;
    }
    const [key, ...more] = known(context.project.tables, table).key;
    if (key === undefined || more.length > 0) {
      throw usageError({
        place: metric.at("dimensions", alias),
        cause: `${table} has no key of one column, so joining it could count a row twice.`,
        remedy: "Give it such a key.",
      });
    }
    // The columns carry their dimension's name, so that a bare name always means the model's.
    const columns = namesOf(await columnsOf(ground, table));
    const list = columns.map((name) => `${identifier(name)} as ${joinedName(alias, name)}`);
    const clause = `left join (select ${list.join(", ")} from ${relationOf(ground, table)} as joined) as ${identifier(`_${alias}`)}
    on ${joinedName(alias, key)} = ${bracketed(render(column))}`;
    joins.push({ alias, columns, clause });
    for (const own of columns) {
      for (const name of [`${alias}_${own}`, own].filter((one) => !dimensions.has(one))) {
        dimensions.set(name, `${identifier(alias)}.${identifier(own)}`);
      }
    }
  }

  function from(sql: string): string {
    let needed = "";
    // A later join may be made on a column of an earlier one.
    for (const { alias, clause } of joins.toReversed()) {
      if (`${sql}${needed}`.includes(identifier(`${alias.toLowerCase()}.`).slice(0, -1))) {
        needed = `\n  ${clause}${needed}`;
      }
    }
    return `${relationOf(ground, metric.model)} as ${modelAlias(metric)}${needed}`;
  }
  const unknown = metric.notBy?.find((name) => !dimensions.has(name));
  if (unknown !== undefined) {
    throw usageError({
      place: metric.at("not_by"),
      cause: `${metric.name} has no dimension "${unknown}".`,
      remedy: suggest(unknown, [...dimensions.keys()], "Remove it from not_by."),
    });
  }
  const aggregated = metric.per
    ? columnsIn(metric.of.map(render), await columnsOf(ground, metric.model), joins)
    : [];
  return { metric, dimensions, aggregated, render, from };
}

/** Those columns of the model and its joins that rendered expressions name. */
function columnsIn(expressions: string[], own: Column[], joins: readonly Join[]): string[] {
  const tokens = expressions.flatMap((sql) => tokenize(sql).filter(isName));
  const named = new Set(tokens.map(({ name }) => identifier(name)));
  return [
    ...namesOf(own).map((name) => identifier(name.toLowerCase())),
    ...joins.flatMap(({ alias, columns }) => columns.map((name) => joinedName(alias, name))),
  ].filter((column) => named.has(column));
}

export function modelAlias({ model }: BaseMetric): string {
  return identifier(model.slice(model.indexOf(".") + 1));
}

function joinedName(alias: string, column: string): string {
  return identifier(`${alias}.${column}`.toLowerCase());
}

/** Turns `site.city` into the name that the join gives it. */
function withJoinedNames(sql: string, joins: readonly Join[]): string {
  const tokens = tokenize(sql);
  const texts = tokens.map((token) => token.text);
  for (const [at, token] of tokens.entries()) {
    const column = tokens[at + 2];
    const isJoined = isName(token) && joins.some(({ alias }) => alias.toLowerCase() === token.name);
    if (isJoined && tokens[at + 1]?.text === "." && isName(column)) {
      texts.splice(at, 3, joinedName(token.name, column.name), "", "");
    }
  }
  return texts.join("");
}

/** A joined column goes by two names, and `not_by` refuses either. */
export function isOffered({ metric, dimensions }: Scope, name: string): boolean {
  const sql = dimensions.get(name);
  return sql !== undefined && !metric.notBy?.some((refused) => dimensions.get(refused) === sql);
}

/** Without those that only stutter, such as `site_site_id`. */
export function offeredDimensions(scope: Scope): string[] {
  const aliases = Object.keys(scope.metric.dimensions);
  const stutters = (name: string) => aliases.some((alias) => name.startsWith(`${alias}_${alias}_`));
  return [...scope.dimensions.keys()].filter((name) => isOffered(scope, name) && !stutters(name));
}

/** Engine SQL for a dimension. */
export function dimensionSql(scope: Scope, name: string): string {
  const { metric, dimensions, render } = scope;
  const sql = dimensions.get(name);
  if (sql === undefined) {
    const choices = [...offeredDimensions(scope), ...("time" in metric.timing ? GRAINS : [])];
    const declared = Object.keys(metric.dimensions).join(", ") || "none";
    throw usageError({
      cause: `${metric.name} has no dimension "${name}".`,
      remedy: suggest(
        name,
        choices,
        `It has ${declared}, and the columns of the tables that they join.`,
      ),
    });
  }
  if (!isOffered(scope, name)) {
    throw usageError({
      cause: `${metric.name} means nothing by ${name}.`,
      remedy: "Leave that dimension out, or ask for the other metrics apart.",
    });
  }
  return render(sql);
}
