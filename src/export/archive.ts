// A table's archive: a Parquet file for each expired day. Files and warehouse share no commit, so a
// file is written as a draft, and takes its name only once the rows' removal has been committed.

import { existsSync } from "node:fs";
import { mkdir, readdir, rename, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import type { Writer } from "../engine/engine.js";
import { parquetRows } from "../engine/parquet.js";
import { dateLiteral, identifier } from "../sql/quote.js";
import { flush } from "../support/flush.js";
import { haveSameColumns } from "../warehouse/changes.js";
import type { Removals } from "../warehouse/removals.js";

/** The file's name, and which of the table's expiries it is of. */
const DRAFT = /^(.+\.parquet)\.draft-(\d+)$/;

function namesIn(folder: string): Promise<string[]> {
  return readdir(folder).catch((error: NodeJS.ErrnoException) =>
    error.code === "ENOENT" ? [] : Promise.reject(error),
  );
}

/** `earlier` is how the table stood before these `rows` expired. */
export async function draftDays(
  writer: Writer,
  folder: string,
  { rows, by, earlier }: { rows: string; by: string; earlier: Removals["expired"] },
): Promise<void> {
  const times = (earlier?.times ?? 0) + 1;
  const dayOfRow = `cast(${identifier(by)} as date)`;
  const days = await writer.query<{ day: string }>(
    `select distinct ${dayOfRow} as day from ${rows} as expired`,
  );
  await mkdir(folder, { recursive: true });
  const files = await archivedFiles(folder);
  for (const { day } of days) {
    // A day expires a second time after an undo that puts a key back on it, or after a restore.
    const ofDay = files.filter((path) => basename(path).startsWith(day));
    const isAgain = ofDay.length > 0 || (earlier !== undefined && day < earlier.before);
    const path = isAgain ? freePath(join(folder, day), times) : join(folder, `${day}.parquet`);
    const draft = `${path}.draft-${times}`;
    const sql = `select * from ${rows} as expired where ${dayOfRow} = ${dateLiteral(day)}`;
    await writer.saveParquet(sql, draft);
    const hasNews = ofDay.length === 0 || (await leaveOutArchived(writer, draft, ofDay));
    await (hasNews ? flush(draft) : rm(draft));
  }
  await flush(folder);
}

/** An archived file may be its rows' only copy, so none is ever written over. */
function freePath(start: string, number: number): string {
  const path = `${start}_${number}.parquet`;
  return existsSync(path) ? freePath(start, number + 1) : path;
}

/** Takes from the draft the rows that these files have. Tells whether it has others. */
async function leaveOutArchived(writer: Writer, draft: string, files: readonly string[]) {
  const local = await writer.local();
  const rowsOf = (path: string) => `select * from ${parquetRows(path)}`;
  const columns = await local.describe(rowsOf(draft));
  const selects = [rowsOf(draft)];
  for (const file of files) {
    if (haveSameColumns(columns, await local.describe(rowsOf(file)))) {
      selects.push(rowsOf(file));
    }
  }
  const others = await local.stage(selects.join(" except all "));
  await local.saveParquet(`select * from ${others.table}`, draft);
  await local.discard(others);
  return others.rows > 0;
}

/** Names the drafts of the `times` expiries that have been committed, and removes the others. */
export async function settleDrafts(folder: string, times: number): Promise<void> {
  for (const draft of await namesIn(folder)) {
    const [, name, expiry] = DRAFT.exec(draft) ?? [];
    if (name !== undefined) {
      const path = join(folder, draft);
      await (Number(expiry) <= times ? rename(path, join(folder, name)) : rm(path));
    }
  }
}

export async function archivedFiles(folder: string): Promise<string[]> {
  const names = (await namesIn(folder)).filter((name) => name.endsWith(".parquet"));
  return names.sort().map((name) => join(folder, name));
}

/** Writes the file anew without the rows that meet the condition, or removes it if those are all. */
export async function removeFromFile(writer: Writer, path: string, condition: string) {
  const local = await writer.local();
  const others = `select * from ${parquetRows(path)} where not coalesce(${condition}, false)`;
  if ((await local.query(`${others} limit 1`)).length === 0) {
    return rm(path);
  }
  const draft = `${path}.partial`;
  await local.saveParquet(others, draft);
  await flush(draft);
  await rename(draft, path);
}
