// A table's archive: a Parquet file for each expired day. Files and warehouse share no commit, so a
// file is written as a draft, and takes its name only once the rows' removal has been committed.
import { mkdir, readdir, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Reader, Writer } from "../engine/engine.js";
import { parquetRows } from "../engine/parquet.js";
import { dateLiteral, identifier } from "../sql/quote.js";
import { flush } from "../support/flush.js";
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
  reader: Reader,
  folder: string,
  { rows, by, earlier }: { rows: string; by: string; earlier: Removals["expired"] },
): Promise<void> {
  const times = (earlier?.times ?? 0) + 1;
  const dayOfRow = `cast(${identifier(by)} as date)`;
  const days = await reader.query<{ day: string }>(
    `select distinct ${dayOfRow} as day from ${rows} as expired`,
  );
  await mkdir(folder, { recursive: true });
  for (const { day } of days) {
    // An undo can put a key back on a day that has its file already.
    const name = earlier && day < earlier.before ? `${day}_${times}` : day;
    const draft = join(folder, `${name}.parquet.draft-${times}`);
    const sql = `select * from ${rows} as expired where ${dayOfRow} = ${dateLiteral(day)}`;
    await reader.saveParquet(sql, draft);
    await flush(draft);
  }
  await flush(folder);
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
