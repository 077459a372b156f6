// Finds the files that hold the rows of some keys or slices, so that only those are read whole.

import { allOf, anyOf, isIn } from "../../sql/clauses.js";
import { dateLiteral, identifier, type Literal, literal } from "../../sql/quote.js";
import type { Column } from "../../sql/types.js";
import type { Lookup, Reader } from "../engine.js";
import { partsOfLookup, type Tie } from "../times-in-tables.js";

const MOST_FILES_NAMED = 1000;
const MOST_DAYS_NAMED = 200;

/** Trino fetches neighbouring columns together, so the files are found by the lookups' alone. */
export async function focusOnFiles(
  reader: Reader,
  table: string,
  lookups: readonly Lookup[],
): Promise<string> {
  const columns = await reader.describe(`select * from ${table}`);
  const selects: string[] = [];
  for (const lookup of lookups) {
    const isWanted = reader.dialect.isAmong(lookup.values, lookup.columns, lookup.among);
    // Iceberg skips files by a condition on one column, but not by an "or" of several columns.
    for (const bound of await boundsOf(reader, columns, lookup)) {
      selects.push(`select "$path" as path from ${table} where ${bound} and ${isWanted}`);
    }
  }
  const files = await reader.query<{ path: string }>(
    `select distinct path from (${selects.join(" union all ")}) limit ${MOST_FILES_NAMED + 1}`,
  );
  const paths = files.map(({ path }) => path);
  return paths.length > MOST_FILES_NAMED ? "true" : isIn('"$path"', paths);
}

/** Conditions that a file's own lowest and highest values can answer. Each wanted row meets one. */
async function boundsOf(reader: Reader, columns: readonly Column[], lookup: Lookup) {
  const pairs = partsOfLookup(lookup, columns);
  const timed = pairs.find(({ tie }) => tie);
  if (timed?.tie) {
    return boundsByDay(reader, timed.tie, identifier(timed.wanted), lookup.among);
  }
  const ranged = pairs.find(({ plain }) => plain?.kind === "text" || plain?.kind === "integer");
  return ranged?.plain
    ? [await boundByRange(reader, ranged.plain, identifier(ranged.wanted), lookup.among)]
    : ["true"];
}

/** Not one range, since a single late row would make it span the history. */
async function boundsByDay(reader: Reader, tie: Tie, wanted: string, among: string) {
  const rows = await reader.query<{ day: string | null }>(
    `select distinct cast(${wanted} as date) as day from ${among} as _among limit ${MOST_DAYS_NAMED + 1}`,
  );
  if (rows.length > MOST_DAYS_NAMED) {
    return ["true"];
  }
  const days = rows.flatMap(({ day }) => (day === null ? [] : [dateLiteral(day)]));
  return tie.columns.map((column, at) => {
    const spans = days.map(
      (day) => `${column} >= ${day} and ${column} < ${day} + interval '${tie.days}' day`,
    );
    const takesNull = at === 0 && days.length < rows.length;
    return anyOf([...spans, ...(takesNull ? [`${column} is null`] : [])]);
  });
}

/** Pays where keys are given out in order. */
async function boundByRange(reader: Reader, column: Column, wanted: string, among: string) {
  const [range] = await reader.query<{ low: Literal; high: Literal; nulls: number }>(`
    select min(${wanted}) as low, max(${wanted}) as high, count(*) - count(${wanted}) as nulls
    from ${among} as _among`);
  const name = identifier(column.name);
  const typed = (value: Literal = null) => `cast(${literal(value)} as ${column.type})`;
  const within = allOf([`${name} >= ${typed(range?.low)}`, `${name} <= ${typed(range?.high)}`]);
  return anyOf([within, ...(range?.nulls ? [`${name} is null`] : [])]);
}
