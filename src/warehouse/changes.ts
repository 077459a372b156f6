// Every write to a table yields its change, and changes drive the rest of the build.
import type { Dialect, Lookup, Staged, Writer } from "../engine/engine.js";
import { allOf, sameIn } from "../sql/clauses.js";
import { identifier, identifiers, tableName } from "../sql/quote.js";
import { type Column, namesOf } from "../sql/types.js";

/**
 * The rows that left a table and those that came, or `whole` where they cannot be compared because
 * the table is new or has other columns.
 */
export type Change = Staged | "whole";

export function isEmpty(change: Change): boolean {
  return change !== "whole" && change.rows === 0;
}

/** Whether a row agrees with some row of `table` in these columns. NULL equals NULL. */
export function isAmong(dialect: Dialect, columns: readonly string[], table: string): string {
  return dialect.isAmong(columns.map(identifier), columns, table);
}

export function lookupBy(columns: readonly string[], among: string): Lookup {
  return { values: columns.map(identifier), columns, among };
}

/** Selects each row that two relations hold unequally often. `_net` is its gain in `after`. */
export function difference(columns: readonly string[], before: string, after: string): string {
  const list = identifiers(columns);
  return `
    select ${list}, cast(sum(_sign) as bigint) as _net
    from (
      select ${list}, -1 as _sign from ${before} as _before
      union all
      select ${list}, 1 as _sign from ${after} as _after
    ) as _both
    group by ${list}
    having sum(_sign) <> 0`;
}

/** The same, but overlooks the last digits of doubles, which depend on the order of summing. */
export function realDifference(columns: readonly Column[], before: string, after: string): string {
  const exact = difference(namesOf(columns), before, after);
  const doubles = columns.filter(({ kind }) => kind === "double");
  if (doubles.length === 0) {
    return exact;
  }
  const others = columns.filter(({ kind }) => kind !== "double");
  const areClose = doubles.map(({ name }) => {
    const [one, other] = [`one.${identifier(name)}`, `other.${identifier(name)}`];
    const tolerance = `1e-9 * greatest(1, least(abs(${one}), abs(${other})))`;
    return `(${one} is not distinct from ${other} or abs(${one} - ${other}) < ${tolerance})`;
  });
  return `
    with exact as (${exact})
    select * from exact as one
    where not exists (
      select 1 from exact as other
      where other._net = -one._net
        and ${sameIn(namesOf(others), "one", "other")}
        and ${allOf(areClose)}
    )`;
}

export function haveSameColumns(one: readonly Column[], other: readonly Column[]): boolean {
  const describe = (columns: readonly Column[]) => columns.map(({ name, type }) => [name, type]);
  return JSON.stringify(describe(one)) === JSON.stringify(describe(other));
}

/** Makes `sql` the table's whole content. `stored` is the columns that it has so far, if any. */
export async function replaceTable(
  writer: Writer,
  table: string,
  sql: string,
  columns: readonly Column[],
  stored: readonly Column[] | undefined,
): Promise<Change> {
  if (!stored || !haveSameColumns(stored, columns)) {
    await writer.create(table, await writer.clustered(sql));
    return "whole";
  }
  const fresh = await writer.stage(sql);
  const change = await writer.stage(difference(namesOf(columns), tableName(table), fresh.table));
  if (change.rows > 0) {
    await writer.create(table, await writer.clustered(fresh));
  }
  return change;
}

export interface Replacement {
  columns: readonly string[];
  /** The relation of the table's rows that are replaced. */
  before: string;
  after: Staged;
  /** Columns in which no row of `before` or `after` agrees with any other row of the table. */
  identity: readonly string[];
  /** A condition that holds at least for the rows of `before`, and is quick to apply. */
  within?: string | undefined;
}

/** The part of a `Replacement` that replaces the rows which agree with some row of `wanted`. */
export async function rowsAmong(
  writer: Writer,
  table: string,
  columns: readonly string[],
  wanted: string,
): Promise<Pick<Replacement, "before" | "within">> {
  const { rows, within } = await writer.find(table, [lookupBy(columns, wanted)]);
  return { before: `(${rows})`, within };
}

/** Replaces some of a table's rows, writing only where they differ. */
export async function replaceRows(
  writer: Writer,
  table: string,
  { columns, before, after, identity, within = "true" }: Replacement,
): Promise<Staged> {
  const change = await writer.stage(difference(columns, before, after.table));
  if (change.rows > 0) {
    const hasChanged = isAmong(writer.dialect, identity, change.table);
    await writer.remove(table, `${within} and ${hasChanged}`);
    await writer.append(
      table,
      columns,
      `select ${identifiers(columns)} from ${after.table} as _after where ${hasChanged}`,
    );
  }
  return change;
}
