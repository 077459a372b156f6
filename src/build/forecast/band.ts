// Draws the limits around an expectation, and gives a day its light.
import type { JudgedDay, Light } from "../../warehouse/forecasts.js";
import type { Expectation } from "./expectation.js";
import { NEXT_TO_NOTHING, type Outlook } from "./routine.js";
import { middleMean, root, square } from "./statistics.js";

/** In standard deviations. */
const RED_FROM = 4;
const AMBER_FROM = 2.5;
/** The standard deviation of the root of a count of chance events. */
const CHANCE_IN_A_COUNT = 0.5;
/** A precedent is one day, with noise of its own. */
const PRECEDENT_WIDENS = 1.5;
const SIGNIFICANT_DIGITS = 4;

export interface Scale {
  /** The figure is a whole number. */
  isCount: boolean;
  /** A day within this fraction of what is expected is never red. */
  tolerance: number;
}

export type Verdict = Omit<JudgedDay, "day" | "actual" | "occasion">;

export function verdictOn(
  actual: number,
  { ground, figures, isOpenBelow, isOpenAbove }: Expectation,
  outlook: Outlook,
  { isCount, tolerance }: Scale,
): Verdict {
  const noise = Math.max(outlook.spread, isCount ? CHANCE_IN_A_COUNT : 0);
  const [least, most] = [Math.min(...figures), Math.max(...figures)];
  // A peak strays by more than a mean day does.
  const peak = Math.max(1, root(middleMean(figures) / outlook.level));
  const spread = ground === "precedent" ? noise * peak * PRECEDENT_WIDENS : noise;
  // However erratic the days are, one that is all but empty stands out.
  const floor = outlook.isRarelyEmpty && least > 0 ? least * NEXT_TO_NOTHING : -Infinity;

  function limitsAt(deviations: number): [number, number] {
    const slack = (tolerance * deviations) / RED_FROM;
    const low = Math.min(square(root(least) - deviations * spread), least * (1 - slack));
    const high = Math.max(square(root(most) + deviations * spread), most * (1 + slack));
    // A limit below zero tells nothing of a figure that is not.
    const shownLow = Math.max(low, floor, actual < 0 ? -Infinity : 0);
    return [rounded(shownLow, isCount, Math.floor), rounded(high, isCount, Math.ceil)];
  }
  const [low, high] = limitsAt(RED_FROM);
  const [usualLow, usualHigh] = limitsAt(AMBER_FROM);

  function light(): Light {
    if ((actual < low && !isOpenBelow) || (actual > high && !isOpenAbove)) {
      return "red";
    }
    const isUnusual = actual < usualLow || actual > usualHigh;
    return isUnusual || isOpenBelow || isOpenAbove ? "amber" : "green";
  }
  return {
    expected: rounded(middleMean(figures), isCount, Math.round),
    low: isOpenBelow ? null : low,
    high: isOpenAbove ? null : high,
    light: light(),
    ground,
  };
}

/** The limits are rounded outwards before they are applied, so those shown are those that hold. */
function rounded(value: number, isCount: boolean, round: (value: number) => number): number {
  if (isCount || value === 0 || Math.abs(value) >= 10 ** SIGNIFICANT_DIGITS) {
    return round(value);
  }
  const scale = 10 ** (SIGNIFICANT_DIGITS - 1 - Math.floor(Math.log10(Math.abs(value))));
  return round(value * scale) / scale;
}
