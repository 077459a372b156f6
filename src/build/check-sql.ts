// Every kind of check but a forecast comes down to a select of the rows that fail it.
import { UNIQUE_KEY } from "../project/checks.js";
import { type Check, isModel, type Project, type Table } from "../project/project.js";
import { allOf, bracketed } from "../sql/clauses.js";
import { identifier, identifiers, tableName } from "../sql/quote.js";
import { renderSql, type TableResolver } from "../sql/render.js";
import type { Context } from "../warehouse/context.js";

type References = NonNullable<Check["references"]>;
type Total = NonNullable<Check["total"]>;

/** A model's key is a check that it need not write. A source's holds by construction. */
export function checksOf(table: Table): Check[] {
  if (table.key.length === 0 || !isModel(table) || table.trust_key) {
    return table.checks;
  }
  const list = identifiers(table.key);
  const unique: Check = {
    name: UNIQUE_KEY,
    description: `No two rows may have the same ${table.key.join(", ")}.`,
    severity: "block",
    query: `
      select ${list}, count(*) as _rows
      from ${table.name}
      group by ${list}
      having count(*) > 1`,
    reads: [],
    at: () => table.at("key"),
  };
  return [unique, ...table.checks];
}

export function checkSql(
  context: Context,
  table: Table,
  check: Check,
  resolve?: TableResolver,
): string {
  return renderSql(selectFailing(context.project, table, check), context, resolve);
}

/** In the project's SQL, still to be rendered. */
function selectFailing(project: Project, table: Table, check: Check): string {
  const own = tableName(table.name);
  const { expect, references, total, freshness } = check;
  if (expect !== undefined) {
    return `select * from ${own} where not ${bracketed(expect)}`;
  }
  if (references) {
    const key = referredKey(project, references);
    const columns = references.columns.map((name) => `own.${identifier(name)}`);
    const keys = key.map((name, at) => `${identifier(name)} as _key_${at}`);
    const matches = columns.map((column, at) => `${column} = other._key_${at}`);
    // DuckDB takes twenty times as long for a "not exists".
    return `
      select own.* from ${own} as own
      left join (select distinct ${keys.join(", ")} from ${tableName(references.table)}) as other
        on ${allOf(matches)}
      where ${allOf(columns.map((column) => `${column} is not null`))} and other._key_0 is null`;
  }
  if (total) {
    const [ownTotal, expected] = sidesOf(table, total);
    const compared = selectComparison(ownTotal, expected, total.tolerance);
    return `select total, expected, difference from (${compared}) as compared where _disagrees`;
  }
  if (freshness) {
    return `
      select newest, as_of() as clock
      from (select max(${bracketed(freshness.column)}) as newest from ${own}) as latest
      where newest is null or seconds_between(newest, as_of()) > ${freshness.within}`;
  }
  return check.query ?? "";
}

/** The two selects that must agree. */
export function sidesOf(table: Table, { of, equals }: Total): [string, string] {
  return [`select ${of}\nfrom ${tableName(table.name)}`, equals];
}

export function selectComparison(total: string, expected: string, tolerance: number): string {
  return `
    select total, expected, total - expected as difference,
      abs(total - expected) > ${tolerance} as _disagrees
    from (
      select coalesce(${bracketed(total)}, 0) as total, coalesce(${bracketed(expected)}, 0) as expected
    ) as totals`;
}

export function referredKey(project: Project, { key, table }: References): string[] {
  return key ?? project.tables.get(table)?.key ?? [];
}
