// How the outcome of `diff` is told.
import type { Affected } from "../app/diff/affected.js";
import type { Diff } from "../app/diff/diff.js";
import type { MetricDiff } from "../app/diff/metrics.js";
import type { TableDiff } from "../app/diff/tables.js";
import type { Value } from "../engine/engine.js";
import { columnOf } from "../sql/types.js";
import { groupBy } from "../support/collections.js";
import { printable } from "../support/printable.js";
import { counted } from "../support/words.js";
import { indent, paint, print, tabulate, tellFindings } from "./terminal.js";

const DIGITS_OF_A_RATE = 7;

export async function printDiff({ rebuilt, tables, metrics, affected }: Diff): Promise<void> {
  for (const table of tables) {
    print(`${await describeTable(table)}\n`);
  }
  if (metrics.length > 0) {
    print(`${await describeMetrics(metrics)}\n`);
  }
  if (affected.assets.length > 0) {
    print(`${describeAffected(affected)}\n`);
  }
  await tellFindings("warning", affected.doubts);
  if (tables.length + metrics.length > 0) {
    const extent = `${counted(tables.length, "table")} and ${counted(metrics.length, "metric")}`;
    print(`${extent} would change. Nothing was published.`);
  } else if (affected.assets.length > 0) {
    print("No row or total would change. Nothing was published.");
  } else if (rebuilt > 0) {
    print(`The edits reach ${counted(rebuilt, "table")}, and change no row or metric.`);
  } else {
    print("No edit since the last run changes anything.");
  }
}

async function describeTable(diff: TableDiff): Promise<string> {
  const { table, kind, columnsLeft, columnsCame, sample } = diff;
  const columns = [
    ...columnsLeft.map((column) => `- column ${printable(column)}`),
    ...columnsCame.map((column) => `+ column ${printable(column)}`),
  ];
  const details = [
    ...(kind === "changed" ? columns : []),
    ...(sample.rows.length > 0 ? [await tabulate(sample)] : []),
  ];
  const heading = `${paint("bold", table, process.stdout)} ${summaryOf(diff)}`;
  return [heading, ...details.map(indent)].join("\n");
}

function summaryOf({ kind, left, came }: TableDiff): string {
  switch (kind) {
    case "new":
      return `is new, with ${counted(came, "row")}`;
    case "removed":
      return `would be dropped, with ${counted(left, "row")}`;
    case "changed":
      return left + came === 0
        ? "would have other columns"
        : `would lose ${counted(left, "row")} and gain ${came.toLocaleString("en-US")}`;
  }
}

function describeMetrics(metrics: readonly MetricDiff[]): Promise<string> {
  const columns = [
    ...["metric", "before", "after"].map((name) => columnOf(name, { kind: "text" })),
    columnOf("days changed", { kind: "integer" }),
  ];
  const rows = metrics.map(({ metric, before, after, days }) => ({
    metric,
    before: shown(before),
    after: shown(after),
    "days changed": days,
  }));
  return tabulate({ columns, rows });
}

function describeAffected({ assets, owners }: Affected): string {
  const lists = groupBy(assets, ({ kind }) => kind).map((alike) => {
    const kinds = `${alike[0].kind}s`;
    return { kinds, names: alike.map(({ name }) => name.replace(new RegExp(`^${kinds}\\.`), "")) };
  });
  const lines = [...lists, { kinds: "owners", names: owners }]
    .filter(({ names }) => names.length > 0)
    .map(({ kinds, names }) => indent(`${kinds.padEnd(9)}${printable(names.join(", "))}`));
  return [paint("bold", "This affects", process.stdout), ...lines].join("\n");
}

function shown(value: Value): string | null {
  if (typeof value === "number" && !Number.isInteger(value)) {
    return value.toPrecision(DIGITS_OF_A_RATE);
  }
  return value?.toString() ?? null;
}
