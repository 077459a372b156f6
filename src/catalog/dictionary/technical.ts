// A metric's technical definition. It is read from the code, so it cannot drift from it.
import { basesOf } from "../../metrics/request.js";
import { withUpstream } from "../../project/graph.js";
import {
  type BaseMetric,
  isModel,
  type Metric,
  type Project,
  type Source,
} from "../../project/project.js";
import { known, unique } from "../../support/collections.js";
import { type Clauses, clausesOf } from "./clauses.js";

/** What one base metric does with the rows of its model. */
export interface Computation extends Clauses {
  metric: string;
  model: string;
  value: string;
  time: string | undefined;
}

/** What a table on the way does. */
export interface Step extends Clauses {
  table: string;
  reads: string[];
}

export function computationsOf(project: Project, metric: Metric): Computation[] {
  return unique(basesOf(project, metric)).map((base) => ({
    metric: base.name,
    model: base.model,
    value: aggregateOf(base),
    time: timeOf(base),
    joins: Object.entries(base.dimensions).flatMap(([alias, { column, table }]) => {
      const key = table && known(project.tables, table).key[0];
      return table ? [`left join ${table} as ${alias} on ${alias}.${key} = ${column}`] : [];
    }),
    filters: base.where ? [base.where.trim()] : [],
  }));
}

/** In the words of its file: a formula over other metrics, or an aggregate. */
export function formulaOf(metric: Metric): string {
  if (metric.kind === "formula") {
    return metric.written.trim();
  }
  return metric.where ? `${aggregateOf(metric)} where ${metric.where.trim()}` : aggregateOf(metric);
}

function aggregateOf({ aggregate, of, per, oncePer }: BaseMetric): string {
  const parts = [
    `${aggregate}(${of.map((sql) => sql.trim()).join(", ")})`,
    per && `per ${per.join(", ")}`,
    oncePer.length > 0 && `once per ${oncePer.join(", ")}`,
  ];
  return parts.filter(Boolean).join(" ");
}

function timeOf({ timing }: BaseMetric): string | undefined {
  if (timing.kind !== "balance") {
    return timing.kind === "flow" ? timing.time : undefined;
  }
  const { time, until, latestPer, isOpening } = timing;
  const parts = [
    `balance at ${isOpening ? "start" : "end"}, from ${time}`,
    until && `until ${until}`,
    latestPer && `latest per ${latestPer.join(", ")}`,
  ];
  return parts.filter(Boolean).join(" ");
}

/** The tables that its rows come through, nearest first. */
export function tablesBeneath(project: Project, metric: Metric): string[] {
  const models = basesOf(project, metric).map(({ model }) => model);
  return [...withUpstream(project, models)];
}

export function stepOf(project: Project, name: string): Step {
  const table = known(project.tables, name);
  const ofSource = (source: Source) => (table.kind === "source" ? filtersOf(source) : []);
  const { joins, filters } = isModel(table)
    ? clausesOf(table.sql)
    : { joins: [], filters: ofSource(table.source) };
  return { table: name, reads: table.reads, joins: unique(joins), filters: unique(filters) };
}

function filtersOf({ feeds, rules, deleted }: Source): string[] {
  const conditions = [...feeds.flatMap(({ where }) => where ?? []), ...Object.values(rules)];
  const kept = conditions.map((sql) => sql.trim());
  return deleted ? [...kept, `not (${deleted.trim()})`] : kept;
}
