// DuckDB numbers the rows of a table, as `rowid`. Given some numbers, it decodes little but their rows.
import { anyOf, unionAll } from "../../sql/clauses.js";
import type { Column } from "../../sql/types.js";
import type { Found, Reader, Staged } from "../engine.js";

/** The engine stores rows, and skips them, in groups of this many. */
export const ROWS_PER_GROUP = 122_880;
/** Rows that are not yet committed are numbered from nearly 2^55 on. */
const ABOVE_ALL_COMMITTED = 2n ** 54n;
const MOST_CUTS = 16;

/** A column of that name hides them. */
export function hasRowNumbers(columns: readonly Column[]): boolean {
  return !columns.some(({ name }) => name.toLowerCase() === "rowid");
}

/** The rows of a table, given by its quoted name, whose numbers are staged as `number`. */
export async function byNumbers(reader: Reader, table: string, numbers: Staged): Promise<Found> {
  const isInRanges = anyOf(await rangesOf(reader, numbers));
  const isAmong = (part: string) =>
    `${isInRanges} and rowid in (select number from ${numbers.table} where ${part})`;
  // In two parts, since the engine's filter for a range as wide as both would let every row pass.
  const parts = [`number < ${ABOVE_ALL_COMMITTED}`, `number >= ${ABOVE_ALL_COMMITTED}`];
  return {
    rows: unionAll(parts.map((part) => `select * from ${table} where ${isAmong(part)}`)),
    within: isAmong("true"),
  };
}

/**
 * The engine would read every group between the lowest number and the highest. But a build that has
 * spilled to disk leaves a week's rows in several stretches, so the widest gaps are cut out.
 */
async function rangesOf(reader: Reader, numbers: Staged): Promise<string[]> {
  const ranges = await reader.query<{ low: number | string; high: number | string }>(`
    with groups as (
      select min(number) as low, max(number) as high
      from ${numbers.table}
      group by number // ${ROWS_PER_GROUP}
    ),
    gaps as (select *, low - lag(high) over (order by low) as gap from groups),
    ranked as (select *, row_number() over (order by gap desc nulls last) as place from gaps),
    stretches as (
      select *, count(*) filter (gap > ${ROWS_PER_GROUP} and place <= ${MOST_CUTS})
        over (order by low) as stretch
      from ranked
    )
    select min(low) as low, max(high) as high from stretches group by stretch`);
  return ranges.map(({ low, high }) => `rowid between ${low} and ${high}`);
}
