// DuckDB notes the lowest and highest value of each group of rows, and skips the groups that a
// condition rules out. For a time, that works only if the table is stored roughly in its order.

import { identifier } from "../../sql/quote.js";
import type { Column } from "../../sql/types.js";
import type { Staged, Writer } from "../engine.js";
import { MANY_ROWS } from "../many-rows.js";
import { bestFilledTime, timesAmong } from "../times-in-tables.js";
import { hasRowNumbers, ROWS_PER_GROUP } from "./row-numbers.js";

/** Of the variance of all times, the share that may lie within the groups. */
const MOST_SCATTER = 0.02;

export async function clustered(writer: Writer, rows: Staged | string): Promise<string> {
  const given = typeof rows === "string" ? rows : `select * from ${rows.table}`;
  const columns = await writer.describe(given);
  const times = timesAmong(columns);
  if (times.length === 0 || !hasRowNumbers(columns)) {
    return given;
  }
  const staged = typeof rows === "string" ? await writer.stage(rows) : rows;
  const all = `select * from ${staged.table}`;
  const time = staged.rows >= MANY_ROWS && (await bestFilledTime(writer, staged.table, times));
  return time && (await isScattered(writer, staged, time))
    ? `${all} order by ${identifier(time.name)}`
    : all;
}

/** Sorting is dear, and a model that only filters and joins keeps the order of its input. */
async function isScattered(writer: Writer, { table }: Staged, time: Column): Promise<boolean> {
  const seconds = `epoch(${identifier(time.name)})`;
  const [verdict] = await writer.query<{ is_scattered: boolean | null }>(`
    select avg(spread) > ${MOST_SCATTER} * (avg(spread) + var_pop(middle)) as is_scattered
    from (
      select var_pop(${seconds}) as spread, avg(${seconds}) as middle
      from ${table}
      group by rowid // ${ROWS_PER_GROUP}
    )`);
  return verdict?.is_scattered ?? false;
}
