// Finds out how a check stands. Where it can, it reads only what has changed since the last time.
import type { Result, Staged } from "../engine/engine.js";
import { UNIQUE_KEY } from "../project/checks.js";
import { storedBehind } from "../project/graph.js";
import { type Check, isModel, type Table } from "../project/project.js";
import { bracketed } from "../sql/clauses.js";
import { renderSql } from "../sql/render.js";
import { significantTokens } from "../sql/tokens.js";
import { rowsAmong } from "../warehouse/changes.js";
import type { Forecast } from "../warehouse/forecasts.js";
import type { Checked } from "../warehouse/state.js";
import { additiveOver, selectGain } from "./additive.js";
import { checkSql, selectComparison, sidesOf } from "./check-sql.js";
import { collect, keepColumns, sampleOf } from "./findings.js";
import type { Pass } from "./pass.js";

export interface Measured {
  failingRows: number;
  /** What the next measuring can start from. */
  figures: Checked["figures"];
  sample(): Promise<Result>;
  /** These two are of a check that learns. */
  forecast?: Forecast | undefined;
  failingDays?: string[];
}

/** `last` is absent unless it is of the check as it is now defined. */
export async function measure(
  pass: Pass,
  table: Table,
  check: Check,
  last: Checked | undefined,
): Promise<Measured> {
  if (check.total) {
    return measureTotals(pass, sidesOf(table, check.total), check.total.tolerance, last);
  }
  const change = last && changeSince(pass, last, table.name);
  const rebuilt = pass.rebuilt.get(table.name);
  if (change && rebuilt && check.name === UNIQUE_KEY) {
    return countFailing(pass, table, check, await rowsSharingKeys(pass, table, change, rebuilt));
  }
  return change && judgesRowsAlone(pass, table, check, last)
    ? carryFailing(pass, table, check, change, Number(last.figures[0]))
    : countFailing(pass, table, check);
}

function isAsChecked({ states, context }: Pass, last: Checked, name: string): boolean {
  const read = [name, ...storedBehind(context.project, [name])];
  return read.every((one) => states.get(one)?.version === last.versions[one]);
}

/** The table's change, if that is all that has happened to it since it was checked. */
function changeSince({ published, changes }: Pass, last: Checked, name: string) {
  const change = changes.get(name);
  const isAll = published.get(name)?.version === last.versions[name];
  return isAll && change !== "whole" ? change : undefined;
}

/** Whether the rows that stayed must fare as they did. */
function judgesRowsAlone(pass: Pass, table: Table, check: Check, last: Checked): boolean {
  const { expect, references, reads } = check;
  // A call of columns(*) would take in the change's own column.
  const isOfAllColumns = significantTokens(expect ?? "").some(({ name }) => name === "columns");
  return (
    (expect !== undefined || references !== undefined) &&
    !isOfAllColumns &&
    !storedBehind(pass.context.project, reads).includes(table.name) &&
    reads.every((name) => isAsChecked(pass, last, name))
  );
}

/** A key that holds the slice cannot be met again outside the rebuilt slices. */
async function rowsSharingKeys({ writer }: Pass, table: Table, change: Staged, rebuilt: Staged) {
  const key = table.key.map((name) => name.toLowerCase());
  const holdsSlice = isModel(table) && table.slice.every((one) => key.includes(one.toLowerCase()));
  return holdsSlice
    ? rebuilt.table
    : (await rowsAmong(writer, table.name, table.key, change.table)).before;
}

function selectFailingAmong({ context }: Pass, table: Table, check: Check, rows?: string): string {
  return checkSql(context, table, check, (name) => (name === table.name ? rows : undefined));
}

async function numberFrom({ writer }: Pass, aggregate: string, sql: string): Promise<number> {
  const [row] = await writer.query<{ total: number | null }>(
    `select cast(${aggregate} as bigint) as total from ${bracketed(sql)} as failing`,
  );
  return row?.total ?? 0;
}

async function countFailing(
  pass: Pass,
  table: Table,
  check: Check,
  rows?: string,
): Promise<Measured> {
  const sql = selectFailingAmong(pass, table, check, rows);
  const failingRows = await numberFrom(pass, "count(*)", sql);
  return { failingRows, figures: [String(failingRows)], sample: () => sampleOf(pass.writer, sql) };
}

async function carryFailing(
  pass: Pass,
  table: Table,
  check: Check,
  change: Staged,
  failingBefore: number,
): Promise<Measured> {
  const changed = selectFailingAmong(pass, table, check, change.table);
  const failingRows = failingBefore + (await numberFrom(pass, "sum(_net)", changed));
  async function sample(): Promise<Result> {
    const came = `select * from ${bracketed(changed)} as failing where _net > 0`;
    const fresh = await sampleOf(pass.writer, came);
    return fresh.rows.length > 0
      ? keepColumns(fresh, (name) => name !== "_net")
      : sampleOf(pass.writer, selectFailingAmong(pass, table, check));
  }
  return { failingRows, figures: [String(failingRows)], sample };
}

async function measureTotals(
  pass: Pass,
  sides: readonly string[],
  tolerance: number,
  last: Checked | undefined,
): Promise<Measured> {
  const [total = "", expected = ""] = sides.map((sql, at) => sideSql(pass, sql, at, last));
  const result = await collect(pass.writer.stream(selectComparison(total, expected, tolerance)));
  const [row = {}] = result.rows;
  // Adding up doubles run after run would pile up their errors.
  const figures = result.columns
    .slice(0, sides.length)
    .map(({ name, kind }) => (kind === "integer" || kind === "decimal" ? String(row[name]) : null));
  return {
    failingRows: row._disagrees ? 1 : 0,
    figures,
    sample: async () => keepColumns(result, (name) => name !== "_disagrees"),
  };
}

function sideSql(pass: Pass, sql: string, at: number, last: Checked | undefined): string {
  const table = additiveOver(sql);
  const figure = last?.figures[at];
  if (!last || !table || !figure) {
    return renderSql(sql, pass.context);
  }
  if (isAsChecked(pass, last, table)) {
    return figure;
  }
  const change = changeSince(pass, last, table);
  return change
    ? `${figure} + (${renderSql(selectGain(sql), pass.context, () => change.table)})`
    : renderSql(sql, pass.context);
}
