// Compares each metric as it was last run with what the edited files make of it.

import { type Aside, resolverOf } from "../../build/aside.js";
import { EngineError, type Reader, type Row, type Value } from "../../engine/engine.js";
import { compileMetrics } from "../../metrics/compile.js";
import { basesOf, toQuestion } from "../../metrics/request.js";
import type { Ground } from "../../metrics/scope.js";
import type { Metric } from "../../project/project.js";
import type { Literal } from "../../sql/quote.js";
import { renderSql } from "../../sql/render.js";
import { namesOf } from "../../sql/types.js";
import { unique } from "../../support/collections.js";
import { TallyhouseError } from "../../support/problem.js";
import type { Context } from "../../warehouse/context.js";
import { readFact } from "../../warehouse/state.js";

export interface MetricDiff {
  metric: string;
  /** Over all time. NULL where the metric does not exist. */
  before: Value;
  after: Value;
  /** How many days have another figure. An edit can move amounts and leave the total alone. */
  days: number;
}

export interface Edits {
  aside: Aside;
  selected: ReadonlySet<string>;
  /** The edited tables and those below them. */
  reached: ReadonlySet<string>;
}

export async function diffMetrics(
  reader: Reader,
  context: Context,
  earlier: Context,
  { aside, selected, reached }: Edits,
): Promise<MetricDiff[]> {
  const { project } = context;
  const before: Ground = { reader, context: earlier, columns: new Map() };
  const redefined: Ground = { reader, context, columns: new Map() };
  const after: Ground = { ...redefined, columns: new Map(), resolve: resolverOf(context, aside) };

  async function mayDiffer(name: string): Promise<boolean> {
    const metric = project.metrics.get(name);
    const bases = metric ? basesOf(project, metric) : [];
    if (!bases.every(({ model }) => selected.has(model))) {
      return false;
    }
    const joined = bases.flatMap(({ dimensions }) => Object.values(dimensions));
    const tables = [
      ...bases.map(({ model }) => model),
      ...joined.flatMap((one) => one.table ?? []),
    ];
    if (tables.some((table) => reached.has(table))) {
      return true;
    }
    const sqlIn = async (ground: Ground) =>
      (await sqlOf(ground, name, ["day"])) ?? (await sqlOf(ground, name, []));
    return (await sqlIn(before)) !== (await sqlIn(redefined));
  }

  const diffs: MetricDiff[] = [];
  for (const name of unique([...project.metrics.keys(), ...earlier.project.metrics.keys()])) {
    if (await mayDiffer(name)) {
      diffs.push(await diffMetric(name, before, after));
    }
  }
  return diffs.filter((one) => one.days > 0 || !areAlike(one.before, one.after));
}

/** Those with a dimension that is gone, or has other SQL or settings, which no total shows. */
export function regroupedMetrics(context: Context, earlier: Context): string[] {
  const regrouped = [...earlier.project.metrics.values()].filter((before) => {
    const after = context.project.metrics.get(before.name);
    if (before.kind !== "base" || after?.kind !== "base") {
      return false;
    }
    return Object.entries(before.dimensions).some(([name, { column, table }]) => {
      const edited = after.dimensions[name];
      if (!edited || edited.table !== table) {
        return true;
      }
      return renderSql(edited.column, context) !== renderSql(column, earlier);
    });
  });
  return namesOf(regrouped);
}

async function diffMetric(name: string, before: Ground, after: Ground): Promise<MetricDiff> {
  async function totalIn(ground: Ground): Promise<Value> {
    const [row] = await rowsOf(ground, name, []);
    return row?.[name] ?? null;
  }
  async function daysIn(ground: Ground): Promise<Map<unknown, Value | undefined>> {
    const rows = await rowsOf(ground, name, ["day"]);
    return new Map(rows.map((row) => [row.day, row[name]]));
  }
  const [were, are] = [await daysIn(before), await daysIn(after)];
  const days = unique([...were.keys(), ...are.keys()]).filter(
    (day) => !areAlike(were.get(day) ?? null, are.get(day) ?? null),
  );
  return {
    metric: name,
    before: await totalIn(before),
    after: await totalIn(after),
    days: days.length,
  };
}

/** With the metrics and settings as they were then. */
export async function contextOfLastRun(reader: Reader, context: Context): Promise<Context> {
  const stored = JSON.parse((await readFact(reader, "metrics")) ?? "{}") as {
    metrics?: [string, Metric][];
    settings?: [string, Literal][];
  };
  const at = () => ({ file: "the last run" });
  const metrics = new Map(stored.metrics?.map(([name, metric]) => [name, { ...metric, at }]));
  const settings = new Map(stored.settings);
  return { ...context, settings, project: { ...context.project, metrics, settings } };
}

/** Undefined where the metric, a table that it needs, or that grain of it does not exist. */
async function sqlOf(ground: Ground, name: string, by: string[]): Promise<string | undefined> {
  try {
    const question = toQuestion(ground.context.project, { metrics: [name], by });
    const sql = await compileMetrics(ground, question);
    await ground.reader.describe(sql);
    return sql;
  } catch (error) {
    const isUnbound = error instanceof EngineError && error.fault === "statement";
    if (isUnbound || error instanceof TallyhouseError) {
      return undefined;
    }
    throw error;
  }
}

async function rowsOf(ground: Ground, name: string, by: string[]): Promise<Row[]> {
  const sql = await sqlOf(ground, name, by);
  return sql === undefined ? [] : ground.reader.query(sql);
}

/** Overlooks a decimal's scale, and the last digits of doubles, which depend on summing order. */
function areAlike(one: Value, other: Value): boolean {
  if (typeof one === "number" && typeof other === "number" && !Number.isInteger(one)) {
    return Math.abs(one - other) <= 1e-9 * Math.abs(one);
  }
  const withoutZeros = (value: Value) => String(value).replace(/(?:\.0+|(\.\d*?)0+)$/, "$1");
  return withoutZeros(one) === withoutZeros(other);
}
