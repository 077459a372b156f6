// A question as it is asked, and the same question checked against the project.
import { metricsIn } from "../project/formula.js";
import type { BaseMetric, Metric, Project } from "../project/project.js";
import { known, unique } from "../support/collections.js";
import { GRAINS, type Grain, isGrain } from "../support/grains.js";
import { type Problem, usageError } from "../support/problem.js";
import { dayOf, parseTime } from "../support/time.js";
import { suggest } from "../support/words.js";
import type { FilterValue } from "./typed.js";
import { partialPeriodIn } from "./whole-periods.js";

/** No day follows it, so a range up to it has no end. */
const LAST_DAY = "9999-12-31";

export type Comparison = "yoy" | "prev";

export interface MetricRequest {
  metrics: readonly string[];
  /** Dimensions and time grains. */
  by?: readonly string[] | undefined;
  /** Days, both included. */
  from?: string | undefined;
  to?: string | undefined;
  /** Per dimension, the value or values to keep. */
  where?: Readonly<Record<string, FilterValue | readonly FilterValue[]>> | undefined;
  compare?: Comparison | undefined;
  /** Compares the clock's day only as far as its rows have come. */
  sameTime?: boolean | undefined;
  /** Columns of the answer. A leading `-` puts the largest first. */
  order?: readonly string[] | undefined;
}

export interface Question {
  metrics: Metric[];
  /** What they come down to, once formulas are opened. */
  bases: BaseMetric[];
  by: string[];
  /** The finest one in `by`. */
  grain: Grain | undefined;
  /** The rest of `by`. */
  dimensions: string[];
  from: string | undefined;
  to: string | undefined;
  filters: [dimension: string, values: readonly FilterValue[]][];
  compare: Comparison | undefined;
  sameTime: boolean;
  order: readonly string[];
  warnings: Problem[];
}

export function basesOf(project: Pick<Project, "metrics">, metric: Metric): BaseMetric[] {
  return metric.kind === "base"
    ? [metric]
    : metricsIn(metric.formula).flatMap((name) => basesOf(project, known(project.metrics, name)));
}

/** The model and the dimension tables that a metric reads. */
export function tablesOf({ model, dimensions }: BaseMetric): string[] {
  return [model, ...Object.values(dimensions).flatMap(({ table }) => table ?? [])];
}

/** The dimensions that a metric's file names, and by which it can be asked. */
export function declaredDimensions({ dimensions, notBy }: BaseMetric): string[] {
  return Object.keys(dimensions).filter((name) => !notBy?.includes(name));
}

export function toQuestion(project: Project, request: MetricRequest): Question {
  if (request.metrics.length === 0) {
    throw usageError({ cause: "No metric is named.", remedy: `"tallyhouse metric" lists them.` });
  }
  const metrics = unique(request.metrics).map((name) => findMetric(project, name));
  const bases = unique(metrics.flatMap((metric) => basesOf(project, metric)));
  const by = unique(request.by ?? []);
  const to = parseDay(request.to, "to");
  const question: Question = {
    metrics,
    bases,
    by,
    grain: GRAINS.find((grain) => by.includes(grain)),
    dimensions: by.filter((name) => !isGrain(name)),
    from: parseDay(request.from, "from"),
    to: to === LAST_DAY ? undefined : to,
    filters: Object.entries(request.where ?? {}).map(([name, values]) => [name, [values].flat()]),
    compare: request.compare,
    sameTime: request.sameTime ?? false,
    order: request.order ?? [],
    warnings: [],
  };
  const mistake = mistakeIn(question) ?? partialPeriodIn(question);
  if (mistake) {
    throw usageError(mistake);
  }
  const unbounded = question.from || question.to ? bases.filter(hasNoTime) : [];
  const warnings = unbounded.map(({ name }) => ({
    cause: `${name} has no time, so the range of days does not apply to it.`,
    remedy: "It shows how things stand at the clock.",
  }));
  return { ...question, warnings };
}

function hasNoTime({ timing }: BaseMetric): boolean {
  return timing.kind === "now" || timing.kind === "timeless";
}

export function findMetric(project: Project, name: string): Metric {
  const metric = project.metrics.get(name);
  if (!metric) {
    const remedy = suggest(name, [...project.metrics.keys()], `"tallyhouse metric" lists them.`);
    throw usageError({ cause: `There is no metric "${name}".`, remedy });
  }
  return metric;
}

function parseDay(typed: string | undefined, option: string): string | undefined {
  const time = typed === undefined ? undefined : parseTime(typed, "UTC");
  if (typed !== undefined && !time?.endsWith("00:00:00")) {
    const remedy = "Write one such as 2026-03-01.";
    throw usageError({ cause: `"${typed}" is not a day, as ${option} needs.`, remedy });
  }
  return time && dayOf(time);
}

function mistakeIn({
  bases,
  by,
  grain,
  from,
  to,
  compare,
  filters,
}: Question): Problem | undefined {
  const timeless = bases.find(hasNoTime);
  if (timeless && (grain || compare)) {
    return {
      cause: `${timeless.name} describes one moment, so it takes no ${grain ? "time grain" : "comparison"}.`,
      remedy: "Ask for it by itself.",
    };
  }
  if (from && to && from > to) {
    return { cause: `The range from ${from} to ${to} is empty.`, remedy: "Swap the two days." };
  }
  if (grain === "week" && by.some((name) => name !== grain && isGrain(name))) {
    return { cause: "A week can lie in two months or years.", remedy: "Keep one of the grains." };
  }
  if (compare !== undefined && compare !== "yoy" && compare !== "prev") {
    return { cause: `There is no comparison "${compare}".`, remedy: "Choose yoy or prev." };
  }
  if (compare && !grain && !from) {
    return {
      cause: "A comparison needs a period.",
      remedy: "Give a time grain, or a first day with from.",
    };
  }
  const filteredGrain = filters.find(([name]) => isGrain(name));
  return (
    filteredGrain && {
      cause: `"${filteredGrain[0]}" is a time grain.`,
      remedy: "Limit time with from and to.",
    }
  );
}
