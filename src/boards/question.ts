// What a tile asks under the reader's period and filters. The web app runs this too.
import type { Comparison } from "../metrics/request.js";
import type { Filters } from "../metrics/typed.js";
import type { Tile } from "../project/schemas/board.js";
import { GRAINS, type Grain } from "../support/grains.js";
import { type Period, periodOf, widened } from "./period.js";

/** What decides how a metric can be asked. */
export interface MetricFacts {
  name: string;
  dimensions: readonly string[];
  joined: readonly string[];
  hasTime: boolean;
  takesRange: boolean;
  whole?: Grain | undefined;
}

/** What the reader chose, and what the board fixes. */
export interface View {
  clock: string;
  period: string;
  compare: Comparison | undefined;
  where: Filters;
  fixed: Filters;
}

export interface TileQuestion {
  metrics: string[];
  period: Period;
  hasTime: boolean;
  compare: Comparison | undefined;
  where: Filters;
  /** The dimensions whose values keep one name. Those of others may have had several. */
  joined: string[];
  /** The reader's filters that do not hold in it. The tile has to say so. */
  ignored: string[];
}

/** Stands for the grain that suits the period. */
export const TIME = "time";

export function commonDimensions(metrics: readonly MetricFacts[]): string[] {
  const [first, ...others] = metrics;
  const isCommon = (name: string) => others.every(({ dimensions }) => dimensions.includes(name));
  return first?.dimensions.filter(isCommon) ?? [];
}

export function questionOf(
  tile: Pick<Tile, "where" | "period" | "compare">,
  metrics: readonly MetricFacts[],
  view: View,
): TileQuestion {
  const fixed = { ...view.fixed, ...tile.where };
  const dimensions = commonDimensions(metrics);
  const holds = (name: string) => dimensions.includes(name) && !Object.hasOwn(fixed, name);
  const chosen = Object.entries(view.where).filter(([name]) => holds(name));

  const takesRange = metrics.some((metric) => metric.takesRange);
  const asked = periodOf(takesRange ? (tile.period ?? view.period) : "all", view.clock);
  const whole = GRAINS.findLast((grain) => metrics.some((metric) => metric.whole === grain));
  const period = whole ? widened(asked, whole) : asked;
  const hasTime = metrics.every((metric) => metric.hasTime);
  return {
    metrics: metrics.map(({ name }) => name),
    period,
    hasTime,
    compare: hasTime && period.from && tile.compare !== "none" ? view.compare : undefined,
    where: { ...Object.fromEntries(chosen), ...fixed },
    joined: dimensions.filter((name) => metrics.every(({ joined }) => joined.includes(name))),
    ignored: Object.keys(view.where).filter((name) => !holds(name)),
  };
}

/** Whether it shows the rows behind its metrics, and not their figures. */
export function showsRows({ show }: Pick<Tile, "show">): boolean {
  return show === "list" || show === "timeline" || show === "floor";
}
