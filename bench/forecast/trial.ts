// Spoils some days of a series, leaves them in its history, and counts what the check makes of it.
import type { CalendarDay } from "../../src/build/forecast/days.js";
import { judgeDays } from "../../src/build/forecast/judge.js";
import { createRandom } from "../../src/simulate/random.js";
import type { JudgedDay } from "../../src/warehouse/forecasts.js";

const FACTORS = { sound: 1, halved: 0.5, doubled: 2, empty: 0 };
/** Of each fault. Together they spoil about one day in two weeks. */
const CHANCE = 0.025;

type Fate = keyof typeof FACTORS;

export interface Outcome extends JudgedDay {
  fate: Fate;
}

/** Without the days in which the check still learns. */
export function trial(
  days: readonly CalendarDay[],
  values: readonly number[],
  seed: string,
): Outcome[] {
  const random = createRandom(`faults ${seed}`);
  const faults: Fate[] = ["halved", "doubled", "empty"];
  const fates = days.map(() => faults[Math.floor(random.fraction() / CHANCE)] ?? "sound");
  const fateAt = (at: number) => fates[at] ?? "sound";
  const isCount = values.every(Number.isInteger);
  const series = days.map((day, at) => {
    const value = (values[at] ?? 0) * FACTORS[fateAt(at)];
    return { ...day, value: isCount ? Math.round(value) : value };
  });
  return judgeDays(series, { tolerance: 0.25, accept: [] })
    .map((day, at) => ({ ...day, fate: fateAt(at) }))
    .filter(({ ground }) => ground !== "learning");
}

/** The share of the days of one fate that got this light. */
export function shareOf(outcomes: readonly Outcome[], fate: Fate, light = "red"): number {
  const own = outcomes.filter((one) => one.fate === fate);
  return own.filter((one) => one.light === light).length / own.length;
}
