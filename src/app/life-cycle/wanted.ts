// Whose rows are to be erased: what was typed, and the same as the warehouse stores it.
import type { Dialect, Reader } from "../../engine/engine.js";
import { hashed } from "../../ingest/landing/personal.js";
import { defaultOf } from "../../ingest/refine/typing.js";
import type { FilterValue } from "../../metrics/typed.js";
import type { Source } from "../../project/project.js";
import { allOf, isIn } from "../../sql/clauses.js";
import { identifier } from "../../sql/quote.js";
import { type Column, namesOf, sqlType } from "../../sql/types.js";
import { unique } from "../../support/collections.js";
import { usageError } from "../../support/problem.js";
import { suggest } from "../../support/words.js";
import type { Context } from "../../warehouse/context.js";

/** Per column, the value or values. A row must have one of them in each column. */
export type Where = Readonly<Record<string, FilterValue | readonly FilterValue[]>>;

export interface Wanted {
  column: string;
  texts: string[];
}

/** Refuses what would match all rows, or those of everyone whose value is unknown. */
export function asTyped(
  table: string,
  columns: readonly { name: string }[],
  where: Where,
): Wanted[] {
  const example = `Name a column and its value, as in --where ${columns[0]?.name}=VALUE.`;
  const wanted = Object.entries(where).map(([typed, given]) => {
    const column = columns.find(({ name }) => name.toLowerCase() === typed.toLowerCase());
    if (!column) {
      const remedy = suggest(typed, namesOf(columns), example);
      throw usageError({ cause: `${table} has no column "${typed}".`, remedy });
    }
    const texts = [given].flat().map((value) => String(value ?? "").replace(/^'([^']*)'$/, "$1"));
    if (texts.length === 0 || texts.some((text) => text.trim() === "")) {
      throw usageError({ cause: `No value is given for ${column.name}.`, remedy: example });
    }
    if (texts.some((text) => /\s(and|or)\s.*[=<>]/i.test(text))) {
      const remedy = "Repeat --where for each column, and part several values by commas.";
      throw usageError({ cause: "A condition is column=value, not SQL.", remedy });
    }
    return { column: column.name, texts };
  });
  if (wanted.length === 0) {
    throw usageError({ cause: "Nothing says whose rows to erase.", remedy: example });
  }
  return wanted;
}

/**
 * Read as the source reads its values. A text is wanted both plain and hashed, since rows and
 * archives keep the form that they were stored in when `personal: hash` comes or goes.
 */
export async function asStored(
  reader: Reader,
  context: Context,
  source: Source,
  typed: readonly Wanted[],
  hashKey: string,
): Promise<Wanted[]> {
  const { dialect } = context;
  const stored: Wanted[] = [];
  for (const column of source.columns) {
    const { name, type, personal } = column;
    const given = typed.filter((one) => one.column === name).flatMap(({ texts }) => texts);
    if (given.length > 0 && (personal === "mask" || personal === "drop")) {
      throw usageError({
        cause: `${name} is stored ${personal === "mask" ? "masked" : "empty"}, so it cannot tell one person from another.`,
        remedy: "Erase by the key, or by another column.",
      });
    }
    const texts: string[] = [];
    for (const text of given) {
      const value = defaultOf(context, { ...column, default: text });
      const hash =
        type.kind === "text" ? hashed(dialect, dialect.values.clean(value, type), hashKey) : "null";
      const [read] = await reader.query<{ text: string | null; hash: string | null }>(
        `select ${dialect.asText(value, sqlType(type))} as text, ${hash} as hash`,
      );
      if (!read?.text || (personal && !read.hash)) {
        const cause = `"${text}" is no ${type.kind}, as ${name} is.`;
        throw usageError({ cause, remedy: "Correct the value." });
      }
      texts.push(read.text, ...(read.hash ? [read.hash] : []));
    }
    stored.push(...(texts.length > 0 ? [{ column: name, texts: unique(texts) }] : []));
  }
  return stored;
}

/** Over a relation with these columns. Undefined if it lacks one that is wanted. */
export function matching(
  dialect: Dialect,
  columns: readonly Column[],
  wanted: readonly Wanted[],
): string | undefined {
  const conditions = wanted.flatMap(({ column, texts }) => {
    const found = columns.find(({ name }) => name.toLowerCase() === column.toLowerCase());
    return found ? [isIn(dialect.asText(identifier(found.name), found.type), texts)] : [];
  });
  return conditions.length === wanted.length ? allOf(conditions) : undefined;
}
