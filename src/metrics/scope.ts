// What a metric's SQL can see: its model's row, and the dimension tables joined to it by key.
import type { Reader } from "../engine/engine.js";
import { joinedName, modelAlias, namesIn, withJoinedNames } from "../project/metric-sql.js";
import type { BaseMetric, Summary } from "../project/project.js";
import { bracketed } from "../sql/clauses.js";
import { identifier, tableName } from "../sql/quote.js";
import { renderSql, type TableResolver } from "../sql/render.js";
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
  /** Those of these that agree with their detail, smallest first. Without it, none is used. */
  currentSummaries?: ((among: readonly Summary[]) => Promise<Summary[]>) | undefined;
}

export interface Scope {
  metric: BaseMetric;
  /** Each dimension's name, and its SQL as the metric's file could have written it. */
  dimensions: Map<string, string>;
  /** Of the model, in lower case. */
  ownColumns: string[];
  joins: Join[];
  /** The columns that its `per` groups aggregate, quoted. */
  aggregated: string[];
  /** Engine SQL for an expression of the metric. */
  render(sql: string): string;
  /** The `from` clause, with the joins that this rendered SQL needs. `rows` replaces the model. */
  from(sql: string, rows?: string, joins?: readonly Join[]): string;
}

export interface Join {
  alias: string;
  columns: string[];
  /** Rendered SQL for the key. */
  on: string;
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
  const render = (sql: string) =>
    renderSql(
      withJoinedNames(
        sql,
        joins.map(({ alias }) => alias),
      ),
      context,
    );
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
    const joined = (name: string) => identifier(joinedName(alias, name));
    const on = bracketed(render(column));
    const columns = namesOf(await columnsOf(ground, table));
    const list = columns.map((name) => `${identifier(name)} as ${joined(name)}`);
    const clause = `left join (select ${list.join(", ")} from ${relationOf(ground, table)} as joined) as ${identifier(`_${alias}`)}
    on ${joined(key)} = ${on}`;
    joins.push({ alias, columns, on, clause });
    for (const own of columns) {
      for (const name of [`${alias}_${own}`, own].filter((one) => !dimensions.has(one))) {
        dimensions.set(name, `${identifier(alias)}.${identifier(own)}`);
      }
    }
  }

  const modelRows = `${relationOf(ground, metric.model)} as ${modelAlias(metric)}`;
  function from(sql: string, rows = modelRows, offered: readonly Join[] = joins): string {
    let needed = "";
    // A later join may be made on a column of an earlier one.
    for (const { alias, clause } of offered.toReversed()) {
      if (`${sql}${needed}`.includes(identifier(`${alias.toLowerCase()}.`).slice(0, -1))) {
        needed = `\n  ${clause}${needed}`;
      }
    }
    return `${rows}${needed}`;
  }
  const unknown = metric.notBy?.find((name) => !dimensions.has(name));
  if (unknown !== undefined) {
    throw usageError({
      place: metric.at("not_by"),
      cause: `${metric.name} has no dimension "${unknown}".`,
      remedy: suggest(unknown, [...dimensions.keys()], "Remove it from not_by."),
    });
  }
  const ownColumns = namesOf(await columnsOf(ground, metric.model)).map((name) =>
    name.toLowerCase(),
  );
  const joinedColumns = joins.flatMap(({ alias, columns }) =>
    columns.map((name) => joinedName(alias, name)),
  );
  const named = metric.per ? metric.of.map(render).flatMap(namesIn) : [];
  const aggregated = [...ownColumns, ...joinedColumns].filter((name) => named.includes(name));
  return {
    metric,
    dimensions,
    ownColumns,
    joins,
    aggregated: aggregated.map(identifier),
    render,
    from,
  };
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
