// The query of one part: its detail rows, placed into periods, then aggregated.
import { contribution, counts, enclosed } from "../project/metric-sql.js";
import type { BaseMetric } from "../project/project.js";
import { allOf, anyOf, groupedBy, nested, select, unionAll } from "../sql/clauses.js";
import { identifier } from "../sql/quote.js";
import { unique } from "../support/collections.js";
import type { Context } from "../warehouse/context.js";
import { keysOf, type Part, PERIOD, timesOf, valueColumn } from "./parts.js";
import type { Window } from "./periods.js";
import { type Detail, placedInPeriods } from "./placement.js";
import type { Question } from "./request.js";
import { dimensionSql } from "./scope.js";

/** Where given, these decide which rows count for which period. A balance always has them. */
type Windows = readonly Window[] | undefined;

/** A column's name, and the SQL that fills it. */
type Definition = [name: string, sql: string];

const defined = ([name, sql]: Definition) => (name === sql ? name : `${sql} as ${name}`);
const nameOf = ([name]: Definition) => name;

/** Selects the keys and one column per member, named by `figureOf`. */
export function selectPart(
  context: Context,
  question: Question,
  part: Part,
  windows: Windows,
  figureOf: (metric: BaseMetric) => string,
): string {
  const keys = keysOf(question);
  const figures = part.map(
    ({ scope: { metric } }, at) =>
      `${aggregateOf(context, metric, valueColumn(at))} as ${figureOf(metric)}`,
  );
  const counted = selectCounted(question, part, windows);
  return select([...keys, ...figures], nested(counted, "counted"), groupedBy(keys));
}

/** Selects the keys and, as `figure`, how many distinct values these selects give between them. */
export function selectDistinctCount(
  question: Question,
  selects: readonly string[],
  figure: string,
): string {
  const keys = keysOf(question);
  const value = valueColumn(0);
  const each = selects.map((sql) => select([...keys, value], nested(sql, "counted")));
  const list = [...keys, `count(distinct ${value}) as ${figure}`];
  return select(list, nested(unionAll(each), "pooled"), groupedBy(keys));
}

/** Selects the keys and what each row, or each group of rows, adds to each member. */
export function selectCounted(question: Question, part: Part, windows: Windows): string {
  const [{ scope }] = part;
  const { per, oncePer } = scope.metric;
  const dimensions = question.dimensions.map(
    (name): Definition => [identifier(name), enclosed(dimensionSql(scope, name))],
  );
  const values = part.map(
    (member, at): Definition => [valueColumn(at), contribution(member.scope)],
  );
  const entity = (per ?? oncePer).map(
    (sql, at): Definition => [`_per_${at + 1}`, enclosed(scope.render(sql))],
  );
  const place = (keys: Definition[], carried: Definition[]) =>
    placedInPeriods(question, detailOf(part, keys, carried), windows);
  if (entity.length === 0) {
    return place(dimensions, values);
  }

  // Dimensions travel under other names, since an aggregated column may be called like one.
  const renamed = dimensions.map(([, sql], at): Definition => [`_by_${at + 1}`, sql]);
  const restored = dimensions.map(([name], at): Definition => [name, `_by_${at + 1}`]);
  const columns = unique(part.flatMap((member) => member.scope.aggregated));
  const carried = per ? columns.map((name): Definition => [name, name]) : values;
  const merged = per ? values : values.map(([name]): Definition => [name, `max(${name})`]);
  const period = question.grain ? [PERIOD] : [];
  const keys = [...renamed, ...entity];
  return select(
    [...period, ...restored.map(defined), ...merged.map(defined)],
    nested(place(keys, carried), "placed"),
    groupedBy([...period, ...keys.map(nameOf)]),
  );
}

function detailOf(part: Part, keys: readonly Definition[], values: readonly Definition[]): Detail {
  const [{ scope, conditions }] = part;
  const { time, until } = timesOf(scope);
  const wheres = unique(part.map((member) => counts(member.scope)));
  const kept = [...conditions, ...(wheres.includes("true") ? [] : [anyOf(wheres)])];
  const list = [
    ...(time ? [`${time} as _time`] : []),
    ...(until ? [`${until} as _until`] : []),
    ...keys.map(defined),
    ...values.map(defined),
    // Tested outside, because which row is the latest must not depend on the filters.
    `${allOf(kept)} as _counts`,
  ];
  const rows = nested(select(list, scope.from(list.join())), "detail");
  return {
    rows,
    keys: keys.map(nameOf),
    values: values.map(nameOf),
    timing: scope.metric.timing.kind,
    isAdditive: isAdditive(part),
  };
}

function isAdditive(part: Part): boolean {
  return part.every(
    ({ scope: { metric } }) =>
      ["sum", "count"].includes(metric.aggregate) && metric.oncePer.length === 0 && !metric.per,
  );
}

function aggregateOf(context: Context, { aggregate }: BaseMetric, value: string): string {
  switch (aggregate) {
    case "sum":
    case "count":
      return `sum(${value})`;
    case "count_distinct":
      return `count(distinct ${value})`;
    case "average":
    case "share":
      return context.functions.ratio(`sum(${value})`, `count(${value})`);
    case "min":
    case "max":
      return `${aggregate}(${value})`;
  }
}
