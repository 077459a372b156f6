import { usualSpelling } from "../engine/values.js";
import { anyOf, bracketed, isIn } from "../sql/clauses.js";
import { literal } from "../sql/quote.js";
import type { Column, ValueType } from "../sql/types.js";
import { usageError } from "../support/problem.js";
import type { Question } from "./request.js";
import { dimensionSql, type Ground, type Scope } from "./scope.js";
import type { FilterValue } from "./typed.js";

/** Conditions in engine SQL. A value is read by its dimension's type, so 1.5 never matches a 2. */
export async function filterConditions(
  ground: Ground,
  scope: Scope,
  { filters }: Question,
): Promise<string[]> {
  const conditions: string[] = [];
  for (const [name, values] of filters) {
    const sql = bracketed(dimensionSql(scope, name));
    const [column] = await ground.reader.describe(`select ${sql} as value from ${scope.from(sql)}`);
    const given = values.filter((value) => value !== null);
    const tests = [
      ...(given.length > 0 && column ? [await matching(ground, name, sql, column, given)] : []),
      ...(given.length < values.length ? [`${sql} is null`] : []),
    ];
    conditions.push(anyOf(tests));
  }
  return conditions;
}

async function matching(
  { reader, context }: Ground,
  name: string,
  sql: string,
  column: Column,
  values: readonly FilterValue[],
): Promise<string> {
  const texts = values.map(String);
  const type = valueTypeOf(column);
  if (type.kind === "text") {
    return isIn(column.kind === "text" ? sql : `cast(${sql} as varchar)`, texts);
  }
  const reading = context.dialect.values;
  const spelling = usualSpelling(context.project.timezone);
  const literals: string[] = [];
  for (const text of texts) {
    const read = reading.read(reading.clean(literal(text), type), type, spelling);
    const [row] = await reader.query<{ value: string | null }>(
      `select cast(${read} as varchar) as value`,
    );
    if (!row?.value) {
      const cause = `The dimension ${name} is of type ${column.type}, which "${text}" is not.`;
      throw usageError({ cause, remedy: "Correct the filter." });
    }
    literals.push(`cast(${literal(row.value)} as ${column.type})`);
  }
  return `${sql} in (${literals.join(", ")})`;
}

function valueTypeOf({ kind, type }: Column): ValueType {
  if (kind !== "decimal") {
    return { kind: kind === "other" ? "text" : kind };
  }
  const [precision = 38, scale = 0] = type.match(/\d+/g)?.map(Number) ?? [];
  return { kind, precision, scale };
}
