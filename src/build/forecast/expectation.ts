// What a day may bring, given the routine and the holidays and promotions before it.
import type { JudgedDay } from "../../warehouse/forecasts.js";
import type { CalendarDay, Occasion } from "./days.js";
import type { Outlook } from "./routine.js";
import { middleMean } from "./statistics.js";

const SUNDAY = 0;
const PROMOTIONS_REMEMBERED = 3;
/** Holidays that were this near to ordinary days have made no difference. */
const NO_DIFFERENCE = 0.1;
/** It takes so many days of a holiday to tell that. */
const TELLING_DAYS = 2;

/** A day of a holiday or promotion that was not red. */
export interface Precedent extends CalendarDay {
  value: number;
  /** The level at the time, and what the day would have brought without its occasion. */
  level: number;
  usual: number;
}

export interface Expectation {
  ground: JudgedDay["ground"];
  /** Each is a way in which the day may go. The band takes in all of them. */
  figures: number[];
  /** Nothing is known of how far it may go to that side. */
  isOpenBelow?: boolean | undefined;
  isOpenAbove?: boolean | undefined;
}

export function usualOn({ weekday }: { weekday: number }, { level, shares }: Outlook): number {
  return level * (shares[weekday] ?? 0);
}

export function expectationOf(
  day: CalendarDay,
  outlook: Outlook,
  precedents: readonly Precedent[],
): Expectation {
  const plain = withoutPromotion(day, outlook, precedents);
  const { promotion } = day;
  if (!promotion) {
    return plain;
  }
  // In a promotion of another length, the peak need not lie on the same day.
  const alike = precedents.filter(
    ({ promotion: earlier }) =>
      earlier?.name === promotion.name &&
      earlier.days === promotion.days &&
      earlier.position === promotion.position,
  );
  if (alike.length === 0) {
    const side = promotion.isLull ? { isOpenBelow: true } : { isOpenAbove: true };
    return { ...plain, ...side, ground: "no_precedent" };
  }
  const figures = alike
    .slice(-PROMOTIONS_REMEMBERED)
    .flatMap((earlier) => plain.figures.flatMap((usual) => repeated(earlier, usual, outlook)));
  return {
    ...plain,
    figures,
    ground: plain.ground === "no_precedent" ? plain.ground : "precedent",
  };
}

function withoutPromotion(
  day: CalendarDay,
  outlook: Outlook,
  precedents: readonly Precedent[],
): Expectation {
  const { level, shares } = outlook;
  const usual = usualOn(day, outlook);
  const { holiday } = day;
  if (day.isMakeUp) {
    // Some businesses follow the working week, and some the weekday.
    return { ground: "make_up_day", figures: [usual, level * middleMean(shares.slice(1, 6))] };
  }
  if (!holiday) {
    return { ground: "weekday", figures: [usual] };
  }
  const holidays = precedents.filter((one) => one.holiday && !one.promotion);
  const lastTime = daysOfLast(
    holidays,
    ({ name, firstDay }) => name === holiday.name && firstDay < holiday.firstDay,
  );
  const isLikeWeekday = makeNoDifference(
    lastTime.length > 0 ? lastTime : tellingOf(holiday, holidays),
  );
  if (isLikeWeekday) {
    return { ground: "holiday_like_weekday", figures: [usual] };
  }
  if (lastTime.length > 0) {
    const figures = lastTime.flatMap((earlier) => repeated(earlier, usual, outlook));
    return { ground: "precedent", figures };
  }
  const figures = [usual, level * (shares[SUNDAY] ?? 0)];
  return { ground: "no_precedent", figures, isOpenBelow: true, isOpenAbove: true };
}

/** An occasion may bring the same on any weekday, or multiply what that weekday brings. */
function repeated(earlier: Precedent, usual: number, { level }: Outlook): number[] {
  const same = (level * earlier.value) / earlier.level;
  return earlier.usual > 0 ? [same, (usual * earlier.value) / earlier.usual] : [same];
}

function daysOfLast(days: readonly Precedent[], isWanted: (holiday: Occasion) => boolean) {
  const last = days.findLast(({ holiday }) => holiday && isWanted(holiday))?.holiday;
  return days.filter(({ holiday }) => last && holiday?.firstDay === last.firstDay);
}

/**
 * For a holiday that is new: its own first days, or else the last one that was no shorter. A long
 * weekend says nothing of the Spring Festival.
 */
function tellingOf(holiday: Occasion, holidays: readonly Precedent[]): Precedent[] {
  const own = daysOfLast(holidays, ({ firstDay }) => firstDay === holiday.firstDay);
  const other = daysOfLast(
    holidays,
    ({ firstDay, days }) => firstDay < holiday.firstDay && days >= holiday.days,
  );
  return [own, other].find(({ length }) => length >= TELLING_DAYS) ?? [];
}

function makeNoDifference(days: readonly Precedent[]): boolean {
  const alike = days.filter(({ value, usual }) => Math.abs(value - usual) <= NO_DIFFERENCE * usual);
  return alike.length * 3 >= days.length * 2 && days.length > 0;
}
