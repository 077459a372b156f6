// The SQL that makes a summary's rows from its detail.
import { allOf, anyOf, bracketed, nested, select, unionAll } from "../sql/clauses.js";
import { identifier } from "../sql/quote.js";
import { known, unique } from "../support/collections.js";
import {
  contribution,
  counts,
  enclosed,
  modelAlias,
  namesIn,
  type Rendering,
  withJoinedNames,
} from "./metric-sql.js";
import type { BaseMetric, Project, Summary } from "./project.js";

import { DAY, hasValue, isMean, mergerOf, partsAt, storedName } from "./summary-layout.js";

export type Tables = Pick<Project, "tables">;

interface Join {
  alias: string;
  table: string;
  /** The stored copy of the columns that are read. */
  excerpt: string;
  key: string;
  /** The model's side of the join. */
  on: string;
  columns: string[];
}

export function renderingOf(metric: BaseMetric): Rendering {
  const aliases = Object.keys(metric.dimensions).filter((name) => metric.dimensions[name]?.table);
  return { metric, render: (sql) => withJoinedNames(sql, aliases) };
}

/** All that the summary reads of a row, apart from its times. */
export function expressionsOf({ metrics, by, entity }: Summary): string[] {
  const renderings = metrics.map(renderingOf);
  const kept = [...by.map(identifier), ...entity];
  return [...kept, ...renderings.flatMap((one) => [contribution(one), counts(one)])];
}

/** The joins that those expressions need. A later one may be made on a column of an earlier one. */
export function joinsOf({ tables }: Tables, summary: Summary): Join[] {
  const [metric] = summary.metrics;
  const names = expressionsOf(summary).flatMap(namesIn);
  const joins: Join[] = [];
  for (const [name, { column, table }] of Object.entries(metric.dimensions).toReversed()) {
    const alias = name.toLowerCase();
    const read = names.filter((one) => one.startsWith(`${alias}.`));
    if (table !== undefined && read.length > 0) {
      const key = known(tables, table).key[0]?.toLowerCase() ?? "";
      const on = bracketed(renderingOf(metric).render(column));
      const columns = unique([key, ...read.map((one) => one.slice(alias.length + 1))]);
      joins.unshift({ alias, table, excerpt: `${table}_summarised`, key, on, columns });
      names.push(...namesIn(on));
    }
  }
  return joins;
}

export function fromClause(metric: BaseMetric, joins: readonly Join[]): string {
  const clauses = joins.map(({ alias, excerpt, key, on, columns }) => {
    const joined = (name: string) => identifier(`${alias}.${name}`);
    const list = columns.map((name) => `${identifier(name)} as ${joined(name)}`);
    const rows = `(select ${list.join(", ")} from ${excerpt}) as ${identifier(`_${alias}`)}`;
    return `left join ${rows}\n  on ${joined(key)} = ${on}`;
  });
  return [`${metric.model} as ${modelAlias(metric)}`, ...clauses].join("\n");
}

/** A way in which a row enters the summary. A balance's row comes on one day and goes on another. */
interface Entry {
  day: string;
  sign: "" | "-";
  conditions: string[];
}

export function entriesOf({ timing }: BaseMetric): Entry[] {
  const dayOf = (time: string) => `cast(cast(${bracketed(time)} as timestamp) as date)`;
  const day = dayOf("time" in timing ? timing.time : "null");
  if (timing.kind !== "balance" || timing.until === undefined) {
    return [{ day, sign: "", conditions: [] }];
  }
  // A row that ends on the day that it starts, or before, is open at no day's end.
  const end = dayOf(timing.until);
  return [
    { day, sign: "", conditions: [`(${end} is null or ${end} > ${day})`] },
    { day: end, sign: "-", conditions: [`${end} > ${day}`] },
  ];
}

/** The summary's rows, from those detail rows that meet the conditions. */
export function selectSummary(
  project: Tables,
  summary: Summary,
  conditions: readonly string[] = [],
): string {
  const { metrics, by, entity } = summary;
  const [first] = metrics;
  const from = fromClause(first, joinsOf(project, summary));
  const wheres = unique(metrics.map((metric) => counts(renderingOf(metric))));
  const kept = [...conditions, ...(wheres.includes("true") ? [] : [anyOf(wheres)])];
  const entries = entriesOf(first).map(({ day, sign, conditions: own }) => {
    const list = [
      `${day} as ${DAY}`,
      ...by.map((column) => `${identifier(column)} as ${identifier(storedName(column))}`),
      ...metrics.flatMap((metric, at) => detailParts(summary, metric, at, sign)),
    ];
    const keys = [day, ...by.map(identifier), ...entity.map(enclosed)];
    const grouping = entity.length > 0 ? `group by ${keys.join(", ")}` : "";
    return select(list, from, `where ${allOf([...own, ...kept])}`, grouping);
  });
  const keys = [DAY, ...by.map((column) => identifier(storedName(column)))];
  const parts = metrics.flatMap((metric, at) => {
    const { rows, value, values } = partsAt(at);
    return [
      `cast(coalesce(sum(${rows}), 0) as bigint) as ${rows}`,
      ...(hasValue(summary, metric) ? [`${mergerOf(metric)}(${value}) as ${value}`] : []),
      ...(isMean(metric) ? [`cast(sum(${values}) as bigint) as ${values}`] : []),
    ];
  });
  const grouped = `group by ${keys.join(", ")}`;
  // In the order of days, so that a question skips the others.
  return select([...keys, ...parts], nested(unionAll(entries), "entries"), grouped, "order by 1");
}

/** What one row, or one entity, adds to the metric's columns. */
function detailParts(summary: Summary, metric: BaseMetric, at: number, sign: string): string[] {
  const { rows, value, values } = partsAt(at);
  const isGrouped = summary.entity.length > 0;
  const rendering = renderingOf(isGrouped ? { ...metric, where: undefined } : metric);
  const own = bracketed(contribution(rendering));
  const one = (condition: string) => `case when ${condition} then ${sign}1 end`;
  const isPresent = allOf(metric.of.map((sql) => `${bracketed(sql)} is not null`));
  const added = metric.aggregate === "count_distinct" ? one(isPresent) : `${sign}${own}`;
  return [
    `${one(counts(rendering))} as ${rows}`,
    ...(hasValue(summary, metric) ? [`${added} as ${value}`] : []),
    ...(isMean(metric) ? [`${one(`${own} is not null`)} as ${values}`] : []),
  ];
}
