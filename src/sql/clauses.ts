// Small pieces of SQL that many statements share.
import { identifier, type Literal, literal } from "./quote.js";
import { indented } from "./tokens.js";
import type { Column } from "./types.js";

/** In brackets, on lines of its own, so that a comment at its end cannot swallow what follows. */
export function bracketed(sql: string): string {
  return sql.includes("\n") || sql.includes("--") ? `(\n${sql}\n)` : `(${sql})`;
}

export function allOf(conditions: readonly string[]): string {
  return conditions.length === 0 ? "true" : conditions.join(" and ");
}

export function anyOf(conditions: readonly string[]): string {
  return conditions.length === 0 ? "false" : `(${conditions.join(" or ")})`;
}

export function isIn(sql: string, values: readonly Literal[]): string {
  return values.length === 0 ? "false" : `${sql} in (${values.map(literal).join(", ")})`;
}

/** The two relations agree in these columns, NULL being a value like any other. */
export function sameIn(columns: readonly string[], left: string, right: string): string {
  const quoted = columns.map(identifier);
  return allOf(quoted.map((name) => `${left}.${name} is not distinct from ${right}.${name}`));
}

export function unionAll(selects: readonly string[]): string {
  return selects.join("\nunion all\n");
}

const MOST_ROWS_AS_VALUES = 40;
const [ROW_END, CELL_END, NO_VALUE] = ["¶", "¦", "∅"];

type Typed = Pick<Column, "name" | "type">;

/** Selects the given rows, each value cast to its column's type. There may be none. */
export function selectRows(
  columns: readonly Typed[],
  rows: readonly (readonly Literal[])[],
): string {
  function selectAs(valueAt: (at: number) => string): string {
    const list = columns.map(
      ({ name, type }, at) => `cast(${valueAt(at)} as ${type}) as ${identifier(name)}`,
    );
    return `select ${list.join(", ")}`;
  }
  if (rows.length === 0) {
    return `${selectAs(() => "null")} where false`;
  }
  // Engines plan each cell of a VALUES, which takes seconds for thousands. One text is one value.
  if (rows.length > MOST_ROWS_AS_VALUES && !rows.some((row) => row.some(hasMark))) {
    const lines = rows.map((row) => row.map((cell) => cell ?? NO_VALUE).join(CELL_END));
    const cellAt = (at: number) =>
      `nullif(split_part(line, '${CELL_END}', ${at + 1}), '${NO_VALUE}')`;
    return `${selectAs(cellAt)} from unnest(split(${literal(lines.join(ROW_END))}, '${ROW_END}')) as given (line)`;
  }
  const tuples = rows.map((row) => `(${row.map(literal).join(", ")})`);
  const names = columns.map((_, at) => `v${at}`);
  return `${selectAs((at) => `v${at}`)} from (values ${tuples.join(", ")}) as given (${names.join(", ")})`;
}

function hasMark(cell: Literal): boolean {
  return (
    typeof cell === "string" && [ROW_END, CELL_END, NO_VALUE].some((mark) => cell.includes(mark))
  );
}

export function select(list: readonly string[], from: string, ...clauses: string[]): string {
  return [
    `select\n${list.map(indented).join(",\n")}`,
    `from ${from}`,
    ...clauses.filter((clause) => clause !== ""),
  ].join("\n");
}

export function nested(sql: string, alias: string): string {
  return `(\n${indented(sql)}\n) as ${alias}`;
}

export function groupedBy(keys: readonly string[]): string {
  return keys.length === 0 ? "" : `group by ${keys.join(", ")}`;
}
