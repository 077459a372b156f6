// Takes rows out of `ods` for good. A batch is also judged as a whole: how it spells dates, whether
// it adds up, what its silence deletes. Those verdicts are kept first, so that a rebuild agrees.
import type { Staged, Writer } from "../../engine/engine.js";
import type { Source } from "../../project/project.js";
import { isIn } from "../../sql/clauses.js";
import { tableName } from "../../sql/quote.js";
import { BATCHES, type Batch, idsOf, type Removed } from "../../warehouse/batches.js";
import { isAmong } from "../../warehouse/changes.js";
import type { Context } from "../../warehouse/context.js";
import { putRecords } from "../../warehouse/records.js";
import { PINS } from "../../warehouse/removals.js";
import { feedOf } from "../feeds/feed-of.js";
import { objectionToSummary } from "../landing/summary.js";
import { settledSpellings } from "../refine/reading.js";
import { odsTable, ROW_ID } from "../tables.js";
import { pinEndings } from "./pins.js";

export interface Removal {
  source: Source;
  /** All of the source's. */
  batches: readonly Batch[];
  /** Has the rows' `_batch`, `_part` and `_line`. */
  rows: Staged;
  /** The relation of refined rows as they are with those. Absent if none of those is refined. */
  refined?: string | undefined;
  as: "expired" | "erased";
}

/** Gives the source's batches as they are afterwards. */
export async function removeRows(
  writer: Writer,
  context: Context,
  { source, batches, rows, refined, as }: Removal,
): Promise<Batch[]> {
  const ods = odsTable(source.name);
  const ids = idsOf(
    await writer.query<{ id: number }>(`select distinct _batch as id from ${rows.table}`),
  );
  const isLeaving = `${isIn("_batch", ids)} and ${isAmong(writer.dialect, ROW_ID, rows.table)}`;
  const counts = await writer.query<{ id: number; total: number }>(
    `select _batch as id, count(*) as total from ${tableName(ods)} where ${isLeaving} group by 1`,
  );
  const totals = new Map(counts.map(({ id, total }) => [id, total]));
  const losing = batches.filter(({ id }) => totals.has(id));
  const spellings = await settledSpellings(writer, context, source, losing);

  const thinned = new Map<number, Batch>();
  for (const batch of losing) {
    const before = batch.removed ?? (await nothingRemoved(writer, source, batch));
    thinned.set(batch.id, {
      ...batch,
      parts: batch.parts.map((part) => ({ ...part, settled: spellings.get(part.id) })),
      removed: { ...before, [as]: before[as] + (totals.get(batch.id) ?? 0) },
    });
  }
  if (refined !== undefined) {
    await pinEndings(writer, source, losing, refined);
  }
  await writer.remove(PINS.name, writer.dialect.isAmong(["part", "line"], ROW_ID, rows.table));
  await writer.remove(ods, isLeaving);
  await putRecords(writer, BATCHES, [...thinned.values()]);
  return batches.map((batch) => thinned.get(batch.id) ?? batch);
}

async function nothingRemoved(writer: Writer, source: Source, batch: Batch): Promise<Removed> {
  const feed = feedOf(source, batch);
  const objection = feed && (await objectionToSummary(writer, feed, batch));
  return { expired: 0, erased: 0, objection };
}
