import type { DateOrder } from "../sql/date-format.js";
import type { ValueType } from "../sql/types.js";

export type DecimalMark = "." | ",";

/** The common ways to write a whole column, which an engine can read with little SQL. */
export type Form =
  /** `-12.50`, `2026-03-01 08:05:00`: a bare cast is exact. */
  | "plain"
  /** `2026-03-01T00:05:00Z`. */
  | "zoned"
  /** `1772323500`. */
  | "epoch"
  /** `20260301`. */
  | "packed"
  /** `13/04/2026 08:05`. */
  | "year_last"
  /** Anything, broken values included. */
  | "mixed";

/** How the values of one column are written in one file. Plain data: equal spellings share SQL. */
export interface Spelling {
  /** Whether digits beyond the column's scale are rounded away instead of rejecting the row. */
  round: boolean;
  /** The zone of times that name none. */
  timezone: string;
  projectTimezone: string;
  /** A promise about every value: `read` does not check it again. */
  form: Form;
  decimalMark: DecimalMark;
  /** Whether `39%` is read as 0.39. It is not where a bare `39` stands beside it. */
  percentages: boolean;
  /** With null, a date such as `13/04/2026` is read only if it allows just one reading. */
  dateOrder: DateOrder | null;
  /** Whether six or eight bare digits are a date in `dateOrder`. */
  packedDates: boolean;
  /** Whether `45000` is an Excel serial. Among written dates it is a stray number. */
  serials: boolean;
}

/** For text that was not surveyed: defaults, fixture values and command-line filters. */
export function usualSpelling(projectTimezone: string): Spelling {
  return {
    round: false,
    timezone: projectTimezone,
    projectTimezone,
    form: "mixed",
    decimalMark: ".",
    percentages: true,
    dateOrder: null,
    packedDates: false,
    serials: true,
  };
}

/** What a number tells about the file that it is in. */
export type NumberClue =
  /** `12`, `1 234`: the same under either mark. */
  | "whole"
  /** `12.5`, `1,234.50`, `1,234,567`. */
  | "decimal_dot"
  /** `12,5`, `1.234,50`, `1.234.567`. */
  | "decimal_comma"
  /** `1.234`: a decimal, or thousands. */
  | "open_dot"
  /** `1,234`. */
  | "open_comma";

/** What a date that does not start with a full year tells: the orders that could have made it. */
export type DateClue =
  /** `13/04/2026`. */
  | "day"
  /** `04/13/2026`. */
  | "month"
  /** `03/04/2026`. */
  | "day_month"
  /** `13/04/26`. */
  | "day_year"
  /** `03/04/26`. */
  | "day_month_year"
  /** `03/03/2026`. */
  | "no_matter";

/** A number, date or timestamp column. `text` is SQL over the surveyed rows, not yet cleaned. */
export interface SurveyedColumn {
  text: string;
  type: ValueType;
}

export interface FormsFound {
  batch: number;
  /** Of each column, in the order given. One without values is plain. */
  forms: Form[];
  /** Of each column, whether most of its values are Excel serials. */
  serials: boolean[];
  /** Of each column, whether any of its values may give a `DateClue`. */
  telling: boolean[];
  /** Whether any number ends like `1.234`. */
  dotted: boolean;
}

/** The values of one column of one batch that give the same clue. */
export interface CluesFound {
  batch: number;
  /** The column's position among those given. */
  place: number;
  clue: NumberClue | DateClue;
  /** Zero is the same with and without a percent sign. */
  unit: "percent" | "zero" | "none";
  count: number;
  /** The least of the values, so that it is the same every time. */
  example: string;
}

export interface SpelledColumn {
  text: string;
  type: ValueType;
  spelling: Spelling;
}

export interface Readings {
  /** Select items that `values` refer to, for the SELECT below theirs. There may be none. */
  shared: string[];
  /** Of each column, in the order given. */
  values: string[];
}

/** Turns text into typed values. Each `text` is SQL, cheap to repeat. */
export interface ValueDialect {
  /** The text without padding, or NULL where it stands for no value. */
  clean(text: string, type: ValueType): string;
  /** The exact value of cleaned text, or NULL where there is none. Never raises an error. */
  read(text: string, type: ValueType, spelling: Spelling): string;
  /** `read` for the columns of one SELECT, in the way that the engine plans soonest. */
  readAll(columns: readonly SpelledColumn[]): Readings;
  /** Why `read` gave NULL for text that is not NULL: a short phrase that quotes the text. */
  explain(text: string, type: ValueType, spelling: Spelling): string;
  /** A SELECT of `FormsFound` for each value of `_batch` in `rows`. It is cheap per row. */
  findForms(rows: string, columns: readonly SurveyedColumn[]): string;
  /** A SELECT of `CluesFound`, ordered by place and example, in the batches that a column names. */
  findClues(rows: string, columns: readonly (SurveyedColumn & { batches: number[] })[]): string;
}
