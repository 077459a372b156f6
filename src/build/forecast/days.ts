// What the calendar says of each day in a range.
import type { Calendar, Promotion } from "../../project/calendar.js";
import { addDays, dayOf, secondsBetween, toDate } from "../../support/time.js";

/** A holiday or a promotion, which is known again by its name. */
export interface Occasion {
  name: string;
  firstDay: string;
  days: number;
}

export interface CalendarDay {
  day: string;
  /** 0 is Sunday. */
  weekday: number;
  isMakeUp: boolean;
  holiday: Occasion | undefined;
  /** `position` counts its days from 0. */
  promotion: (Occasion & { position: number; isLull: boolean }) | undefined;
}

export function dayAfter(day: string, days = 1): string {
  return dayOf(addDays(day, days));
}

export function daysBetween(first: string, last: string): number {
  return secondsBetween(first, last) / 86_400;
}

export function isOrdinary({ isMakeUp, holiday, promotion }: CalendarDay): boolean {
  return !isMakeUp && !holiday && !promotion;
}

/** Both ends are included. */
export function calendarDays(calendar: Calendar, first: string, last: string): CalendarDay[] {
  return Array.from({ length: daysBetween(first, last) + 1 }, (_, at) => {
    const day = dayAfter(first, at);
    const promotion = calendar.promotions.find((one) => one.firstDay <= day && day <= one.lastDay);
    return {
      day,
      weekday: toDate(day).getUTCDay(),
      isMakeUp: calendar.days.get(day)?.[0] === "make_up",
      holiday: holidayAround(calendar, day),
      promotion: promotion && placeIn(promotion, day),
    };
  });
}

function placeIn({ name, firstDay, lastDay, isLull }: Promotion, day: string) {
  const days = daysBetween(firstDay, lastDay) + 1;
  return { name, firstDay, days, position: daysBetween(firstDay, day), isLull };
}

/** Days off in a row are one holiday, as when Mid-autumn falls within the week of National Day. */
function holidayAround({ days }: Calendar, day: string): Occasion | undefined {
  const isOff = (one: string) => days.get(one)?.[0] === "holiday";
  function endTowards(step: number): string {
    let end = day;
    while (isOff(dayAfter(end, step))) {
      end = dayAfter(end, step);
    }
    return end;
  }
  if (!isOff(day)) {
    return undefined;
  }
  const [firstDay, lastDay] = [endTowards(-1), endTowards(1)];
  const length = daysBetween(firstDay, lastDay) + 1;
  const middle = dayAfter(firstDay, Math.floor(length / 2));
  return { name: days.get(middle)?.[1] ?? "holiday", firstDay, days: length };
}
