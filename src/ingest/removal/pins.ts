// What became of a row can rest on other rows. Where those are removed, the outcome is pinned.
import type { Writer } from "../../engine/engine.js";
import type { Feed, Source } from "../../project/project.js";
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

/**
 * These end fewer rows once they have lost some. A snapshot with a scope covers only the values that its
 * rows have, and a cursor's row ends what it was by its own key.
 */
function endingByRows(source: Source, batches: readonly Batch[]): number[] {
  const endsByRows = (feed: Feed | undefined) => feed?.scope.length || feed?.cursor;
  return idsOf(batches.filter((batch) => endsByRows(feedOf(source, batch))));
}

/** Pins the rows among `refined` that were ended by batches which are about to lose rows. */
export async function pinEndings(
  writer: Writer,
  source: Source,
  losing: readonly Batch[],
  refined: string,
): Promise<void> {
  const ending = endingByRows(source, losing);
  if (ending.length > 0) {
    const isEnded = isIn("_ended_by", ending);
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
  const ending = endingByRows(source, thinned);
  const rows = pinsWhere(isIn("ended_by", ending));
  return ending.length === 0 ? [] : [{ key: ROW_ID, scope: [], batches: idsOf(counting), rows }];
}
