// What a feed with a cursor has received of a table's row ends when that row is gone, or is another.
import type { Writer } from "../../engine/engine.js";
import type { Feed, Source } from "../../project/project.js";
import { anyOf, isIn, unionAll } from "../../sql/clauses.js";
import { identifier, identifiers } from "../../sql/quote.js";
import { idsOf } from "../../warehouse/batches.js";
import { IMAGES } from "../../warehouse/images.js";
import { ROW_ID } from "../tables.js";
import type { Endings, Walk } from "./snapshots.js";

export function endsRows(source: Source, feed: Feed): boolean {
  return feed.cursor !== undefined && (feed.hard_deletes !== "ignore" || source.key.length === 0);
}

export async function findGone(writer: Writer, walk: Walk): Promise<Endings | undefined> {
  const { source, feed, published, arriving } = walk;
  if (!endsRows(source, feed)) {
    return undefined;
  }
  const followed = await writer.stage(`
    select
      earlier.part as _part,
      earlier.line as _line,
      later.batch as later_batch,
      later.part as later_part,
      later.line as later_line,
      later.checksum is null as is_gone
    from ${IMAGES.name} as earlier
    inner join ${IMAGES.name} as later
      on later.shard = earlier.shard and later.row_key = earlier.row_key and later.batch > earlier.batch
    where ${isIn("later.batch", idsOf(arriving))} and earlier.checksum is not null`);
  if (followed.rows === 0) {
    return undefined;
  }
  const gone = `select _part, _line, later_batch from ${followed.table} where is_gone`;
  const ends = [
    ...(feed.hard_deletes === "ignore" ? [] : [gone]),
    selectChanged(walk, followed.table),
  ];
  const ended = await writer.stage(`
    select _part, _line, min(later_batch) as _ended_by
    from (${unionAll(ends)}) as ends
    group by _part, _line`);
  const batches = idsOf([...published, ...arriving]);
  return ended.rows === 0 ? undefined : { key: ROW_ID, scope: [], batches, rows: ended.table };
}

/**
 * A changed row displaces what it was by winning its key. These are the rows that it cannot displace so,
 * since there is no key, the key has changed, or the feed's `where` now leaves the row out.
 */
function selectChanged({ source, publishedRows, arrivingRows }: Walk, followed: string): string {
  if (source.key.length === 0) {
    return `select _part, _line, later_batch from ${followed} where not is_gone`;
  }
  const list = identifiers([...ROW_ID, ...source.key]);
  const sound = unionAll([
    `select ${list} from ${arrivingRows.table} where _fate is null`,
    ...(publishedRows ? [`select ${list} from ${publishedRows} as published`] : []),
  ]);
  const otherKeys = source.key.map(identifier).map((name) => `later.${name} <> earlier.${name}`);
  return `
    select followed._part, followed._line, followed.later_batch
    from ${followed} as followed
    inner join ${arrivingRows.table} as later
      on later._part = followed.later_part and later._line = followed.later_line
    inner join (${sound}) as earlier
      on earlier._part = followed._part and earlier._line = followed._line
    where later._fate = 'filtered' or (later._fate is null and ${anyOf(otherKeys)})`;
}
