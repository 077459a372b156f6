// What became of a row can rest on other rows. Where those are removed, the outcome is pinned.
import type { Writer } from "../../engine/engine.js";
import type { Source } from "../../project/project.js";
import { isIn } from "../../sql/clauses.js";
import { type Batch, idsOf } from "../../warehouse/batches.js";
import { isAmong } from "../../warehouse/changes.js";
import { PINS } from "../../warehouse/removals.js";
import { feedOf } from "../feeds/feed-of.js";
import type { Endings } from "../refine/snapshots.js";
import { ROW_ID } from "../tables.js";

function pinsWhere(condition: string): string {
  return `(
    select part as _part, line as _line, ended_by as _ended_by from ${PINS.name} where ${condition}
  )`;
}

/** The rows that came before their day expired, and stay because their key has moved to a later one. */
export const SPARED = pinsWhere("ended_by is null");

export async function pinSpared(writer: Writer, rows: string): Promise<void> {
  await pin(
    writer,
    `select _part, _line, cast(null as bigint) as _ended_by from ${rows} as spared`,
  );
}

/** Such a snapshot covers only the values that its rows have, so with fewer rows it covers less. */
function scopedAmong(source: Source, batches: readonly Batch[]): number[] {
  return idsOf(batches.filter((batch) => feedOf(source, batch)?.scope.length));
}

/** Pins the rows among `refined` that were ended by batches which are about to lose rows. */
export async function pinEndings(
  writer: Writer,
  source: Source,
  losing: readonly Batch[],
  refined: string,
): Promise<void> {
  const scoped = scopedAmong(source, losing);
  if (scoped.length > 0) {
    const isEnded = isIn("_ended_by", scoped);
    await pin(writer, `select _part, _line, _ended_by from ${refined} as ended where ${isEnded}`);
  }
}

async function pin(writer: Writer, sql: string): Promise<void> {
  const isPinned = isAmong(writer.dialect, [...ROW_ID, "_ended_by"], pinsWhere("true"));
  const fresh = await writer.stage(`select distinct * from (${sql}) as pins where not ${isPinned}`);
  await writer.append(PINS.name, ["part", "line", "ended_by"], `select * from ${fresh.table}`);
}

/** `counting` is all of the source's batches that count, and `read` those being read. */
export function pinnedEndings(
  source: Source,
  counting: readonly Batch[],
  read: readonly Batch[],
): Endings[] {
  const thinned = read.filter((batch) => batch.removed && counting.includes(batch));
  const scoped = scopedAmong(source, thinned);
  const rows = pinsWhere(isIn("ended_by", scoped));
  return scoped.length === 0 ? [] : [{ key: ROW_ID, scope: [], batches: idsOf(counting), rows }];
}
