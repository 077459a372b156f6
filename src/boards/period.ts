// From the name of a period to its days. The web app runs this too, so it needs nothing of Node.
import { add, lastDayOf, midnight, startOf } from "../metrics/periods.js";
import { GRAINS, type Grain } from "../support/grains.js";
import { daysIn, RECENT_PERIOD } from "../support/period-names.js";
import { addDays, dayOf, earliest, latest, secondsBetween } from "../support/time.js";

export interface Period {
  /** Both included. All of time has neither. */
  from?: string | undefined;
  to?: string | undefined;
  /** The one that suits a chart. */
  grain: Grain;
}

export function grainOfLetter(letter: string): Grain {
  return GRAINS.find((grain) => grain.startsWith(letter)) ?? "day";
}

/** A period that is under way runs to its end, so that it is compared with one of its own kind. */
export function periodOf(name: string, clock: string): Period {
  if (name === "today" || name === "yesterday") {
    const day = dayOf(addDays(clock, name === "today" ? 0 : -1));
    return between(day, day);
  }
  const [, count, letter = ""] = RECENT_PERIOD.exec(name) ?? [];
  if (count === undefined) {
    const days = daysIn(name);
    return days ? between(...days) : { grain: "month" };
  }
  const grain = grainOfLetter(letter);
  const from = dayOf(add(grain, startOf(grain, clock), 1 - Number(count)));
  const period = between(from, lastDayOf(grain, clock));
  return Number(count) > 3 ? { ...period, grain } : period;
}

function between(from: string, to: string): Period {
  const days = secondsBetween(from, to) / 86_400 + 1;
  if (days <= 2) {
    return { from, to, grain: "hour" };
  }
  return { from, to, grain: days <= 120 ? "day" : "month" };
}

/** For a metric that exists only for whole periods, such as a monthly target. */
export function widened({ from, to, grain }: Period, whole: Grain): Period {
  return {
    from: from && dayOf(startOf(whole, midnight(from))),
    to: to && lastDayOf(whole, to),
    grain: GRAINS.indexOf(grain) < GRAINS.indexOf(whole) ? whole : grain,
  };
}

/** The days of one row of an answer, such as a month, as far as they lie within the period. */
export function within(period: Period, grain: Grain, start: string): Period {
  const [first, last] = [dayOf(start), grain === "hour" ? dayOf(start) : lastDayOf(grain, start)];
  const { from = first, to = last } = period;
  return between(latest(from, first), earliest(to, last));
}
