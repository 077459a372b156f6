// A text key such as a waybill number has no order, so it could be anywhere in a table. A locator
// holds a digest of each row's key beside the row's time. Reading it is several times quicker than
// reading the keys, and tells which times of the table are worth a look.
//
// It may list rows that are gone, but lacks none: the writer extends it with each append, and drops it
// with its table. It is made when a look-up first needs it, so dropping one is always safe.

import { version } from "@duckdb/node-api";
import { identifier, identifiers, literal, tableName } from "../../sql/quote.js";
import { type Column, namesOf } from "../../sql/types.js";
import type { Staged, Writer } from "../engine.js";
import { bestFilledTime, timesAmong } from "../times-in-tables.js";
import type { Relation } from "./relations.js";
import { byNumbers } from "./row-numbers.js";

export const LOCATORS = "locator";
/** Beyond this many entries for each row of the table, it is dropped. */
const MOST_ENTRIES_PER_ROW = 3;

export interface Locator {
  /** Of its own table. It spells out the rest, so that no record can disagree with it. */
  name: string;
  table: string;
  keys: string[];
  time: string;
  /** Another version of DuckDB may compute other digests. */
  madeBy: string;
}

type Relations = ReadonlyMap<string, Relation>;

export function isLocator(name: string): boolean {
  return name.startsWith(`${LOCATORS}.`);
}

export function locatorsOf(table: string, relations: Relations): Locator[] {
  return [...relations.keys()]
    .filter(isLocator)
    .map((name): Locator => ({ name, ...JSON.parse(name.slice(LOCATORS.length + 1)) }))
    .filter((locator) => locator.table === table);
}

/** 48 bits: with 32, each day's keys would meet strangers all over a long history. */
function digestOf(keys: readonly string[]): string {
  const texts = keys.map((key) => `cast(${identifier(key)} as varchar)`);
  return `cast(hash(${texts.join(", ")}) >> 16 as bigint)`;
}

function selectEntries({ keys, time }: Pick<Locator, "keys" | "time">, rows: string): string {
  return `select ${digestOf(keys)} as digest, ${identifier(time)} as time from ${rows}`;
}

/** Under a collation, equal keys can have different digests. The wanted ones are in a staged table. */
async function mayCollate(writer: Writer, table: string): Promise<boolean> {
  const collating = await writer.query(`
    select 1 from duckdb_tables()
    where (temporary or schema_name || '.' || table_name = ${literal(table)})
      and contains(sql, ' COLLATE ')`);
  return collating.length > 0;
}

/** Undefined for a table that can have none, such as one without a time. */
export async function locatorFor(
  writer: Writer,
  relations: Relations,
  table: string,
  columns: readonly Column[],
  keyColumns: readonly Column[],
): Promise<Locator | undefined> {
  if (await mayCollate(writer, table)) {
    return undefined;
  }
  const keys = namesOf(keyColumns);
  const found = locatorsOf(table, relations).find((one) => `${one.keys}` === `${keys}`);
  if (found?.madeBy === version()) {
    return found;
  }
  await (found && writer.drop(found.name));
  const time = await bestFilledTime(writer, tableName(table), timesAmong(columns));
  if (!time) {
    return undefined;
  }
  const definition = { table, keys, time: time.name, madeBy: version() };
  // A dot would part the name.
  const name = `${LOCATORS}.${JSON.stringify(definition).replaceAll(".", String.raw`\u002e`)}`;
  await writer.create(name, selectEntries(definition, tableName(table)));
  return { name, ...definition };
}

/** Before `sql` is appended to these columns of the locator's table. */
export async function extendLocator(
  writer: Writer,
  relations: Relations,
  locator: Locator,
  columns: readonly string[],
  sql: string,
): Promise<void> {
  const needed = [...locator.keys, locator.time];
  const rowsOf = (name: string) => relations.get(name)?.rows ?? 0;
  const isLean = rowsOf(locator.name) <= MOST_ENTRIES_PER_ROW * rowsOf(locator.table);
  if (isLean && locator.madeBy === version() && needed.every((name) => columns.includes(name))) {
    const rows = `(${sql}\n) as given (${identifiers(columns)})`;
    await writer.append(locator.name, ["digest", "time"], selectEntries(locator, rows));
  } else {
    await writer.drop(locator.name);
  }
}

/** As `time`, those of the rows whose keys are the `wanted` columns of some row of `among`, if any. */
export async function stageTimes(
  writer: Writer,
  locator: Locator,
  wanted: readonly string[],
  among: string,
): Promise<Staged | undefined> {
  const entries = tableName(locator.name);
  // The digests alone are half of what there is to read.
  const found = await writer.stage(`
    select rowid as number from ${entries}
    where digest in (select ${digestOf(wanted)} from ${among})`);
  if (found.rows === 0) {
    return undefined;
  }
  const { rows } = await byNumbers(writer, entries, found);
  return writer.stage(`select distinct time from (${rows})`);
}
