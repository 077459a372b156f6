// Looks through the whole warehouse for values that have been erased. It finds other sources that
// know the same person, and frozen days.
import { relative } from "node:path";
import { countRows } from "../../build/compare.js";
import { hasFrozenRows } from "../../build/frozen.js";
import type { States } from "../../build/plan.js";
import type { Dialect, Writer } from "../../engine/engine.js";
import { SHORTEST_TELLING } from "../../ingest/removal/erased.js";
import { allOf, anyOf, isIn } from "../../sql/clauses.js";
import { identifier, literal, tableName } from "../../sql/quote.js";
import type { Column } from "../../sql/types.js";
import { sum } from "../../support/collections.js";
import type { Problem } from "../../support/problem.js";
import { counted } from "../../support/words.js";
import type { Context } from "../../warehouse/context.js";
import { readStates } from "../../warehouse/state.js";
import { archivesIn, findArchived } from "./archives.js";
import type { Wanted } from "./wanted.js";

export async function findTraces(
  writer: Writer,
  context: Context,
  wanted: readonly Wanted[],
): Promise<Problem[]> {
  const { project } = context;
  const states = await readStates(writer);
  const traces: Problem[] = [];
  const note = (file: string, rows: number, remedy: string) => {
    const cause = `It still has ${counted(rows, "row")} with these values.`;
    traces.push(...(rows > 0 ? [{ place: { file }, cause, remedy }] : []));
  };

  const isCopy = (name: string) => name.startsWith("refined.") || states.get(name)?.kind === "view";
  for (const name of (await writer.tables()).filter((one) => !isCopy(one)).sort()) {
    const all = `select * from ${tableName(name)}`;
    const condition = mentioning(writer.dialect, await writer.describe(all), wanted);
    note(name, await countRows(writer, `(${all} where ${condition})`), remedyFor(name, states));
  }
  for (const archive of archivesIn(context, states)) {
    const rows = sum((await findArchived(writer, archive, wanted)).map((file) => file.rows));
    const { table = "" } = archive;
    const isErasable = ["source", "table"].includes(states.get(table)?.kind ?? "");
    const remedy = isErasable ? byName(table) : "Remove them from its files.";
    note(relative(project.folder, archive.folder), rows, remedy);
  }
  return traces;
}

function byName(table: string): string {
  return `If they are the same person's, run "tallyhouse erase ${table} --where COLUMN=VALUE".`;
}

function remedyFor(table: string, states: States): string {
  if (states.get(table)?.kind === "source") {
    return byName(table);
  }
  return hasFrozenRows(table, states)
    ? `${byName(table)} That reaches its frozen days; the others follow from its sources.`
    : "They come from another table, or from a line that its source cannot read.";
}

function mentioning(dialect: Dialect, columns: readonly Column[], wanted: readonly Wanted[]) {
  const conditions = wanted.map(({ column, texts }) => {
    const telling = texts.filter((text) => text.length >= SHORTEST_TELLING);
    const places = columns.flatMap(({ name, type, kind }) => {
      const cell = identifier(name);
      const isNamesake = name.toLowerCase() === column.toLowerCase();
      return [
        ...(isNamesake ? [isIn(dialect.asText(cell, type), texts)] : []),
        ...(kind === "text" ? telling : []).map((text) => `strpos(${cell}, ${literal(text)}) > 0`),
      ];
    });
    return anyOf(places);
  });
  return allOf(conditions);
}
