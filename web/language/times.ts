// The server gives wall-clock times of the project's zone. They are shown as they are, wherever the
// reader is.
import { toDate } from "../../src/support/time.js";
import { LOCALE, t } from "./language.js";
import { formatNumber } from "./numbers.js";

const formats = new Map<string, Intl.DateTimeFormat>();

function formatOf(options: Intl.DateTimeFormatOptions): Intl.DateTimeFormat {
  const key = JSON.stringify(options);
  const format =
    formats.get(key) ?? new Intl.DateTimeFormat(LOCALE, { ...options, timeZone: "UTC" });
  formats.set(key, format);
  return format;
}

export function formatDate(time: string, options: Intl.DateTimeFormatOptions): string {
  return formatOf(options).format(toDate(time));
}

/** Such as "3 Mar, 08:15". */
export function formatTime(time: string): string {
  return formatDate(time, { month: "short", day: "numeric", hour: "2-digit", minute: "2-digit" });
}

export function formatDays(from: string, to: string): string {
  const options = { year: "numeric", month: "short", day: "numeric" } as const;
  if (from === to) {
    return formatDate(from, options);
  }
  const isOneYear = from.slice(0, 4) === to.slice(0, 4);
  const short = isOneYear ? { ...options, year: undefined } : options;
  const [first, last] = t([short, options], [options, short]);
  return `${formatDate(from, first ?? options)} – ${formatDate(to, last ?? options)}`;
}

const SPANS = [
  { unit: "day", seconds: 86_400 },
  { unit: "hour", seconds: 3600 },
  { unit: "minute", seconds: 60 },
];

function largestUnitIn(seconds: number) {
  return SPANS.find((span) => seconds >= span.seconds) ?? { unit: "second", seconds: 1 };
}

/** Such as "1.5 min". */
export function formatSpan(seconds: number): string {
  if (seconds < 1) {
    return `${Math.round(seconds * 1000)}${t(" ms", "毫秒")}`;
  }
  const { unit, seconds: length } = largestUnitIn(seconds);
  return formatNumber(seconds / length, { style: "unit", unit, maximumFractionDigits: 1 });
}

/** Such as "5 minutes ago". */
export function formatAge(seconds: number): string {
  if (seconds < 60) {
    return t("just now", "刚刚");
  }
  const { unit, seconds: length } = largestUnitIn(seconds);
  const format = new Intl.RelativeTimeFormat(LOCALE);
  return format.format(-Math.floor(seconds / length), unit as Intl.RelativeTimeFormatUnit);
}
