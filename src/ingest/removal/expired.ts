// Expires a source's rows key by key: all rows of a key leave when the one that won it is old.
import type { Writer } from "../../engine/engine.js";
import type { Source } from "../../project/project.js";
import { isIn } from "../../sql/clauses.js";
import { identifier, identifiers, literal, tableName } from "../../sql/quote.js";
import { BATCHES, type Batch, idsOf, REJECTS } from "../../warehouse/batches.js";
import { isAmong } from "../../warehouse/changes.js";
import type { Context } from "../../warehouse/context.js";
import { readRecords } from "../../warehouse/records.js";
import { type Horizon, isPast } from "../../warehouse/removals.js";
import { feedOf } from "../feeds/feed-of.js";
import { hasFate, keyOf, odsTable, ROW_ID, refinedTable, rejectedRows } from "../tables.js";
import { pinSpared } from "./pins.js";
import { removeRows } from "./remove-rows.js";
import { isUndatedDeletion } from "./too-late.js";

const IS_UNUSED = hasFate("rejected", "filtered");

/** The relation of the kept or deleting rows that take their keys with them by their own date. */
export function oldWinners(source: Source, cutoff: Horizon): string {
  return `(
    select * from ${tableName(refinedTable(source.name))}
    where ${hasFate("kept", "deleted")} and ${isPast(cutoff)} and not ${isUndatedDeletion(cutoff.by)}
  )`;
}

/**
 * Rows without a date to go by leave when their batch is old. `horizon` is the source's from now on.
 * Gives the number of received rows that have left.
 */
export async function expireSource(
  writer: Writer,
  context: Context,
  source: Source,
  cutoff: Horizon,
  horizon: Horizon | undefined,
): Promise<number> {
  const batches = await readRecords(writer, BATCHES, `source = ${literal(source.name)}`);
  const old = batches.filter((batch) => (batch.grownAt ?? batch.landedAt) < cutoff.before);
  const admitted = old.filter(({ standing }) => standing === "admitted");
  const withdrawn = old.filter(({ standing }) => standing === "withdrawn");
  const name = refinedTable(source.name);
  const refined = tableName(name);
  const key = keyOf(source);

  const isUndated = `(${identifier(cutoff.by)} is null or ${isUndatedDeletion(cutoff.by)})`;
  const keys = await writer.stage(`
    select ${identifiers(key)} from ${oldWinners(source, cutoff)} as winners
    union all
    select ${identifiers(key)} from ${refined}
    where ${hasFate("deleted")} and ${isUndated} and ${isIn("_batch", idsOf(admitted))}`);
  const hasOldKey = isAmong(writer.dialect, key, keys.table);
  const cleared = await withoutVouching(writer, source, admitted, hasOldKey);
  const rows = await writer.stage(`
    select _batch, _part, _line from ${refined}
    where (not ${IS_UNUSED} and ${hasOldKey}) or (${IS_UNUSED} and ${isIn("_batch", cleared)})
    union
    select _batch, _part, _line from ${tableName(odsTable(source.name))}
    where ${isIn("_batch", idsOf(withdrawn))}`);
  if (rows.rows === 0) {
    return 0;
  }

  await removeRows(writer, context, { source, batches, rows, refined, as: "expired" });
  await writer.remove(name, isAmong(writer.dialect, ROW_ID, rows.table));
  await writer.remove(REJECTS.name, isIn("batch", cleared));
  if (source.history) {
    await writer.remove(`dwd.${source.name}_history`, hasOldKey);
  }
  if (source.rejected) {
    await writer.create(`dwd.${source.name}_rejected`, rejectedRows(source, refined));
  }
  if (horizon) {
    await pinSpared(
      writer,
      `(select * from ${refined} where not ${IS_UNUSED} and ${isPast(horizon)})`,
    );
  }
  return rows.rows;
}

/** A snapshot's rejected row says that its key is not absent, so it stays as long as the key does. */
async function withoutVouching(
  writer: Writer,
  source: Source,
  batches: readonly Batch[],
  hasOldKey: string,
): Promise<number[]> {
  const snapshots = batches.filter((batch) => feedOf(source, batch)?.mode === "snapshot");
  if (snapshots.length === 0 || source.key.length === 0) {
    return idsOf(batches);
  }
  const refined = tableName(refinedTable(source.name));
  const staying = `(select * from ${refined} where not ${IS_UNUSED} and not ${hasOldKey})`;
  const vouching = await writer.query<{ id: number }>(`
    select distinct _batch as id from ${refined}
    where ${hasFate("rejected")} and ${isIn("_batch", idsOf(snapshots))}
      and ${isAmong(writer.dialect, source.key, staying)}`);
  return idsOf(batches).filter((id) => !idsOf(vouching).includes(id));
}
