// Rows by columns. Each total is asked for by itself, since rates, distinct counts and balances do
// not add up.
import { useQueries } from "@tanstack/react-query";
import type { TileQuestion } from "../../../src/boards/question.js";
import type { Row, Rows } from "../../api/client.js";
import { queryOf } from "../../api/hooks.js";
import type { Pending } from "../../design/states.js";
import { parametersOf, type Split } from "../asking.js";

/** More columns than anyone scrolls through. */
export const MOST_COLUMNS = 120;

/** One answer for each split, or none until all are there. */
export function useSplits(question: TileQuestion, splits: readonly Split[]): Pending<Rows[]> {
  const results = useQueries({
    queries: splits.map((split) => queryOf<Rows>("/metrics/query", parametersOf(question, split))),
  });
  const answers = results.flatMap(({ data }) => data ?? []);
  return {
    data: answers.length === splits.length ? answers : undefined,
    error: results.find(({ error }) => error)?.error ?? null,
    isPlaceholderData: false,
    refetch: () => Promise.all(results.map((result) => result.refetch())),
  };
}

/** A value that was renamed has a row under each of its names. */
export function keyOf(by: readonly string[], row: Row): string {
  return JSON.stringify(by.map((name) => [name, row[name] ?? null, row[`${name}_name`] ?? null]));
}

/** Finds the row of any of the answers by the values of its dimensions. */
export function finder(keys: readonly (readonly string[])[], answers: readonly Rows[]) {
  const entries = keys.flatMap((by, at) =>
    (answers[at]?.rows ?? []).map((row) => [keyOf(by, row), row] as const),
  );
  const rows = new Map(entries);
  return (by: readonly string[], values: Row) => rows.get(keyOf(by, values));
}
