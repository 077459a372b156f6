// How the outcome of a run is told.
import type { RunReport } from "../app/run-report.js";
import type { BuiltTable } from "../build/pass.js";
import type { Result, Row } from "../engine/engine.js";
import { columnOf } from "../sql/types.js";
import { groupBy } from "../support/collections.js";
import type { Problem } from "../support/problem.js";
import { counted } from "../support/words.js";
import type { Finding } from "../warehouse/state.js";
import { paint, print, tabulate, tell, tellFindings } from "./terminal.js";

export const FAILED = 1;

const MOST_ALIKE_WARNINGS = 20;

/** Rows that were made here rather than by a query, with the named fields as text columns. */
export function textResult(names: readonly string[], rows: Row[]): Result {
  return { columns: names.map((name) => columnOf(name, { kind: "text" })), rows };
}

function workOn({ tally, slices, isWhole }: BuiltTable): string {
  if (tally) {
    const { received, duplicate, rejected } = tally;
    const losses = Object.entries({ duplicate, rejected }).filter(([, count]) => count > 0);
    const parts = losses.map(([name, count]) => `${count.toLocaleString("en-US")} ${name}`);
    return [`${counted(received, "row")} read`, ...parts].join(", ");
  }
  if (!isWhole) {
    return counted(slices, "slice");
  }
  return slices > 0 ? `whole, ${counted(slices, "slice")}` : "whole";
}

export async function tellRun(report: RunReport): Promise<void> {
  await tellBuilt(report.built.filter(({ kind }) => kind !== "view"));
  for (const { target, written, deleted, seconds } of report.exported) {
    const deletions = deleted > 0 ? `, ${deleted.toLocaleString("en-US")} deleted` : "";
    tell(
      `Exported to ${target}: ${counted(written, "row")} written${deletions}; ${seconds.toFixed(1)} s.`,
    );
  }
  for (const { table, rows, before, archive } of report.expired) {
    const kept = archive === undefined ? "" : `; archived in ${archive}`;
    tell(`Expired from ${table}: ${counted(rows, "row")} before ${before}${kept}.`);
  }
  await tellFindings("warning", inBrief(report.warnings));
  if (report.warnings.some(({ sample }) => sample)) {
    tell(`"tallyhouse status" shows sample rows for the checks that warn.`);
  }
  await tellFindings("error", report.failures);
  if (report.stale.length > 0) {
    tell(`Not published, so readers see them as before: ${report.stale.join(", ")}.`);
  }
  print(summaryOf(report));
  if (!report.ok) {
    process.exitCode = FAILED;
  }
}

/** A year of daily files can each earn the same warning, which must not bury the others. */
function inBrief(warnings: readonly Finding[]): Problem[] {
  const kindOf = ({ cause }: Finding) => cause.replace(/"[^"]*"|\([^)]*\)|[\d,]+/g, "");
  return groupBy(warnings, kindOf).flatMap((alike) => {
    const shown = alike.slice(0, MOST_ALIKE_WARNINGS);
    const rest = alike.length - shown.length;
    const more = { cause: `… and ${counted(rest, "more warning")} of this kind.`, remedy: "" };
    const told = shown.map(({ place, cause, remedy }) => ({ place, cause, remedy }));
    return rest > 0 ? [...told, more] : told;
  });
}

async function tellBuilt(tables: readonly BuiltTable[]): Promise<void> {
  if (tables.length === 0) {
    return;
  }
  const columns = [
    columnOf("table", { kind: "text" }),
    columnOf("built", { kind: "text" }),
    columnOf("seconds", { kind: "decimal", precision: 9, scale: 2 }),
  ];
  const rows = tables.map((table) => ({
    table: table.name,
    built: workOn(table),
    seconds: table.seconds.toFixed(2),
  }));
  tell(`${await tabulate({ columns, rows })}\n`);
}

function summaryOf(report: RunReport): string {
  const verdict = report.ok
    ? paint("green", "Done", process.stdout)
    : paint("red", `Ended with ${counted(report.failures.length, "failure")}`, process.stdout);
  const rows = [
    `${counted(report.received, "row")} received`,
    `${report.duplicate.toLocaleString("en-US")} duplicate`,
    `${report.rejected.toLocaleString("en-US")} rejected`,
  ];
  const slices = `${counted(report.slices, "slice")} rebuilt`;
  return `${verdict}: ${rows.join(", ")}; ${slices}; ${report.seconds.toFixed(1)} s.`;
}
