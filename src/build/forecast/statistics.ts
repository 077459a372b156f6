// Summaries that a few wild values do not move.
import { sum } from "../../support/collections.js";

/** An error is wild if it is this many times the median one: some five standard deviations. */
const WILD = 7;

function ascending(values: readonly number[]): number[] {
  return values.toSorted((one, other) => one - other);
}

/** The mean of the middle half. Of three values, it is the median. */
export function middleMean(values: readonly number[]): number {
  const cut = values.length < 3 ? 0 : Math.max(1, Math.floor(values.length / 4));
  const middle = ascending(values).slice(cut, values.length - cut);
  return sum(middle) / Math.max(middle.length, 1);
}

/** The standard deviation of the errors that are not wild. */
export function spreadOf(errors: readonly number[]): number {
  const sizes = ascending(errors.map(Math.abs));
  const median = sizes[Math.floor(sizes.length / 2)] ?? 0;
  const tame = sizes.filter((size) => size <= WILD * median);
  return Math.sqrt(sum(tame.map(square)) / Math.max(tame.length, 1));
}

/** On this scale, the chance in a count is as large on a quiet day as on a busy one. */
export function root(value: number): number {
  return Math.sign(value) * Math.sqrt(Math.abs(value));
}

export function square(value: number): number {
  return value * Math.abs(value);
}
