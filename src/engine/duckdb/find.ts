// Finds the numbers of the rows of some keys or slices, so that only those are read whole.

import { unionAll } from "../../sql/clauses.js";
import { identifier, literal, tableName } from "../../sql/quote.js";
import type { Column } from "../../sql/types.js";
import type { Found, Lookup, Writer } from "../engine.js";
import { MANY_ROWS } from "../many-rows.js";
import { partsOfLookup, type Tie } from "../times-in-tables.js";
import { selectFound } from "./dialect.js";
import { locatorFor, stageTimes } from "./locators.js";
import type { Relation } from "./relations.js";
import { byNumbers, hasRowNumbers } from "./row-numbers.js";

/** Beyond these, it is quicker to read on than to pick. */
const MOST_ROWS_NAMED = 4_000_000;
const MOST_SPANS = 8;
const MOST_DAYS_BRIDGED = 31;

interface Search {
  writer: Writer;
  relations: ReadonlyMap<string, Relation>;
  table: string;
  columns: readonly Column[];
}

export async function findRows(
  writer: Writer,
  relations: Search["relations"],
  table: string,
  lookups: readonly Lookup[],
): Promise<Found> {
  const stored = tableName(table);
  const byScan = { rows: selectFound(stored, lookups), within: "true" };
  const isLarge = (relations.get(table)?.rows ?? -1) >= MANY_ROWS;
  const columns = isLarge && (await writer.describe(`select * from ${stored}`));
  if (!columns || !hasRowNumbers(columns)) {
    return byScan;
  }
  const selects: string[] = [];
  for (const lookup of lookups) {
    for (const bound of await boundsOf({ writer, relations, table, columns }, lookup)) {
      const candidates = `(select rowid, * from ${stored} where ${bound})`;
      selects.push(`select rowid as number from (${selectFound(candidates, [lookup])})`);
    }
  }
  const found = await writer.stage(unionAll(selects));
  return found.rows > MOST_ROWS_NAMED ? byScan : byNumbers(writer, stored, found);
}

/** Conditions on a time, each of which lets the engine skip. Each wanted row meets one. */
async function boundsOf(search: Search, lookup: Lookup): Promise<string[]> {
  const { writer, relations, table, columns } = search;
  const { among } = lookup;
  const pairs = partsOfLookup(lookup, columns);
  const timed = pairs.find(({ tie }) => tie);
  if (timed?.tie) {
    return timed.plain?.kind === "timestamp"
      ? boundsByValue(writer, timed.plain.name, timed.wanted, among)
      : boundsBySpan(writer, timed.tie, timed.wanted, among);
  }
  const texts = pairs.filter(({ plain }) => plain?.type === "varchar");
  const keys = texts.flatMap(({ plain }) => plain ?? []);
  const locator = keys.length > 0 && (await locatorFor(writer, relations, table, columns, keys));
  if (!locator) {
    return ["true"];
  }
  const wanted = texts.map((pair) => pair.wanted);
  const times = await stageTimes(writer, locator, wanted, among);
  return times ? boundsByValue(writer, locator.time, "time", times.table) : ["false"];
}

async function boundsByValue(writer: Writer, column: string, wanted: string, among: string) {
  const values = `select ${identifier(wanted)} from ${among}`;
  const nulls = await writer.query(`${values} where ${identifier(wanted)} is null limit 1`);
  return [
    `${identifier(column)} in (${values})`,
    ...nulls.map(() => `${identifier(column)} is null`),
  ];
}

/** Not one span, since a single stray date would stretch it over the history. */
async function boundsBySpan(writer: Writer, tie: Tie, wanted: string, among: string) {
  const spans = await writer.query<{ first: string | null; last: string | null }>(`
    with days as (select distinct cast(${identifier(wanted)} as date) as day from ${among}),
    gaps as (select day, date_diff('day', lag(day) over (order by day), day) as gap from days),
    spans as (
      select day, count(case when gap > ${MOST_DAYS_BRIDGED} then 1 end) over (order by day) as span
      from gaps
    )
    select cast(min(day) as varchar) as first, cast(max(day) + ${tie.days} as varchar) as last
    from spans
    group by span, day is null`);
  if (spans.length === 0) {
    return ["false"];
  }
  if (spans.length > MOST_SPANS) {
    return ["true"];
  }
  return spans.flatMap(({ first, last }) =>
    first === null
      ? [`${tie.columns[0]} is null`]
      : tie.columns.map(
          (column) => `${column} between date ${literal(first)} and date ${literal(last)}`,
        ),
  );
}
