import { createRequire } from "node:module";
import { selectRows } from "../sql/clauses.js";
import { dateLiteral } from "../sql/quote.js";
import type { Place, Problem } from "../support/problem.js";
import { dayOf, parseTime } from "../support/time.js";
import { suggest } from "../support/words.js";
import type { TextFile } from "./folders.js";
import type { ProjectFile } from "./schemas/project.js";
import { readSmallCsv } from "./small-csv.js";

const FIRST_DAY = "1970-01-01";
const LAST_DAY = "2099-12-31";

/** `make_up`: a weekend day that is worked in exchange for a holiday. `ordinary` undoes either. */
const DAY_KINDS = ["holiday", "make_up", "ordinary"];

const PROMOTION_COLUMNS = ["first_day", "last_day", "name"] as const;
const EFFECTS = ["more", "less"];

type SpecialDay = [kind: string, name: string | null, chineseName: string | null];

export interface Promotion {
  name: string;
  /** Both included. */
  firstDay: string;
  lastDay: string;
  /** It brings less business, not more, as a stocktaking does. */
  isLull: boolean;
}

export interface Calendar {
  holidays: ProjectFile["holidays"];
  /** The holidays and make-up days, as `dim.date` has them. */
  days: ReadonlyMap<string, SpecialDay>;
  /** No two share a day. */
  promotions: readonly Promotion[];
}

/** `timezone` says on which day a time with an offset lies. */
export function loadCalendar(
  holidays: ProjectFile["holidays"],
  filesAt: (path: string) => readonly TextFile[],
  problems: Problem[],
  timezone = "UTC",
): Calendar {
  const days = new Map([
    ...(holidays === "china" ? chineseDays() : []),
    ...filesAt("holidays.csv").flatMap((file) => ownDays(file, timezone, problems)),
  ]);
  // The project's own file comes last, and replaces a pack's.
  const file = filesAt("promotions.csv").at(-1);
  return { holidays, days, promotions: file ? promotionsIn(file, timezone, problems) : [] };
}

/** The file that defines `dim.date`, as if every project had written it. */
export function calendarModel({ holidays, days }: Calendar): TextFile {
  const columns = ["kind", "name", "name_zh"].map((name) => ({ name, type: "varchar" }));
  const specialDays = selectRows(
    [{ name: "day", type: "date" }, ...columns],
    [...days].map(([day, special]) => [day, ...special]),
  );
  const isKnown = holidays === "none" ? "true" : "year(day) in (select year(day) from special_day)";
  const text = `/*---
description: One row per day, with holidays and the weekend days that are worked in their place.
key: [day]
---*/
with special_day as (${specialDays}),

classified as (
  select
    calendar.day,
    iso_weekday(calendar.day) as weekday,
    coalesce(special_day.kind, 'ordinary') as kind,
    special_day.name,
    special_day.name_zh
  from unnest(day_series(${dateLiteral(FIRST_DAY)}, ${dateLiteral(LAST_DAY)})) as calendar (day)
  left join special_day on special_day.day = calendar.day
)

select
  day,
  cast(date_trunc('week', day) as date) as week,
  cast(date_trunc('month', day) as date) as month,
  cast(date_trunc('quarter', day) as date) as quarter,
  year(day) as year,
  year(date_trunc('week', day) + interval '3' day) as iso_year,
  week(day) as iso_week,
  weekday,
  weekday >= 6 as is_weekend,
  kind = 'holiday' as is_holiday,
  kind = 'make_up' as is_make_up_day,
  kind = 'make_up' or (kind = 'ordinary' and weekday <= 5) as is_working_day,
  name as holiday_name,
  name_zh as holiday_name_zh,
  ${isKnown} as are_holidays_known
from classified
order by day`;
  return { path: "models/dim/date.sql", label: "(built in) dim.date", name: "date", text };
}

function chineseDays(): [string, SpecialDay][] {
  type Days = Record<string, string>;
  const require = createRequire(import.meta.url);
  const data = require("chinese-days/dist/chinese-days.json") as { holidays: Days; workdays: Days };
  const special = (days: Days, kind: string) =>
    Object.entries(days).map(([day, names]): [string, SpecialDay] => {
      const [english = null, chinese = null] = names.split(",");
      return [day, [kind, english, chinese]];
    });
  return [...special(data.holidays, "holiday"), ...special(data.workdays, "make_up")];
}

function ownDays(file: TextFile, timezone: string, problems: Problem[]): [string, SpecialDay][] {
  const days: [string, SpecialDay][] = [];
  for (const { cells, place } of readSmallCsv(file, ["day", "kind", "name"], problems)) {
    const [typedDay = "", typedKind = "", name] = cells;
    const day = readDay(typedDay, timezone, place, problems);
    const kind = typedKind.toLowerCase();
    if (day === undefined) {
      continue;
    }
    if (DAY_KINDS.includes(kind)) {
      days.push([day, [kind, name || null, name || null]]);
    } else {
      const remedy = suggest(kind, DAY_KINDS, "Correct it.");
      problems.push({ place, cause: `"${typedKind}" is not a kind of day.`, remedy });
    }
  }
  return days;
}

function promotionsIn(file: TextFile, timezone: string, problems: Problem[]): Promotion[] {
  const promotions: Promotion[] = [];
  for (const { cells, place } of readSmallCsv(file, PROMOTION_COLUMNS, problems, ["effect"])) {
    // A name finds the earlier promotions, so wide letters and odd spaces must not make it another.
    const plain = cells.map((cell) => cell.normalize("NFKC").replace(/\s+/g, " ").trim());
    const [first = "", last, name = "", typedEffect] = plain;
    const firstDay = readDay(first, timezone, place, problems);
    const lastDay = last ? readDay(last, timezone, place, problems) : firstDay;
    if (firstDay === undefined || lastDay === undefined) {
      continue;
    }
    const effect = typedEffect?.toLowerCase() || "more";
    const promotion = { name, firstDay, lastDay, isLull: effect === "less" };
    const mistake = mistakeInPromotion(promotion, effect, promotions);
    if (mistake) {
      problems.push({ place, ...mistake });
    } else {
      promotions.push(promotion);
    }
  }
  return promotions;
}

function mistakeInPromotion(
  { name, firstDay, lastDay }: Promotion,
  effect: string,
  earlier: readonly Promotion[],
): Problem | undefined {
  if (name === "") {
    return { cause: "The promotion has no name.", remedy: "Give it the same one each time." };
  }
  if (lastDay < firstDay) {
    return { cause: `"${name}" ends before it begins.`, remedy: "Swap the two days." };
  }
  if (!EFFECTS.includes(effect)) {
    return { cause: `"${effect}" is not an effect.`, remedy: "Write more or less." };
  }
  const rival = earlier.find((one) => one.firstDay <= lastDay && firstDay <= one.lastDay);
  return (
    rival && {
      cause: `"${name}" shares days with "${rival.name}".`,
      remedy: "Shorten one, or join the two.",
    }
  );
}

function readDay(
  typed: string,
  timezone: string,
  place: Place,
  problems: Problem[],
): string | undefined {
  const time = parseTime(typed, timezone);
  if (time === undefined) {
    const remedy = "Write the year first, as in 2027-01-01.";
    problems.push({ place, cause: `"${typed}" is not a day.`, remedy });
  }
  return time && dayOf(time);
}
