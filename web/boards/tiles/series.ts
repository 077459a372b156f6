// From rows to the lines or bars of a chart.
import type { MetricEntry } from "../../../src/app/catalog.js";
import type { Period } from "../../../src/boards/period.js";
import { add, midnight, windowsOf } from "../../../src/metrics/periods.js";
import type { Grain } from "../../../src/support/grains.js";
import { addDays, dayOf, toDate } from "../../../src/support/time.js";
import type { Cell, Row } from "../../api/client.js";
import { numberOf } from "../../language/figures.js";

/** More than a screen has dots for. */
export const MOST_POINTS = 2000;

/** Every period of the range, also those without rows, spelled as an answer spells them. */
export function periodsIn(grain: Grain, { from, to }: Period, rows: readonly Row[]): string[] {
  const given = rows
    .flatMap((row) => row[grain] ?? [])
    .map(String)
    .toSorted();
  const [first, last] = [from ?? given[0], to ?? given.at(-1)];
  if (first === undefined || last === undefined) {
    return [];
  }
  const end = addDays(midnight(last), 1);
  // Nothing draws more than so many, and a typed range may be centuries long.
  const reach = add(grain, midnight(first), MOST_POINTS + 1);
  const windows = windowsOf(grain, midnight(first), toDate(reach) < toDate(end) ? reach : end);
  return windows.map(({ period }) => (grain === "hour" ? period : dayOf(period)));
}

export function isSum({ aggregate }: MetricEntry): boolean {
  return aggregate === "sum" || aggregate === "count";
}

export function byKey(rows: readonly Row[], name: string): Map<Cell | undefined, Row> {
  return new Map(rows.map((row) => [row[name], row]));
}

/** A period without rows has sold nothing, but has no average. One that has not begun has neither. */
export function valuesOver(
  periods: readonly string[],
  rows: ReadonlyMap<Cell | undefined, Row>,
  metric: MetricEntry,
  clock: string,
  column = metric.name,
): (number | undefined)[] {
  const startsAtZero = isSum(metric) || metric.aggregate === "count_distinct";
  return periods.map((period) => {
    const value = numberOf(rows.get(period)?.[column]);
    if (period > clock && column === metric.name) {
      return value || undefined;
    }
    return value ?? (startsAtZero && period <= clock ? 0 : undefined);
  });
}
