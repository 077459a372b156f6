// Writes the models that keep a summary. From here on they are built and verified like any other.
import { allOf, anyOf, bracketed, nested, select, unionAll } from "../sql/clauses.js";
import { identifier, identifiers } from "../sql/quote.js";
import { groupBy, known, unique } from "../support/collections.js";
import {
  contribution,
  counts,
  enclosed,
  modelAlias,
  namesIn,
  type Rendering,
  withJoinedNames,
} from "./metric-sql.js";
import type { BaseMetric, Model, Project, Summary } from "./project.js";

type Tables = Pick<Project, "tables">;

export const DAY = "_day";

/** The stored columns of the summary's metric at this position. */
export function partsAt(at: number) {
  return { rows: `_rows_${at + 1}`, value: `_value_${at + 1}`, values: `_values_${at + 1}` };
}

/** A kept column as the summary stores it, since a dot would read as a field of a row. */
export function storedName(column: string): string {
  return column.replace(".", "__");
}

/** The table of those entities that lie in more than one row of the summary. */
export function splitTable({ name }: Summary): string {
  return `${name}_split`;
}

export function isMean({ aggregate }: BaseMetric): boolean {
  return aggregate === "average" || aggregate === "share";
}

/** How the values of several rows, of detail or of the summary, become one. */
export function mergerOf({ aggregate }: BaseMetric): "sum" | "min" | "max" {
  return aggregate === "min" || aggregate === "max" ? aggregate : "sum";
}

/** Each after those that it reads. */
export function modelsOfSummaries(project: Tables, summaries: readonly Summary[]): Model[] {
  const joins = summaries.flatMap((summary) =>
    joinsOf(project, summary).map((join) => ({ ...join, summary })),
  );
  const excerpts = groupBy(joins, ({ table }) => table).map((all) => {
    const [{ table, excerpt, key, summary }] = all;
    const columns = unique([key, ...all.flatMap((join) => join.columns).sort()]);
    return modelOf(summary, excerpt, [table], {
      description: `The columns of ${table} that summaries read. A change in another costs them nothing.`,
      sql: `select ${identifiers(columns)}\nfrom ${table}`,
    });
  });
  const splits = summaries.filter(({ entity }) => entity.length > 0);
  return [
    ...excerpts,
    ...summaries.map((summary) => summaryModel(project, summary)),
    ...splits.map((summary) => splitModel(project, summary)),
  ];
}

function modelOf(
  { at }: Summary,
  name: string,
  reads: string[],
  own: Pick<Model, "sql"> & Partial<Model>,
): Model {
  const plain = { key: [], slice: [], inputs: {}, checks: [], trust_key: true };
  return { ...plain, kind: "table", isGenerated: true, name, reads, at, ...own };
}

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

function renderingOf(metric: BaseMetric): Rendering {
  const aliases = Object.keys(metric.dimensions).filter((name) => metric.dimensions[name]?.table);
  return { metric, render: (sql) => withJoinedNames(sql, aliases) };
}

/** All that the summary reads of a row, apart from its times. */
function expressionsOf({ metrics, by, entity }: Summary): string[] {
  const renderings = metrics.map(renderingOf);
  const kept = [...by.map(identifier), ...entity];
  return [...kept, ...renderings.flatMap((one) => [contribution(one), counts(one)])];
}

/** The joins that those expressions need. A later one may be made on a column of an earlier one. */
function joinsOf({ tables }: Tables, summary: Summary): Join[] {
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

function fromClause(metric: BaseMetric, joins: readonly Join[]): string {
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

function entriesOf({ timing }: BaseMetric): Entry[] {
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

/** A distinct count of kept columns needs only to know where there are rows. */
export function hasValue({ entity }: Summary, { aggregate }: BaseMetric): boolean {
  return aggregate !== "count_distinct" || entity.length > 0;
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

function summaryModel(project: Tables, summary: Summary): Model {
  const { name, metrics, by } = summary;
  const [metric] = metrics;
  const joins = joinsOf(project, summary);
  const entries = entriesOf(metric);
  const inputs: Model["inputs"] = {};
  const touches: NonNullable<Model["touches"]> = {};
  for (const [input, day] of Object.entries(summary.inputs)) {
    inputs[input] = [[day]];
  }
  if (isStored(project, metric)) {
    inputs[metric.model] = entries.map(({ day }) => [day]);
    const read = [...expressionsOf(summary), ...joins.map(({ on }) => on)].flatMap(namesIn);
    touches[metric.model] = (changed, columns) => {
      const compared = columns.filter((column) => read.includes(column.toLowerCase()));
      return selectChangedDays(metric, changed, compared);
    };
  }
  for (const same of groupBy(joins, ({ excerpt }) => excerpt)) {
    const [{ excerpt }] = same;
    inputs[excerpt] = [];
    touches[excerpt] = (changed) => {
      const tests = same.map(
        ({ on, key }) => `${on} in (select ${identifier(key)} from ${changed})`,
      );
      const from = fromClause(metric, joins);
      return unionAll(
        entries.map(({ day }) => select([`${day} as ${DAY}`], from, `where ${anyOf(tests)}`)),
      );
    };
  }
  const reads = unique([metric.model, ...joins.map(({ excerpt }) => excerpt)]);
  const names = metrics.map((one) => one.name).join(", ");
  return modelOf(summary, name, reads, {
    description: `A summary of ${names}, by ${["day", ...by].join(", ")}.`,
    sql: selectSummary(project, summary),
    key: [DAY, ...by.map(storedName)],
    slice: [DAY],
    inputs,
    touches,
  });
}

function isStored({ tables }: Tables, { model }: BaseMetric): boolean {
  return known(tables, model).kind !== "view";
}

/** A row of a balance that has only been closed is as before on its first day, which may be years ago. */
function selectChangedDays(metric: BaseMetric, changed: string, columns: string[]): string {
  const quoted = columns.map(identifier);
  const entries = entriesOf(metric).map(({ day, sign, conditions }) =>
    select(
      [`${day} as ${DAY}`, ...quoted, `${sign}_net as _net`],
      `${changed} as ${modelAlias(metric)}`,
      `where ${allOf(conditions)}`,
    ),
  );
  const grouped = `group by ${[DAY, ...quoted].join(", ")}`;
  return select([DAY], nested(unionAll(entries), "entries"), grouped, "having sum(_net) <> 0");
}

function splitModel(project: Tables, summary: Summary): Model {
  const { metrics, by, entity } = summary;
  const [metric] = metrics;
  const day = entriesOf(metric)[0]?.day;
  const slice = entity.map((_, at) => `_entity_${at + 1}`);
  // To a distinct count NULL is nothing, while `per` makes a group of it.
  const present = metrics.some(({ per }) => per) ? [] : entity;
  const conditions = present.map((sql) => `${bracketed(sql)} is not null`);
  const cells = select(
    [...entity.map((sql, at) => `${enclosed(sql)} as ${slice[at]}`), `${day} as ${DAY}`],
    fromClause(metric, []),
    `where ${allOf([counts(renderingOf(metric)), ...conditions])}`,
    `group by ${[...entity.map(enclosed), day, ...by.map(identifier)].join(", ")}`,
  );
  return modelOf(summary, splitTable(summary), [metric.model], {
    description: `Each ${entity.join(", ")} that lies in several rows of ${summary.name}. Questions about their days read the detail.`,
    sql: select(
      [...slice, `min(${DAY}) as first_day`, `max(${DAY}) as last_day`],
      nested(cells, "cells"),
      `group by ${slice.join(", ")}`,
      "having count(*) > 1",
    ),
    slice,
    inputs: isStored(project, metric) ? { [metric.model]: [entity] } : {},
  });
}
