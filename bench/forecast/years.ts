// Daily volumes of simulated years, from the rhythm that the packs' simulators play.
import { type CalendarDay, calendarDays } from "../../src/build/forecast/days.js";
import { type Calendar, loadCalendar, type Promotion } from "../../src/project/calendar.js";
import { periodUntil } from "../../src/simulate/period.js";
import { createRandom } from "../../src/simulate/random.js";
import { createRhythm } from "../../src/simulate/rhythm.js";

export const YEAR = { first: "2026-01-01", last: "2026-12-31", days: 365 };

/** Each one's weekdays, from Monday on, and how much of a festival reaches it. */
export const BUSINESSES = {
  express: { weekdays: [116, 110, 105, 102, 98, 82, 74], promotions: 1 },
  stores: { weekdays: [78, 76, 78, 80, 100, 155, 145], promotions: 0.2 },
  online: { weekdays: [104, 102, 102, 100, 96, 96, 100], promotions: 1 },
  offices: { weekdays: [120, 122, 120, 120, 112, 40, 28], promotions: 0 },
};

export const PROMOTIONS: Promotion[] = [
  { name: "618", firstDay: "2026-06-18", lastDay: "2026-06-21", isLull: false },
  { name: "双11", firstDay: "2026-11-11", lastDay: "2026-11-14", isLull: false },
];

type Business = (typeof BUSINESSES)[keyof typeof BUSINESSES];

const PERIOD = periodUntil("2027-01-01 00:00:00", YEAR.days);
/** No festival reaches it. */
const CALM_DAY = 100;

export function daysOfYear(holidays: Calendar["holidays"]): CalendarDay[] {
  const calendar = { ...loadCalendar(holidays, () => [], []), promotions: PROMOTIONS };
  return calendarDays(calendar, YEAR.first, YEAR.last);
}

function played(business: Business, seed: string, perDay: number): number[] {
  const run = { period: PERIOD, random: createRandom(seed), volume: perDay * YEAR.days };
  const rhythm = createRhythm(run, { ...business, hours: Array<number>(24).fill(1) });
  return Array.from({ length: YEAR.days }, (_, day) => {
    let rows = 0;
    rhythm.play(day, () => rows++);
    return rows;
  });
}

/** The rhythm has six festivals. This keeps those of `PROMOTIONS`, and calms the others. */
export function simulatedYear(business: Business, seed: string, perDay = 2000): number[] {
  const calm = played({ ...business, promotions: 0 }, seed, perDay);
  const festive = played(business, seed, perDay);
  const scale = (calm[CALM_DAY] ?? 1) / (festive[CALM_DAY] ?? 1);
  return calm.map((rows, at) => {
    const day = PERIOD.dateOf(at);
    const isPromoted = PROMOTIONS.some((one) => one.firstDay <= day && day <= one.lastDay);
    return isPromoted ? Math.round((festive[at] ?? 0) * scale) : rows;
  });
}
