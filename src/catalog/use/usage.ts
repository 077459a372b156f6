// Sums up the daybook: how much each table and metric is read, beside what it costs.

import {
  addToPage,
  metricKey,
  type Page,
  type ReaderKind,
  tableKey,
} from "../../control/entries.js";
import type { Project, Table } from "../../project/project.js";
import { reachable } from "../../support/collections.js";
import { addDays, dayOf, secondsBetween } from "../../support/time.js";
import { inputKeysOf } from "./entries-of.js";
import type { Stored } from "./storage.js";

export const SPANS = [30, 60, 90] as const;
export const HEATS = ["hot", "warm", "normal", "cold"] as const;

/** The share of the last 30 days on which it was needed: each working day, or each week. */
const HOT_SHARE = 2 / 3;
const WARM_SHARE = 1 / 8;

export type Daybook = ReadonlyMap<string, Page>;

export type Reads = Record<(typeof SPANS)[number], number>;

export interface Use extends Record<ReaderKind, Reads> {
  name: string;
  kind: Table["kind"] | "metric";
  heat: (typeof HEATS)[number];
  /** The last day on which a person or an export read it, or something made from it. */
  neededOn: string | null;
  /** Since it was first counted, today included. */
  watchedDays: number;
  /** Over 30 days: landing and building a table, or answering a metric. */
  seconds: number;
  rows: number | null;
  bytes: number | null;
}

export function keyOf({ kind, name }: Pick<Use, "kind" | "name">): string {
  return kind === "metric" ? metricKey(name) : tableKey(name);
}

function firstOf(days: number, today: string): string {
  return dayOf(addDays(today, 1 - days));
}

/** Today is one of the days. */
export function totalOver(daybook: Daybook, days: number, today: string): Page {
  const first = firstOf(days, today);
  const total: Page = new Map();
  for (const [day, page] of daybook) {
    addToPage(total, day >= first ? page : []);
  }
  return total;
}

/**
 * For each asset, the days on which it was needed. A model's read is no need by itself, or all that
 * feeds a forgotten model would be hot.
 */
function daysNeeded(project: Project, daybook: Daybook): Map<string, string[]> {
  const inputs = inputKeysOf(project);
  const days = new Map<string, string[]>();
  for (const [day, page] of daybook) {
    const read = [...page].filter(([, { people, exports }]) => people || exports);
    const keys = read.map(([key]) => key);
    for (const key of reachable(keys, (one) => inputs.get(one))) {
      days.set(key, [...(days.get(key) ?? []), day]);
    }
  }
  return days;
}

function heatOf(needed: readonly string[], watchedDays: number, [month, quarter]: string[]) {
  const since = (first = "") => needed.filter((day) => day >= first).length;
  const share = since(month) / Math.min(Math.max(watchedDays, 1), 30);
  if (share >= WARM_SHARE) {
    return share >= HOT_SHARE ? "hot" : "warm";
  }
  return since(quarter) > 0 ? "normal" : "cold";
}

/** Tables in the order of their build, and then metrics. */
export function usageOf(
  project: Project,
  daybook: Daybook,
  storage: ReadonlyMap<string, Stored>,
  today: string,
): Use[] {
  const [month, twoMonths, quarter] = SPANS.map((days) => totalOver(daybook, days, today));
  const firstDays = [firstOf(30, today), firstOf(90, today)];
  const needs = daysNeeded(project, daybook);
  const pages = [...daybook];
  const daysFrom = (first: string | undefined) =>
    first ? secondsBetween(first, today) / 86_400 + 1 : 0;
  const metrics = [...project.metrics.keys()].map((name) => ({ name, kind: "metric" as const }));

  return [...project.tables.values(), ...metrics].map(({ name, kind }) => {
    const key = keyOf({ name, kind });
    const readsBy = (by: ReaderKind): Reads => ({
      30: month?.get(key)?.[by] ?? 0,
      60: twoMonths?.get(key)?.[by] ?? 0,
      90: quarter?.get(key)?.[by] ?? 0,
    });
    const [since] = pages.find(([, page]) => page.has(key)) ?? [];
    const watchedDays = daysFrom(since);
    const needed = needs.get(key) ?? [];
    // A new or renamed table takes over the days of what is made from it.
    const judgedDays = Math.max(watchedDays, daysFrom(needed[0]));
    const stored = kind === "metric" ? undefined : storage.get(name);
    return {
      name,
      kind,
      heat: heatOf(needed, judgedDays, firstDays),
      people: readsBy("people"),
      exports: readsBy("exports"),
      models: readsBy("models"),
      neededOn: needed.at(-1) ?? null,
      watchedDays,
      seconds: Number((month?.get(key)?.seconds ?? 0).toFixed(3)),
      rows: stored?.rows ?? null,
      bytes: stored?.bytes ?? null,
    };
  });
}
