// From a tile's question to the API.
import type { MetricEntry } from "../../src/app/catalog.js";
import { within } from "../../src/boards/period.js";
import { commonDimensions, TIME, type TileQuestion } from "../../src/boards/question.js";
import { unique } from "../../src/support/collections.js";
import { GRAINS, isGrain } from "../../src/support/grains.js";
import type { Parameters, Row, Rows } from "../api/client.js";
import { useApi } from "../api/hooks.js";
import type { Site } from "../api/site.js";
import { valueName } from "../language/terms.js";
import { filterTexts } from "./view.js";

export interface Split {
  by?: readonly string[];
  order?: readonly string[] | undefined;
  limit?: number | undefined;
}

export function rangeParameters({ period, where }: TileQuestion): Parameters {
  return { from: period.from, to: period.to, where: filterTexts(where) };
}

export function parametersOf(question: TileQuestion, split: Split = {}): Parameters {
  const { metrics, compare } = question;
  return {
    metrics: metrics.join(),
    by: split.by?.join() || undefined,
    ...rangeParameters(question),
    compare,
    same_time: compare && true,
    order: split.order?.join() || undefined,
    limit: split.limit,
  };
}

export function useFigures(question: TileQuestion | undefined, split?: Split) {
  const parameters = question && parametersOf(question, split);
  return useApi<Rows>("/metrics/query", parameters, { enabled: question !== undefined });
}

export function withoutComparison(question: TileQuestion): TileQuestion {
  return { ...question, compare: undefined };
}

/** Turns `time` into the grain that suits the period. */
export function resolved({ period }: TileQuestion, name: string): string {
  return name === TIME ? period.grain : name;
}

/** `store_name` names each `store`. */
export function namingDimension(metrics: readonly MetricEntry[], name: string): string | undefined {
  const naming = `${name}_name`;
  return commonDimensions(metrics).includes(naming) ? naming : undefined;
}

export function withNames(metrics: readonly MetricEntry[], by: readonly string[]): string[] {
  return unique(by.flatMap((name) => [name, namingDimension(metrics, name) ?? name]));
}

/** What a row calls its value of a dimension. */
export function shownValue(site: Site, row: Row, name: string): string {
  return String(row[`${name}_name`] ?? valueName(site, name, row[name]));
}

/** The question that one row of the answer is the answer to. */
export function narrowed(question: TileQuestion, by: readonly string[], row: Row): TileQuestion {
  const dimensions = by.filter((name) => !isGrain(name));
  const loose = dimensions.filter((name) => !question.joined.includes(name));
  const names = loose.map((name) => `${name}_name`).filter((name) => name in row);
  const own = [...dimensions, ...names].map((name) => [name, [row[name] ?? null]]);
  const grain = GRAINS.find((one) => by.includes(one));
  return {
    ...question,
    period: grain ? within(question.period, grain, String(row[grain])) : question.period,
    // A period was compared as a week or a month, which its days alone do not tell.
    compare: grain ? undefined : question.compare,
    where: { ...question.where, ...Object.fromEntries(own) },
  };
}
