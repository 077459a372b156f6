// Finds the day at the start of a date or timestamp, and leaves the rest for the time of day.
import type { DateOrder } from "../../sql/date-format.js";
import { literal } from "../../sql/quote.js";
import type { DateClue, Spelling } from "../values.js";
import { withUsualCharacters } from "./characters.js";
import {
  arrayOf,
  either,
  type Fields,
  firstOf,
  optional,
  type Rewrite,
  rewriting,
  startOf,
} from "./expressions.js";
import type { Primitives } from "./primitives.js";

const MONTHS = [
  "jan(?:uary)?",
  "feb(?:ruary)?",
  "mar(?:ch)?",
  "apr(?:il)?",
  "may",
  "june?",
  "july?",
  "aug(?:ust)?",
  "sep(?:t|tember)?",
  "oct(?:ober)?",
  "nov(?:ember)?",
  "dec(?:ember)?",
];
const MONTH_KEYS = MONTHS.map((name) => name.slice(0, 3));
const WEEKDAY = "(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?";

const NUMBER = String.raw`(\d\d?)`;
const PAIR = String.raw`(\d\d)`;
const FULL_YEAR = String.raw`(\d{4})`;
const YEAR = String.raw`(\d{4}|\d\d)`;
const RECENT_YEAR = String.raw`((?:19|20)\d\d)`;
const MONTH_NAME = `(${MONTHS.join("|")})[.]?`;
const ORDINAL = `${NUMBER}(?:st|nd|rd|th)?`;
const SEPARATOR = "[-/.]";
const GAP = "[-/., ]{0,2}";
const REST = "(|[ t,_].*)";
const OPENING = optional(`${WEEKDAY}[.,]* `);

// Which numbers could be what. The length of the month is left out on purpose: a slip such as
// 31/04/26 must not count as evidence for another order.
const A_MONTH = "(0?[1-9]|1[0-2])";
const A_DAY = String.raw`(0?[1-9]|[12]\d|3[01])`;
const NO_MONTH = String.raw`(1[3-9]|2\d|3[01])`;

function separated(...fields: string[]): string {
  return OPENING + fields.join(SEPARATOR) + REST;
}

const FITS: Record<DateOrder, string> = {
  day_first: separated(A_DAY, A_MONTH, YEAR),
  month_first: separated(A_MONTH, A_DAY, YEAR),
  year_first: separated(PAIR, A_MONTH, A_DAY),
};

const SURELY_DAY_FIRST = separated(NO_MONTH, A_MONTH, FULL_YEAR);
const SURELY_MONTH_FIRST = separated(A_MONTH, NO_MONTH, YEAR);
const TWINS = MONTHS.map((_, at) => `0?${at + 1}${SEPARATOR}0?${at + 1}`);
const SAME_EITHER_WAY = separated(`(${TWINS.join("|")})`, FULL_YEAR);

/** In lower case, with single spaces. */
export function tidied(engine: Primitives, text: string): string {
  return engine.replacingAll(
    `lower(${withUsualCharacters(engine, text)})`,
    String.raw`[ \t]+`,
    " ",
  );
}

/** Whether tidied text is a date in some order, but not one that the spelling settles. */
export function needsAnotherOrder(
  engine: Primitives,
  text: string,
  { dateOrder }: Spelling,
): string {
  const settled =
    dateOrder === null
      ? either(SURELY_DAY_FIRST, SURELY_MONTH_FIRST, SAME_EITHER_WAY)
      : FITS[dateOrder];
  return `${engine.matches(text, either(...Object.values(FITS)))} and not ${engine.matches(text, settled)}`;
}

function clueOfTidied(engine: Primitives, text: string): string {
  const clue = (name: DateClue) => literal(name);
  const fitsDay = engine.matches(text, FITS.day_first);
  const fitsYear = engine.matches(text, FITS.year_first);
  const ifBothFit = firstOf(
    [
      [fitsYear, clue("day_month_year")],
      [engine.matches(text, SAME_EITHER_WAY), clue("no_matter")],
    ],
    clue("day_month"),
  );
  return firstOf([
    [engine.matches(text, FITS.month_first), firstOf([[fitsDay, ifBothFit]], clue("month"))],
    [fitsDay, firstOf([[fitsYear, clue("day_year")]], clue("day"))],
  ]);
}

const FULL_YEAR_FIRST = "^[0-9]{4}";

/** False for most texts that give no `dateClue`, such as "unknown", and far cheaper. */
export function mayGiveDateClue(engine: Primitives, text: string): string {
  return `${engine.finds(text, "[0-9０-９]")} and not ${engine.finds(text, FULL_YEAR_FIRST)}`;
}

export function dateClue(engine: Primitives, text: string): string {
  const startsWithFullYear = engine.finds(text, FULL_YEAR_FIRST);
  return firstOf([
    [
      `not ${startsWithFullYear}`,
      engine.naming("typed", tidied(engine, text), (typed) => clueOfTidied(engine, typed)),
    ],
  ]);
}

// Tidied text has no capitals, so no rewrite can match what an earlier one has marked.
const MARKED: Record<DateOrder, string> = {
  year_first: String.raw`\1Y\2M\3D\4`,
  day_first: String.raw`\3Y\2M\1D\4`,
  month_first: String.raw`\3Y\1M\2D\4`,
};

/** Matches the start of what `withDayMarked` gives. */
export const MARKED_DAY = String.raw`(\d+)Y(\w+)M(\d+)D`;
export const DAY_GROUPS = ["year", "month", "day"] as const;

function marking(pattern: string, order: DateOrder): Rewrite {
  return [`^${pattern}$`, MARKED[order]];
}

function markingOpenOrder({ dateOrder, packedDates }: Spelling): Rewrite[] {
  if (dateOrder === null) {
    return [
      marking(SURELY_DAY_FIRST, "day_first"),
      marking(SURELY_MONTH_FIRST, "month_first"),
      // Without back-references, 03/03 can only be caught whole, and is parted in a second step.
      [`^${SAME_EITHER_WAY}$`, String.raw`\2Y\1D\3`],
      [String.raw`^(\d+Y\d+)${SEPARATOR}(\d+D)`, String.raw`\1M\2`],
    ];
  }
  const packed = (dateOrder === "year_first" ? YEAR + PAIR + PAIR : PAIR + PAIR + YEAR) + REST;
  const patterns = packedDates ? [FITS[dateOrder], packed] : [FITS[dateOrder]];
  return patterns.map((pattern) => marking(pattern, dateOrder));
}

/** Tidied text with its day written as `2026Y3M1D` or `26YmarM01D`, if it has one. */
export function withDayMarked(engine: Primitives, text: string, spelling: Spelling): string {
  const yearBeforeName = spelling.dateOrder === "year_first" ? YEAR : FULL_YEAR;
  const packedTime = either("", "[ t_].*", String.raw`\d{4}`, String.raw`\d{6}(?:\d{3}|\D.*)?`);
  return rewriting(engine, text, [
    marking(separated(FULL_YEAR, NUMBER, NUMBER), "year_first"),
    ...markingOpenOrder(spelling),
    marking(`${YEAR} ?年 ?${NUMBER} ?月 ?${NUMBER} ?[日号](.*)`, "year_first"),
    marking(`${RECENT_YEAR}${PAIR}${PAIR}(${packedTime})`, "year_first"),
    marking(yearBeforeName + GAP + MONTH_NAME + GAP + NUMBER + REST, "year_first"),
    marking(OPENING + ORDINAL + GAP + MONTH_NAME + GAP + YEAR + REST, "day_first"),
    marking(`${OPENING}${MONTH_NAME}${GAP}${ORDINAL}[-/., ]{1,2}${YEAR}${REST}`, "month_first"),
  ]);
}

/** The midnight of the day in `DAY_GROUPS`, or NULL if the calendar has no such day. */
export function midnightOf(fields: Fields<(typeof DAY_GROUPS)[number]>): string {
  // As in POSIX, 69 to 99 are of the last century. A cast would take the year 0000 for 1 BC.
  const year = firstOf(
    [
      [`length(${fields.year}) = 4`, `nullif(${fields.year}, '0000')`],
      [`${fields.year} >= '69'`, `'19' || ${fields.year}`],
    ],
    `'20' || ${fields.year}`,
  );
  const names = arrayOf(MONTH_KEYS.map(literal));
  const byName = `nullif(array_position(${names}, ${startOf(fields.month, 3)}), 0)`;
  const month = `coalesce(cast(${byName} as varchar), ${fields.month})`;
  return `try_cast(${year} || '-' || ${month} || '-' || ${fields.day} as timestamp)`;
}
