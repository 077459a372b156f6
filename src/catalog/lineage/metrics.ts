import { metricsIn } from "../../project/formula.js";
import type { BaseMetric, Metric, Project } from "../../project/project.js";
import { known } from "../../support/collections.js";
import {
  type Asset,
  type Assets,
  addInput,
  addInputs,
  assetIn,
  everythingIn,
  type Inputs,
} from "./assets.js";
import { traceRowSql } from "./row-sql.js";
import { type Field, fieldsCalled, inputsOf, relationOfTable, scopeOver } from "./sql/scope.js";
import { USE } from "./uses.js";

/** A metric, and what a question can name besides it. */
export interface TracedMetric {
  asset: Asset;
  dimensions: Map<string, Inputs>;
  /** Of its model, for a list of its rows. */
  columns: Field[];
}

/** By the metrics' own names. All else that could have such a name must have been added. */
export function addMetrics(assets: Assets, project: Project): Map<string, TracedMetric> {
  const traced = new Map<string, TracedMetric>();
  for (const metric of project.metrics.values()) {
    const { name, label, owner, at } = metric;
    const asset = assetIn(assets, "metric", assets.has(name) ? `metrics.${name}` : name, {
      label,
      owner,
      at,
    });
    const own =
      metric.kind === "base"
        ? traceBase(assets, project, asset, metric)
        : traceFormula(traced, asset, metric);
    for (const inputs of own.dimensions.values()) {
      addInputs(asset.inputs, inputs, USE.dimension);
    }
    traced.set(name, own);
  }
  for (const summary of project.summaries) {
    for (const { name } of summary.metrics) {
      addInput(known(traced, name).asset.inputs, known(assets, summary.name), USE.summary);
    }
  }
  return traced;
}

function traceBase(
  assets: Assets,
  project: Project,
  asset: Asset,
  metric: BaseMetric,
): TracedMetric {
  const model = known(assets, metric.model);
  const scope = { ...scopeOver([]), ...relationOfTable(model) };
  scope.tables.set(metric.model.slice(metric.model.indexOf(".") + 1), scope.fields);
  const tables = [model];
  const traced = (sql: string) => traceRowSql(asset, sql, scope, () => everythingIn(tables));

  const declared = Object.entries(metric.dimensions);
  const dimensions = new Map<string, Inputs>();
  for (const [alias, { column, table }] of declared) {
    if (table === undefined) {
      continue;
    }
    const joined = known(assets, table);
    const fields = joinedFields(joined, known(project.tables, table).key, traced(column));
    tables.push(joined);
    scope.tables.set(alias.toLowerCase(), fields);
    for (const { name, inputs } of fields) {
      for (const spelling of [`${alias.toLowerCase()}_${name}`, name]) {
        dimensions.set(spelling, dimensions.get(spelling) ?? inputs);
      }
    }
  }
  for (const [name, { column }] of declared) {
    dimensions.set(name.toLowerCase(), traced(column));
  }

  addInputs(asset.inputs, scope.rows);
  for (const [use, expressions] of expressionsOf(metric)) {
    for (const sql of expressions) {
      addInputs(asset.inputs, traced(sql === "*" ? "count(*)" : (sql ?? "")), use);
    }
  }
  return { asset, dimensions, columns: scope.fields };
}

/** The join is made only for a question that needs it, so it goes with each of the columns. */
function joinedFields(table: Asset, [key]: readonly string[], foreignKey: Inputs): Field[] {
  const { fields, rows } = relationOfTable(table);
  addInputs(rows, foreignKey, USE.join);
  addInputs(rows, inputsOf(fieldsCalled(fields, key?.toLowerCase())), USE.join);
  for (const { inputs } of fields) {
    addInputs(inputs, rows);
  }
  return fields;
}

function expressionsOf(metric: BaseMetric): [use: number, (string | undefined)[]][] {
  const { of, where, oncePer, per = [], timing } = metric;
  const time = "time" in timing ? timing.time : undefined;
  const { until, latestPer = [] } = timing.kind === "balance" ? timing : {};
  return [
    [USE.value, of],
    [USE.filter, [where, until]],
    [USE.group, [time, ...oncePer, ...per, ...latestPer]],
  ];
}

/** It has the dimensions that all its parts have. */
function traceFormula(
  traced: ReadonlyMap<string, TracedMetric>,
  asset: Asset,
  { formula }: Extract<Metric, { kind: "formula" }>,
): TracedMetric {
  const parts = metricsIn(formula).map((name) => known(traced, name));
  const dimensions = new Map<string, Inputs>();
  for (const name of parts[0]?.dimensions.keys() ?? []) {
    const each = parts.flatMap((part) => part.dimensions.get(name) ?? []);
    if (each.length === parts.length) {
      dimensions.set(name, inputsOf(each.map((inputs) => ({ name, inputs }))));
    }
  }
  for (const part of parts) {
    addInput(asset.inputs, part.asset, USE.value);
  }
  return { asset, dimensions, columns: parts.flatMap(({ columns }) => columns) };
}
