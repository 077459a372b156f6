// Some metrics exist only for whole days or months, such as a monthly target.
import { GRAINS, type Grain } from "../support/grains.js";
import type { Problem } from "../support/problem.js";
import { addDays, dayOf } from "../support/time.js";
import { lastDayOf, midnight, startOf } from "./periods.js";
import type { Question } from "./request.js";

/** Why the question asks one of its metrics for less than a whole period, if it does. */
export function partialPeriodIn({
  bases,
  grain,
  from,
  to,
  compare,
}: Question): Problem | undefined {
  for (const { name, whole } of bases) {
    if (whole === undefined) {
      continue;
    }
    const needs = `${name} needs whole ${whole}s`;
    if (grain && GRAINS.indexOf(grain) < GRAINS.indexOf(whole)) {
      return { cause: `${needs}, so it has no figure by ${grain}.`, remedy: `Ask by ${whole}.` };
    }
    const first = from && dayOf(startOf(whole, midnight(from)));
    if (first !== from) {
      return { cause: `${needs}, but the range starts on ${from}.`, remedy: `Start on ${first}.` };
    }
    const last = to && lastDayOf(whole, to);
    if (last !== to) {
      return { cause: `${needs}, but the range ends on ${to}.`, remedy: `End on ${last}.` };
    }
    if (whole !== "day" && compare === "prev" && !grain && !to) {
      const cause = `${needs}, but a range without an end is compared with as many days before it.`;
      return { cause, remedy: `Give a last day, or ask by ${whole}.` };
    }
  }
  return undefined;
}

export interface Warning extends Problem {
  /** The kind of period that is not over, so that the web app can say it in its own words. */
  unfinished?: Grain;
}

/** Warns where the range holds the period that the clock is still in. */
export function unfinishedPeriodsIn({ bases, from, to }: Question, clock: string): Warning[] {
  const today = dayOf(clock);
  const warnings = new Map<string, Warning>();
  for (const { name, whole } of bases) {
    if (whole === undefined || warnings.has(whole)) {
      continue;
    }
    const start = startOf(whole, clock);
    const isLastDay = today === lastDayOf(whole, clock);
    const isAsked = (from ?? today) <= today && (to ?? today) >= today;
    if (isAsked && !isLastDay) {
      warnings.set(whole, {
        unfinished: whole,
        cause: `${name} needs whole ${whole}s, and the one from ${dayOf(start)} is not over.`,
        remedy: `Its figure is provisional. To leave it out, end on ${dayOf(addDays(start, -1))}.`,
      });
    }
  }
  return [...warnings.values()];
}
