// Wall-clock days ("2026-03-01") and times ("2026-03-01 08:00:00") in the project's zone. The
// arithmetic borrows UTC, which has no daylight saving, so the machine's zone never matters.

const TYPED_TIME = /^(\d{4})[-/](\d\d?)[-/](\d\d?)(?:[ T](\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)?)?$/;
const WITH_OFFSET = /^(.*:\d\d(?:\.\d+)?) ?(Z|[+-]\d\d:?\d\d)$/;

export const DURATION = /^\d{1,6}[smhd]$/;
const UNIT_SECONDS = { s: 1, m: 60, h: 3600, d: 86_400 };

/** Of a duration such as `30m`. */
export function secondsIn(text: string): number | undefined {
  const unit = text.slice(-1) as keyof typeof UNIT_SECONDS;
  return DURATION.test(text) ? Number.parseInt(text, 10) * UNIT_SECONDS[unit] : undefined;
}

export function toDate(time: string): Date {
  return new Date(`${time.length === 10 ? `${time}T00:00:00` : time.replace(" ", "T")}Z`);
}

export function fromDate(date: Date): string {
  return date.toISOString().slice(0, 19).replace("T", " ");
}

export function dayOf(time: string): string {
  return time.slice(0, 10);
}

export function addSeconds(time: string, seconds: number): string {
  return fromDate(new Date(toDate(time).getTime() + seconds * 1000));
}

export function addDays(time: string, days: number): string {
  return addSeconds(time, days * 86_400);
}

/** A day that the month lacks becomes its last. */
export function addMonths(time: string, months: number): string {
  const date = toDate(time);
  const day = date.getUTCDate();
  date.setUTCMonth(date.getUTCMonth() + months + 1, 0);
  date.setUTCDate(Math.min(day, date.getUTCDate()));
  return fromDate(date);
}

export function earliest(one: string, other: string): string {
  return [one, other].toSorted()[0] ?? one;
}

export function latest(one: string, other: string): string {
  return [one, other].toSorted()[1] ?? one;
}

export function secondsBetween(start: string, end: string): number {
  return (toDate(end).getTime() - toDate(start).getTime()) / 1000;
}

export function wallClock(instant: Date, timezone: string): string {
  // Swedish is the locale that writes times the ISO way.
  return instant.toLocaleString("sv-SE", { timeZone: timezone });
}

/** Reads a day or a time as typed. One that names an offset is converted into `timezone`. */
export function parseTime(typed: string, timezone: string): string | undefined {
  const [, local = typed.trim(), offset] = WITH_OFFSET.exec(typed.trim()) ?? [];
  const fields = TYPED_TIME.exec(local)?.slice(1);
  if (!fields) {
    return undefined;
  }
  const [year, month, day, hour, minute, second] = fields.map((field) =>
    (field ?? "0").padStart(2, "0"),
  );
  const time = `${year}-${month}-${day} ${hour}:${minute}:${second}`;
  const date = toDate(time);
  if (Number.isNaN(date.getTime()) || fromDate(date) !== time) {
    return undefined;
  }
  return offset ? wallClock(new Date(`${time.replace(" ", "T")}${offset}`), timezone) : time;
}

/** The zone's name as the time zone database spells it, or undefined if there is no such zone. */
export function canonicalZone(name: string): string | undefined {
  try {
    return new Intl.DateTimeFormat("en", { timeZone: name }).resolvedOptions().timeZone;
  } catch {
    return undefined;
  }
}
