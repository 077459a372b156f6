// DuckDB numbers the rows of a table, as `rowid`. Given some numbers, it decodes little but their rows.
import { unionAll } from "../../sql/clauses.js";
import type { Column } from "../../sql/types.js";
import type { Staged } from "../engine.js";

/** Rows that are not yet committed are numbered from nearly 2^55 on. */
const ABOVE_ALL_COMMITTED = 2n ** 54n;

/** A column of that name hides them. */
export function hasRowNumbers(columns: readonly Column[]): boolean {
  return !columns.some(({ name }) => name.toLowerCase() === "rowid");
}

/** `numbers` has them as `number`. */
export function isNumbered(numbers: Staged, condition = "true"): string {
  return numbers.rows === 0
    ? "false"
    : `rowid in (select number from ${numbers.table} where ${condition})`;
}

/** In two parts, since the engine's filter for a range as wide as both would let every row pass. */
export function selectNumbered(table: string, numbers: Staged): string {
  const parts = [`number < ${ABOVE_ALL_COMMITTED}`, `number >= ${ABOVE_ALL_COMMITTED}`];
  return unionAll(parts.map((part) => `select * from ${table} where ${isNumbered(numbers, part)}`));
}
