// The query of one part, from a summary's rows in place of the detail.
import { enclosed, rowValue } from "../project/metric-sql.js";
import type { BaseMetric } from "../project/project.js";
import { DAY, hasValue, isMean, mergerOf, partsAt } from "../project/summary-layout.js";
import { allOf, anyOf, groupedBy, nested, select } from "../sql/clauses.js";
import { identifier } from "../sql/quote.js";
import type { Context } from "../warehouse/context.js";
import { keysOf, valueColumn } from "./parts.js";
import type { Window } from "./periods.js";
import { placedInPeriods } from "./placement.js";
import type { Question } from "./request.js";
import { dimensionSql } from "./scope.js";
import type { Summarised } from "./summaries.js";

type Windows = readonly Window[] | undefined;

/** Whether its figure counts the values of kept columns, and does not add up stored ones. */
export function countsKeptValues({ summary, scope }: Summarised): boolean {
  return !hasValue(summary, scope.metric);
}

function partsOf({ summary, scope }: Summarised) {
  return partsAt(summary.metrics.indexOf(scope.metric));
}

/** Selects the keys and one column per member, named by `figureOf`. */
export function selectSummarisedPart(
  context: Context,
  question: Question,
  part: readonly [Summarised, ...Summarised[]],
  windows: Windows,
  figureOf: (metric: BaseMetric) => string,
): string {
  const keys = keysOf(question);
  const values = part.flatMap((member) => {
    const { rows, value, values } = partsOf(member);
    return [rows, value, ...(isMean(member.scope.metric) ? [values] : [])];
  });
  const figures = part.map(
    (member) => `${figureSql(context, member)} as ${figureOf(member.scope.metric)}`,
  );
  // As in the detail, there is a group only where some row counts.
  const hasRows = anyOf(part.map((member) => `sum(${partsOf(member).rows}) > 0`));
  return select(
    [...keys, ...figures],
    nested(placed(question, part[0], [], values, windows), "counted"),
    groupedBy(keys),
    keys.length > 0 ? `having ${hasRows}` : "",
  );
}

/** Selects the keys and each value that a distinct count finds. */
export function selectKeptValues(question: Question, member: Summarised, windows: Windows): string {
  const value = valueColumn(0);
  const { rows } = partsOf(member);
  const keys = [...keysOf(question), value];
  const counted = placed(question, member, [[value, rowValue(member.scope)]], [rows], windows);
  return select(keys, nested(counted, "counted"), groupedBy(keys), `having sum(${rows}) > 0`);
}

function figureSql({ functions }: Context, member: Summarised): string {
  const { metric } = member.scope;
  const { value, values } = partsOf(member);
  const merged = `${mergerOf(metric)}(${value})`;
  if (isMean(metric)) {
    return functions.ratio(merged, `sum(${values})`);
  }
  return metric.aggregate === "count_distinct" ? `cast(${merged} as bigint)` : merged;
}

/** A balance is stored as each day's change, so all the days before a period's end count for it. */
function placed(
  question: Question,
  { scope, conditions, from }: Summarised,
  moreKeys: readonly (readonly [name: string, sql: string])[],
  values: string[],
  windows: Windows,
): string {
  const dimensions = question.dimensions.map(
    (name) => [identifier(name), enclosed(dimensionSql(scope, name))] as const,
  );
  const keys = [...dimensions, ...moreKeys];
  const list = [
    `cast(${DAY} as timestamp) as _time`,
    "cast(null as timestamp) as _until",
    ...keys.map(([name, sql]) => `${sql} as ${name}`),
    ...values,
    `${allOf(conditions)} as _counts`,
  ];
  const detail = {
    rows: nested(select(list, from(list.join())), "detail"),
    timing: scope.metric.timing.kind,
    keys: keys.map(([name]) => name),
    values,
    isAdditive: true,
  };
  return placedInPeriods(question, detail, windows);
}
