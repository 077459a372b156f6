// A summary holds the parts of some metrics per day and a few columns. This decides which it can hold.
import { isDeepStrictEqual } from "node:util";
import { unique } from "../support/collections.js";
import type { Problem } from "../support/problem.js";
import { storedBehind } from "./graph.js";
import { expectAmong, inspectRowSql, type Loading } from "./loading.js";
import { namesIn, withJoinedNames } from "./metric-sql.js";
import type { BaseMetric, Metric, Project, Summary } from "./project.js";
import type { SummaryFile } from "./schemas/metric.js";
import { modelsOfSummaries } from "./summary-models.js";
import type { Locate } from "./yaml-file.js";

export interface SummaryDraft extends SummaryFile {
  name: string;
  /** A project may have replaced what a pack's summary was written for. That is no mistake. */
  isOfPack: boolean;
  at: Locate;
}

type Defined = Pick<Project, "tables" | "metrics">;

const CLOCKS = ["as_of", "as_of_date"];

/** Gives the summaries, and the project's tables with the models that keep them. */
export function loadSummaries(
  loading: Loading,
  defined: Defined,
  drafts: readonly SummaryDraft[],
): Pick<Project, "summaries" | "tables"> {
  const summaries = drafts.flatMap((draft) => {
    const problems = draft.isOfPack ? [] : loading.problems;
    return loadSummary({ ...loading, problems }, defined, draft) ?? [];
  });
  const tables = new Map(defined.tables);
  for (const model of modelsOfSummaries(defined, summaries)) {
    if (tables.has(model.name)) {
      const cause = `A summary needs the name ${model.name}, which another table has.`;
      loading.problems.push({ place: model.at(), cause, remedy: "Rename one of them." });
    } else {
      tables.set(model.name, model);
    }
  }
  return { summaries, tables };
}

function loadSummary(loading: Loading, defined: Defined, draft: SummaryDraft): Summary | undefined {
  const { at } = draft;
  const by = unique(draft.by.map((column) => column.toLowerCase()));
  const metrics: BaseMetric[] = [];
  for (const name of unique(draft.metrics)) {
    const metric = defined.metrics.get(name);
    const mistake = metric && whyUnfit(defined, metric, by, metrics[0]);
    if (mistake) {
      loading.problems.push({ place: at("metrics"), ...mistake });
    } else if (metric?.kind === "base") {
      metrics.push(metric);
    } else {
      expectAmong(loading, "metric", name, [...defined.metrics.keys()], at("metrics"));
    }
  }
  const [first, ...others] = metrics;
  if (!first) {
    return undefined;
  }
  const stored = storedBehind(defined, [first.model]);
  const inputs = Object.entries(draft.inputs).filter(([input, day]) => {
    inspectRowSql(loading, day, at("inputs", input));
    return expectAmong(loading, "input", input, stored, at("inputs", input));
  });
  return {
    name: `dws.${draft.name.toLowerCase()}`,
    metrics: [first, ...others],
    by,
    entity: entityOf(first, by),
    inputs: Object.fromEntries(inputs),
    at,
  };
}

/** What a metric counts or merges whole. A distinct count of kept columns needs none. */
function entityOf({ aggregate, of, per }: BaseMetric, by: readonly string[]): string[] {
  const isKept = of.every((sql) => by.includes(sql.trim().toLowerCase()));
  return per ?? (aggregate === "count_distinct" && !isKept ? of : []);
}

function whyUnfit(
  { tables }: Defined,
  metric: Metric,
  by: readonly string[],
  first: BaseMetric | undefined,
): Problem | undefined {
  const refuse = (reason: string, remedy = "Take it out of the summary.") => ({
    cause: `${metric.name} cannot be summarised here: ${reason}.`,
    remedy,
  });
  if (metric.kind === "formula") {
    return refuse("it is a formula", "List the metrics that it is made of.");
  }
  const { timing, aggregate, dimensions } = metric;
  if (!("time" in timing)) {
    return refuse("it has no time");
  }
  const entity = entityOf(metric, by);
  const joins = Object.entries(dimensions).filter(([, { table }]) => table !== undefined);
  const aliases = joins.map(([alias]) => alias);
  const times = [timing.time, ...(timing.kind === "balance" ? [timing.until ?? ""] : [])];
  const read = [...times, ...metric.of, ...entity, metric.where ?? ""];
  const isJoined = (sql: string) => withJoinedNames(sql, aliases) !== sql;
  const stranger = by.find((column) => column.includes(".") && !isJoined(column));

  if (joins.some(([, { table = "" }]) => tables.get(table)?.key.length !== 1)) {
    return refuse("a table that it joins has no key of one column", "Give it such a key.");
  }
  if (stranger !== undefined) {
    return refuse(`it joins no table for ${stranger}`, "Correct the column under by.");
  }
  if (read.flatMap(namesIn).some((name) => CLOCKS.includes(name))) {
    return refuse("it reads the clock");
  }
  if (times.some(isJoined)) {
    return refuse("its time comes from a joined table");
  }
  if (metric.oncePer.length > 0 || (metric.per && aggregate === "count_distinct")) {
    return refuse("its parts cannot be added up");
  }
  if (timing.kind === "balance" && (timing.latestPer || ["min", "max"].includes(aggregate))) {
    return refuse("its balance is not a sum of each day's changes");
  }
  if (entity.length > 0 && timing.kind === "balance") {
    return refuse(`it is a balance over ${entity.join(", ")}`);
  }
  if (entity.length > 0 && [...entity, ...by, metric.where ?? ""].some(isJoined)) {
    return refuse(
      `it counts ${entity.join(", ")}, so it can be kept only by its model's own columns`,
    );
  }
  return first && !isDeepStrictEqual(rowsOf(first, by), rowsOf(metric, by))
    ? refuse(`it reads or groups other rows than ${first.name}`, "Give it a summary of its own.")
    : undefined;
}

/** What the metrics of one summary must agree in. */
function rowsOf(metric: BaseMetric, by: readonly string[]): unknown {
  const { model, timing, where, dimensions } = metric;
  const entity = entityOf(metric, by);
  const joins = Object.entries(dimensions).filter(([, { table }]) => table !== undefined);
  return [model, { ...timing, isOpening: false }, joins, entity, entity.length > 0 && where];
}
