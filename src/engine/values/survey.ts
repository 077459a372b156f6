// The two statements that find out how batches spell their values.
import { anyOf, bracketed, isIn } from "../../sql/clauses.js";
import { literal } from "../../sql/quote.js";
import { isNumeric, type ValueType } from "../../sql/types.js";
import { type CluesFound, type Form, type SurveyedColumn, usualSpelling } from "../values.js";
import { clean } from "./clean.js";
import { dateClue, mayGiveDateClue } from "./days.js";
import { arrayOf, type Branch, firstOf, onlyIf, type Shortcut } from "./expressions.js";
import { isSerial } from "./moments.js";
import { numberClue, numberShortcuts } from "./numbers.js";
import type { Primitives } from "./primitives.js";
import { timeShortcuts } from "./time-shortcuts.js";

/** Selects `_batch` and the cleaned text of the columns, as `text_0`, `text_1` and so on. */
function cleanedRows(engine: Primitives, rows: string, columns: readonly SurveyedColumn[]): string {
  const raw = columns.map(({ text }, at) => `cast(${bracketed(text)} as varchar) as raw_${at}`);
  const cleaned = columns.map(
    ({ type }, at) => `${clean(engine, `raw_${at}`, type)} as text_${at}`,
  );
  return `
    select _batch, ${cleaned.join(", ")}
    from (select _batch, ${raw.join(", ")} from ${bracketed(rows)})`;
}

function possibleShortcuts(engine: Primitives, type: ValueType): Shortcut[] {
  // Their patterns depend on neither the zone nor the order.
  const shortcuts = isNumeric(type.kind)
    ? numberShortcuts(engine, type, ".")
    : timeShortcuts(engine, type, { ...usualSpelling("UTC"), dateOrder: "day_first" });
  return shortcuts.filter(({ form }) => form !== "mixed");
}

// Forms are numbered, since small integers are far cheaper to compare than their names.
const FORMS: readonly Form[] = ["plain", "zoned", "epoch", "packed", "year_last", "mixed"];

function numberOf(form: Form): string {
  return `${FORMS.indexOf(form) + 1}`;
}

function formNumber(engine: Primitives, text: string, type: ValueType): string {
  const known = possibleShortcuts(engine, type).map(
    ({ form, pattern }): Branch => [engine.matches(text, pattern), numberOf(form)],
  );
  return firstOf([...known, [`${text} is not null`, `${FORMS.length}`]]);
}

function mostlySerials(engine: Primitives, text: string, form: string): string {
  const serial = onlyIf(`${form} = ${FORMS.length} and ${isSerial(engine, text)}`, "1");
  return `2 * count(${serial}) > count(${text})`;
}

function anyDateClue(engine: Primitives, text: string, form: string): string {
  const isUnusual = `${form} in (${numberOf("year_last")}, ${numberOf("mixed")})`;
  return `count(${onlyIf(`${isUnusual} and ${mayGiveDateClue(engine, text)}`, "1")}) > 0`;
}

export function findForms(
  engine: Primitives,
  rows: string,
  columns: readonly SurveyedColumn[],
): string {
  const numbered = columns.map(
    ({ type }, at) => `${formNumber(engine, `text_${at}`, type)} as form_${at}`,
  );
  const dotted = columns.flatMap(({ type }, at) =>
    isNumeric(type.kind) ? [`${engine.characterAt(`text_${at}`, -4)} = '.'`] : [],
  );
  const shared = columns.map((_, at) => {
    const differ = `min(form_${at}) < max(form_${at})`;
    return firstOf([[differ, `${FORMS.length}`]], `coalesce(min(form_${at}), 1)`);
  });
  const serials = columns.map(({ type }, at) =>
    isNumeric(type.kind) ? "false" : mostlySerials(engine, `text_${at}`, `form_${at}`),
  );
  const telling = columns.map(({ type }, at) =>
    isNumeric(type.kind) ? "false" : anyDateClue(engine, `text_${at}`, `form_${at}`),
  );
  const names = arrayOf(FORMS.map(literal));
  const forms = shared.map((number) => `(${names})[${number}]`);
  return `
    select _batch as batch,
      ${arrayOf(forms)} as forms,
      ${arrayOf(serials)} as serials,
      ${arrayOf(telling)} as telling,
      coalesce(bool_or(dotted), false) as dotted
    from (
      select *, ${numbered.join(", ")}, ${anyOf(dotted)} as dotted
      from (${cleanedRows(engine, rows, columns)})
    )
    group by _batch`;
}

function unitOf(engine: Primitives, text: string): string {
  const unit = (name: CluesFound["unit"]) => literal(name);
  return firstOf(
    [
      [anyOf([engine.contains(text, "'%'"), engine.contains(text, "'％'")]), unit("percent")],
      [`starts_with(${text}, '0') and ${engine.matches(text, "[0.,]+")}`, unit("zero")],
    ],
    unit("none"),
  );
}

/** Lays the columns end to end, so that each kind of clue is planned once however many there are. */
export function findClues(
  engine: Primitives,
  rows: string,
  columns: readonly (SurveyedColumn & { batches: number[] })[],
): string {
  const cells = columns.map(({ batches }, at) => onlyIf(isIn("_batch", batches), `text_${at}`));
  const numbers = columns.flatMap(({ type }, at) => (isNumeric(type.kind) ? [at] : []));
  const clues: Branch[] = [["cell is null", "null"]];
  if (numbers.length > 0) {
    clues.push([isIn("place", numbers), numberClue(engine, "cell")]);
  }
  const clue = firstOf(clues, numbers.length < columns.length ? dateClue(engine, "cell") : "null");
  // A plain filter on the clue would be pushed down, and the clue computed a second time.
  return `
    with laid_out as (${engine.endToEnd(cleanedRows(engine, rows, columns), cells)})
    select _batch as batch, place, clue, unit, count(*) as count, min(cell) as example
    from (select *, ${clue} as clue, ${unitOf(engine, "cell")} as unit from laid_out)
    group by _batch, place, clue, unit
    having count(clue) > 0
    order by place, example`;
}
