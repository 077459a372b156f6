// A metric request becomes one query: each part is aggregated apart, and the parts are stacked.
import { type Formula, type Operand, operandsIn } from "../project/formula.js";
import { startsAtZero } from "../project/metric-sql.js";
import type { BaseMetric, Metric, Project } from "../project/project.js";
import { groupedBy, nested, select, unionAll } from "../sql/clauses.js";
import { identifier, timestampLiteral } from "../sql/quote.js";
import { indented } from "../sql/tokens.js";
import { groupBy, known } from "../support/collections.js";
import { isGrain } from "../support/grains.js";
import type { Context } from "../warehouse/context.js";
import { filterConditions } from "./filters.js";
import { orderTerms } from "./order.js";
import { keysOf, type Member, PERIOD, partKey, truncated } from "./parts.js";
import type { Window } from "./periods.js";
import type { Question } from "./request.js";
import { earlierFlows } from "./same-time.js";
import { type Ground, scopeOf } from "./scope.js";
import { selectCounted, selectDistinctCount, selectPart } from "./select-part.js";
import { countsKeptValues, selectKeptValues, selectSummarisedPart } from "./select-summary.js";
import { type Summarised, summarised } from "./summaries.js";
import { balanceEnd, readAt, windowsFor } from "./windows.js";

type Side = "" | ".prev";

/** A member on one side of a comparison, and where its rows are read. */
interface Reading {
  member: Member;
  windows: Window[] | undefined;
  summary: Summarised | undefined;
}

/** A query, and the columns of its figures. */
interface Aggregation {
  sql: string;
  figures: string[];
}

export async function membersOf(ground: Ground, question: Question): Promise<Member[]> {
  const members: Member[] = [];
  for (const metric of question.bases) {
    const scope = await scopeOf(ground, metric);
    members.push({ scope, conditions: await filterConditions(ground, scope, question) });
  }
  return members;
}

export async function compileMetrics(ground: Ground, question: Question): Promise<string> {
  const { context } = ground;
  const members = await membersOf(ground, question);
  const windows = await windowsFor(ground, question, members);
  const sides: Side[] = question.compare ? ["", ".prev"] : [""];
  const earlierFlowOf = await earlierFlows(ground, question, members, windows);
  function windowsOf(member: Member, side: Side) {
    const { timing } = member.scope.metric;
    if (timing.kind !== "balance") {
      return side === "" ? undefined : earlierFlowOf(member);
    }
    return readAt(timing, question, side === "" ? windows.balance : windows.earlierBalance);
  }
  const aggregated: Aggregation[] = [];
  for (const side of sides) {
    const readings: Reading[] = [];
    for (const member of members) {
      const own = windowsOf(member, side);
      readings.push({
        member,
        windows: own,
        summary: await summarised(ground, question, member, own),
      });
    }
    aggregated.push(...aggregateApart(context, question, readings, side));
  }

  const keys = keysOf(question);
  const steps = aggregated.map(({ sql }, at) => `part_${at + 1} as (\n${indented(sql)}\n)`);
  if (aggregated.length > 1) {
    // Stacked and grouped rather than joined, so that NULL is a key like any other.
    const all = aggregated.flatMap(({ figures }) => figures);
    const stacked = aggregated.map(({ figures }, at) => {
      const list = all.map((name) => (figures.includes(name) ? name : `null as ${name}`));
      return `select ${[...keys, ...list].join(", ")} from part_${at + 1}`;
    });
    const list = [...keys, ...all.map((name) => `max(${name}) as ${name}`)];
    const combined = select(list, nested(unionAll(stacked), "stacked"), groupedBy(keys));
    steps.push(`combined as (\n${indented(combined)}\n)`);
  }
  const output = [
    ...question.by.map((name) => `${keyValue(name)} as ${identifier(name)}`),
    ...question.metrics.flatMap((metric) => outputsOf(context, question, metric)),
  ];
  const suffixes = question.compare ? ["", ".prev", ".change"] : [""];
  const columns = [
    ...question.by,
    ...question.metrics.flatMap(({ name }) => suffixes.map((suffix) => name + suffix)),
  ];
  const positionOf = (name: string) => String(columns.indexOf(name) + 1);
  const order = [
    ...orderTerms(question.order, columns, positionOf),
    ...question.by.map((name) => `${positionOf(name)} nulls last`),
  ].join(", ");
  const result = select(
    output,
    `${aggregated.length > 1 ? "combined" : "part_1"} as figures`,
    order && `order by ${order}`,
  );
  return `with ${steps.join(",\n\n")}\n\n${result}`;
}

/** One query for each part and each `either`. */
function aggregateApart(
  context: Context,
  question: Question,
  readings: readonly Reading[],
  side: Side,
): Aggregation[] {
  const metricOf = ({ member }: Reading) => member.scope.metric;
  const named = (names: readonly string[]) =>
    readings.filter((one) => names.includes(metricOf(one).name));
  const nameOf = (metric: BaseMetric) => figureName(metric, side);
  const operands = question.metrics.flatMap((metric) => operandsOf(context.project, metric));
  const single = operands.flatMap((operand) => (operand.kind === "metric" ? operand.name : []));
  const pooled = operands.filter((operand) => operand.kind === "either");

  function countDistinct(among: readonly Reading[], figure: string): Aggregation {
    const selects = among.map(({ member, summary, windows }) =>
      summary && countsKeptValues(summary)
        ? selectKeptValues(question, summary, windows)
        : selectCounted(question, [member], windows),
    );
    return { sql: selectDistinctCount(question, selects, figure), figures: [figure] };
  }

  function aggregate([first, ...others]: [Reading, ...Reading[]]): Aggregation {
    const { member, summary, windows } = first;
    if (summary && countsKeptValues(summary)) {
      return countDistinct([first], nameOf(metricOf(first)));
    }
    const summaries = others.flatMap((other) => other.summary ?? []);
    const members = others.map((other) => other.member);
    const sql = summary
      ? selectSummarisedPart(context, question, [summary, ...summaries], windows, nameOf)
      : selectPart(context, question, [member, ...members], windows, nameOf);
    return { sql, figures: [first, ...others].map(metricOf).map(nameOf) };
  }

  const parts = groupBy(named(single), ({ member, summary }) => [
    partKey(member, question),
    summary?.summary.name,
    summary && countsKeptValues(summary) && member.scope.metric.name,
  ]);
  const unions = groupBy(pooled, ({ names }) => names).map(([{ names }]) =>
    countDistinct(named(names), eitherName(names, side)),
  );
  return [...parts.map(aggregate), ...unions];
}

/** What a metric reads, once formulas are opened. */
function operandsOf(project: Project, metric: Metric): Operand[] {
  if (metric.kind === "base") {
    return [{ kind: "metric", name: metric.name }];
  }
  return operandsIn(metric.formula).flatMap((operand) =>
    operand.kind === "metric" ? operandsOf(project, known(project.metrics, operand.name)) : operand,
  );
}

function figureName(metric: Metric, side: Side | ".change"): string {
  return identifier(`${metric.name}${side}`);
}

function eitherName(names: readonly string[], side: Side): string {
  return identifier(`either(${names.join(", ")})${side}`);
}

function keyValue(name: string): string {
  if (!isGrain(name)) {
    return identifier(name);
  }
  return name === "hour" ? PERIOD : `cast(${truncated(name, PERIOD)} as date)`;
}

function outputsOf(context: Context, question: Question, metric: Metric): string[] {
  const [current, earlier] = [
    figureOf(context, question, metric, ""),
    figureOf(context, question, metric, ".prev"),
  ];
  const own = `${current} as ${figureName(metric, "")}`;
  if (!question.compare) {
    return [own];
  }
  const gain = `${current} - ${earlier}`;
  const change = isRate(metric) ? gain : context.functions.ratio(gain, `abs(${earlier})`);
  return [
    own,
    `${earlier} as ${figureName(metric, ".prev")}`,
    `${change} as ${figureName(metric, ".change")}`,
  ];
}

function isRate({ unit }: Metric): boolean {
  return unit === "rate";
}

function figureOf(context: Context, question: Question, metric: Metric, side: Side): string {
  const { metrics } = context.project;

  function evaluate(formula: Formula): string {
    switch (formula.kind) {
      case "number":
        return formula.digits;
      case "metric":
        return figureOf(context, question, known(metrics, formula.name), side);
      case "either":
        return whereKnown(`coalesce(figures.${eitherName(formula.names, side)}, 0)`, formula.names);
      case "operation":
        return operate(formula);
    }
  }

  function operate({ operator, left, right }: Extract<Formula, { kind: "operation" }>): string {
    if (operator === "/") {
      return context.functions.ratio(evaluate(left), evaluate(right));
    }
    const operand = operator === "*" ? evaluate : term;
    return `(${operand(left)} ${operator} ${operand(right)})`;
  }

  /** A mean without rows is zero in a sum. What a division by zero gave stays NULL. */
  function term(formula: Formula): string {
    const part = formula.kind === "metric" ? known(metrics, formula.name) : undefined;
    return part?.kind === "base" && !startsAtZero(part)
      ? `coalesce(${evaluate(formula)}, 0)`
      : evaluate(formula);
  }

  /** A period after the clock's day has no balance yet. */
  function whereKnown(value: string, names: readonly string[]): string {
    const hasBalance = question.bases.some(
      ({ name, timing }) => names.includes(name) && timing.kind === "balance",
    );
    const end = timestampLiteral(balanceEnd(question, context.asOf));
    return hasBalance && question.grain ? `case when ${PERIOD} < ${end} then ${value} end` : value;
  }

  if (metric.kind === "formula") {
    return evaluate(metric.formula);
  }
  const figure = `figures.${figureName(metric, side)}`;
  return whereKnown(startsAtZero(metric) ? `coalesce(${figure}, 0)` : figure, [metric.name]);
}
