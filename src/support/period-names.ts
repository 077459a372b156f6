// How a board's file and an address name a stretch of days.
import { dayOf, parseTime } from "./time.js";

/** So many days, weeks, months, quarters or years, of which the last is the clock's own. */
export const RECENT_PERIOD = /^([1-9]\d{0,2})([dwmqy])$/;

function isDay(text: string): boolean {
  const time = parseTime(text, "UTC");
  return time !== undefined && dayOf(time) === text && text >= "1000" && text < "9999";
}

/** The first and last day of a name such as `2026-03-01..2026-03-31`. */
export function daysIn(name: string): [from: string, to: string] | undefined {
  const [from = "", to = "", ...more] = name.split("..");
  return more.length === 0 && isDay(from) && isDay(to) && from <= to ? [from, to] : undefined;
}

export function isPeriodName(name: string): boolean {
  const isWord = ["today", "yesterday", "all"].includes(name);
  return isWord || RECENT_PERIOD.test(name) || daysIn(name) !== undefined;
}
