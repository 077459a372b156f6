// Settles how each batch writes its numbers and dates, from that batch's own values.
import type { Reader } from "../engine/engine.js";
import {
  type CluesFound,
  type DecimalMark,
  type Form,
  type FormsFound,
  type Spelling,
  usualSpelling,
} from "../engine/values.js";
import { type DateOrder, parseDateFormat } from "../sql/date-format.js";
import { isNumeric, type ValueType } from "../sql/types.js";
import { groupBy, sum } from "../support/collections.js";
import type { Problem } from "../support/problem.js";

export interface Survey {
  /** A SELECT with a `_batch` column and whatever the columns' `text` needs. */
  rows: string;
  /** `delimiter` is null for formats that have typed values of their own, such as workbooks. */
  batches: readonly { id: number; origin: string; delimiter: string | null }[];
  /**
   * `text` is SQL over `rows`, not yet cleaned. `computed`: it comes from a feed's `select`, so it
   * may be a typed value cast to text, or raw text passed through.
   */
  columns: readonly {
    name: string;
    text: string;
    type: ValueType;
    round: boolean;
    timezone: string;
    computed: boolean;
  }[];
  projectTimezone: string;
  dateFormat: string | undefined;
  decimalMark: "." | "," | undefined;
  /** A stream's row must mean the same whichever others it is read with, so none is a clue. */
  isStream?: boolean;
}

export type Settled = { spellings: Record<string, Spelling> } | { problem: Problem };

type Batch = Survey["batches"][number];
type Column = Survey["columns"][number];

type Sighting = CluesFound & { column: Column };

/** What is known of one batch. */
interface Evidence {
  survey: Survey;
  batch: Batch;
  formOf(column: Column): Form;
  hasSerials(column: Column): boolean;
  mayTellDateOrder(column: Column): boolean;
  /** Whether any number ends like `1.234`. */
  dotted: boolean;
  /** Only of the columns that `needsClues`. */
  seen: Sighting[];
}

/** Has an entry for every batch. No batch's entry depends on the others. */
export async function settleSpellings(
  reader: Reader,
  survey: Survey,
): Promise<Map<number, Settled>> {
  const forms = await findForms(reader, survey);
  const evidence = survey.isStream ? forms : await withClues(reader, survey, forms);
  return new Map(evidence.map((known) => [known.batch.id, settle(known)]));
}

function isNumber({ type }: Column): boolean {
  return isNumeric(type.kind);
}

function isTime({ type }: Column): boolean {
  return type.kind === "date" || type.kind === "timestamp";
}

async function findForms(reader: Reader, survey: Survey): Promise<Evidence[]> {
  const columns = survey.columns.filter((column) => isNumber(column) || isTime(column));
  const rows =
    columns.length > 0 && survey.batches.length > 0
      ? await reader.query<FormsFound>(reader.dialect.values.findForms(survey.rows, columns))
      : [];
  const found = new Map(rows.map((row) => [row.batch, row]));
  return survey.batches.map((batch) => {
    const { forms = [], serials = [], telling = [], dotted = false } = found.get(batch.id) ?? {};
    const formOf = (column: Column) => forms[columns.indexOf(column)] ?? "plain";
    const hasSerials = (column: Column) => serials[columns.indexOf(column)] ?? false;
    const mayTellDateOrder = (column: Column) => telling[columns.indexOf(column)] ?? false;
    return { survey, batch, formOf, hasSerials, mayTellDateOrder, dotted, seen: [] };
  });
}

function needsClues(evidence: Evidence, column: Column): boolean {
  const { survey, batch, formOf, dotted } = evidence;
  if (isTime(column)) {
    return survey.dateFormat === undefined && evidence.mayTellDateOrder(column);
  }
  const trustsPoints = batch.delimiter === "," || batch.delimiter === null;
  const mayGroupByPoints =
    survey.decimalMark === undefined ? !trustsPoints : survey.decimalMark === ",";
  const hasOddNumbers = survey.columns.some(
    (other) => isNumber(other) && formOf(other) !== "plain",
  );
  return isNumber(column) && (hasOddNumbers || (dotted && mayGroupByPoints));
}

async function withClues(
  reader: Reader,
  survey: Survey,
  evidence: Evidence[],
): Promise<Evidence[]> {
  const asked = survey.columns.flatMap((column) => {
    const batches = evidence
      .filter((known) => needsClues(known, column))
      .map(({ batch }) => batch.id);
    return batches.length > 0 ? [{ text: column.text, type: column.type, column, batches }] : [];
  });
  if (asked.length === 0) {
    return evidence;
  }
  const rows = await reader.query<CluesFound>(reader.dialect.values.findClues(survey.rows, asked));
  const sightings = rows.flatMap((row) => {
    const column = asked[row.place]?.column;
    return column ? [{ ...row, column }] : [];
  });
  const groups = groupBy(sightings, ({ batch }) => batch);
  const byBatch = new Map(groups.map((group) => [group[0].batch, group]));
  return evidence.map((known) => ({ ...known, seen: byBatch.get(known.batch.id) ?? [] }));
}

function settle(evidence: Evidence): Settled {
  const { survey, formOf, hasSerials, seen } = evidence;
  const format = survey.dateFormat === undefined ? undefined : parseDateFormat(survey.dateFormat);
  const dateOrder = format?.order ?? settleDateOrder(evidence);
  if (isProblem(dateOrder)) {
    return { problem: dateOrder };
  }
  const spellings: Record<string, Spelling> = {};
  // What does not bear on a column keeps its usual value, so that more spellings come out equal.
  for (const column of survey.columns) {
    const spelling = { ...usualSpelling(survey.projectTimezone), round: column.round };
    if (isTime(column)) {
      spelling.timezone = column.timezone;
      spelling.form = formOf(column);
      spelling.dateOrder = spelling.form === "plain" ? null : dateOrder;
      spelling.packedDates = format?.packed ?? false;
      spelling.serials = spelling.form !== "mixed" || hasSerials(column);
    } else if (isNumber(column)) {
      const mark = settleDecimalMark(evidence, column);
      if (isProblem(mark)) {
        return { problem: mark };
      }
      const units = within(seen, column).map(({ unit }) => unit);
      spelling.decimalMark = mark;
      spelling.form = mark === "." ? formOf(column) : "mixed";
      spelling.percentages = !(units.includes("percent") && units.includes("none"));
    }
    spellings[column.name] = spelling;
  }
  return { spellings };
}

function isProblem(outcome: Problem | string | null): outcome is Problem {
  return typeof outcome === "object" && outcome !== null;
}

function within(seen: readonly Sighting[], column: Column): Sighting[] {
  return seen.filter((sighting) => sighting.column === column);
}

function first(seen: readonly Sighting[], ...clues: Sighting["clue"][]): Sighting | undefined {
  return seen.find(({ clue }) => clues.includes(clue));
}

function cited({ example, column }: Sighting): string {
  return `"${example}" in column ${column.name}`;
}

function whyUnsettled(one: Sighting | undefined, other: Sighting | undefined): string {
  return one && other
    ? `the file has both ${cited(one)} and ${cited(other)}`
    : "no other value in the file settles it";
}

function settleDateOrder({ batch, seen }: Evidence): DateOrder | null | Problem {
  const dayFirst = first(seen, "day", "day_year");
  const monthFirst = first(seen, "month");
  // 26/03/01 is also a Chinese way to write 1 March 2026, which some value must rule out.
  const yearComesLast = first(seen, "day", "month", "day_month", "no_matter") !== undefined;
  if (dayFirst && !monthFirst && yearComesLast) {
    return "day_first";
  }
  if (monthFirst && !dayFirst) {
    return "month_first";
  }
  const open = first(seen, "day_year") ?? first(seen, "day_month", "day_month_year");
  if (!open) {
    return null;
  }
  const rival = open.clue === "day_year" ? "year" : "month";
  const formats = rival === "year" ? "DD/MM/YY or YY/MM/DD" : "DD/MM/YYYY or MM/DD/YYYY";
  const why = whyUnsettled(dayFirst, monthFirst);
  return {
    place: { file: batch.origin },
    cause: `${cited(open)} may start with the day or the ${rival}, and ${why}.`,
    remedy: `Give the feed a date_format, such as ${formats}.`,
  };
}

function commonerMark(seen: readonly Sighting[]): DecimalMark | undefined {
  const votes = (wanted: Sighting["clue"]) =>
    sum(seen.filter(({ clue }) => clue === wanted).map(({ count }) => count));
  const lead = votes("decimal_dot") - votes("decimal_comma");
  if (lead === 0) {
    return undefined;
  }
  return lead > 0 ? "." : ",";
}

function mayBeTyped({ batch }: Evidence, column: Column): boolean {
  return column.computed || batch.delimiter === null;
}

/** A typed value is written with a point whatever the file does, so it neither votes nor obeys. */
function looksTyped(evidence: Evidence, column: Column): boolean {
  const hasCommas = first(within(evidence.seen, column), "decimal_comma", "open_comma");
  return mayBeTyped(evidence, column) && !hasCommas;
}

/** Whether `1.234` could as well be a typed number as raw text, where text has decimal commas. */
function mayBeTypedOrRaw(evidence: Evidence, column: Column): boolean {
  const own = within(evidence.seen, column);
  const hasPoints = first(own, "decimal_dot") !== undefined;
  if (!looksTyped(evidence, column)) {
    return mayBeTyped(evidence, column) && hasPoints;
  }
  // Numbers of one SQL type all have a point or none has, so only a mixture may be raw.
  return !hasPoints && (!column.computed || first(own, "whole") !== undefined);
}

/** Whether `1.234` or `1,234` is in doubt in a file where no value shows the decimal mark. */
function isDoubtful({ batch, seen }: Evidence, column: Column): boolean {
  const { type, round } = column;
  const has = (clue: Sighting["clue"]) => first(within(seen, column), clue) !== undefined;
  const holdsThreeDecimals =
    round || type.kind === "double" || (type.kind === "decimal" && type.scale >= 3);
  // Spreadsheets separate by semicolons where the comma is the decimal mark.
  if (batch.delimiter === ";") {
    return true;
  }
  if (has("open_comma")) {
    return holdsThreeDecimals || has("open_dot");
  }
  // A program that writes 2.000 for two would not also write 12.
  return batch.delimiter !== "," && !holdsThreeDecimals && has("whole");
}

function settleDecimalMark(evidence: Evidence, column: Column): DecimalMark | Problem {
  const { survey, batch, seen } = evidence;
  const own = within(seen, column);
  const voters = seen.filter((sighting) => !looksTyped(evidence, sighting.column));
  const problem = (value: Sighting, why: string, remedy: string): Problem => ({
    place: { file: batch.origin },
    cause: `${cited(value)} may have decimals or thousands, and ${why}.`,
    remedy,
  });
  const dot = first(voters, "decimal_dot");
  const comma = first(voters, "decimal_comma");
  const open = first(own, "open_dot", "open_comma");
  const isTyped = looksTyped(evidence, column);
  const isUnsettled = dot || comma ? dot && comma : isDoubtful(evidence, column);
  if (open && isUnsettled && !isTyped && survey.decimalMark === undefined) {
    const remedy = `Give the feed decimal_mark: "." or decimal_mark: ",".`;
    return problem(open, whyUnsettled(dot, comma), remedy);
  }
  const ownMark = isTyped ? undefined : commonerMark(own);
  const mark = survey.decimalMark ?? ownMark ?? commonerMark(voters) ?? ".";
  const openDot = first(own, "open_dot");
  if (openDot && mark === "," && mayBeTypedOrRaw(evidence, column)) {
    const remedy = `Cast ${column.name} to a number in the feed's select: decimal_mark cannot tell.`;
    return problem(openDot, "the file's text has decimal commas but typed numbers do not", remedy);
  }
  return isTyped ? "." : mark;
}
