import { isGrain } from "../support/grains.js";
import type { Place } from "../support/problem.js";
import { definedTwice, type TextFile } from "./folders.js";
import { metricsIn, operandsIn, parseFormula } from "./formula.js";
import { orderByNeeds, partsOf } from "./graph.js";
import { expectAmong, expectTable, inspectRowSql, type Loading } from "./loading.js";
import type { BaseMetric, FormulaMetric, Metric, Project, Timing } from "./project.js";
import { AGGREGATES, type MetricFile, metricsSchema } from "./schemas/metric.js";
import { loadSummaries, type SummaryDraft } from "./summaries.js";
import { type Locate, parseYaml, validate } from "./yaml-file.js";

const METRIC_NAME = /^[\p{L}_][\p{L}\d_]*(\.[\p{L}_][\p{L}\d_]*)*$/u;

/** The keys that are about a model's rows, of which a formula has none. */
const ROW_KEYS = [
  "model",
  "time",
  "whole",
  "where",
  "once_per",
  "per",
  "not_by",
  "balance",
] as const;

/** A later folder's metric or summary replaces an earlier one's of the same name. */
export function loadMetrics(
  loading: Loading,
  files: readonly TextFile[],
  tables: Project["tables"],
): Pick<Project, "metrics" | "summaries" | "tables"> {
  const drafts = new Map<string, SummaryDraft>();
  const metrics = new Map<string, Metric>();
  const definers = new Map<string, TextFile>();
  const summaryDefiners = new Map<string, TextFile>();
  let areAllReadable = true;
  for (const file of files) {
    const yaml = parseYaml(file.text, { file: file.label, line: 1 }, loading.problems);
    const content = yaml && validate(metricsSchema, yaml, loading.problems);
    if (!yaml || !content) {
      areAllReadable = false;
      continue;
    }
    const { metrics: entries, summaries, ...shared } = content;
    for (const [name, own] of Object.entries(summaries)) {
      const at: Locate = (...path) => yaml.at("summaries", name, ...path);
      noteDefiner(loading, summaryDefiners, name, file, at());
      drafts.set(name, { ...own, name, at, isOfPack: file.pack !== undefined });
    }
    for (const [name, own] of Object.entries(entries)) {
      const at: Locate = (...path) =>
        yaml.has(["metrics", name, ...path]) || !yaml.has(path)
          ? yaml.at("metrics", name, ...path)
          : yaml.at(...path);
      noteDefiner(loading, definers, name, file, at());
      const dimensions = { ...shared.dimensions, ...own.dimensions };
      const metric = loadMetric(loading, name, { ...shared, ...own, dimensions }, own, at);
      if (metric) {
        metrics.set(name, metric);
      }
    }
  }
  const sound = withSoundFormulas(
    loading,
    metrics,
    areAllReadable ? [...definers.keys()] : undefined,
  );
  // A summary of what has a mistake would only repeat it.
  const wanted = loading.problems.length === 0 ? [...drafts.values()] : [];
  return { metrics: sound, ...loadSummaries(loading, { tables, metrics: sound }, wanted) };
}

function noteDefiner(
  loading: Loading,
  definers: Map<string, TextFile>,
  name: string,
  file: TextFile,
  place: Place,
): void {
  const earlier = definers.get(name);
  if (earlier && earlier.pack === file.pack) {
    loading.problems.push({ ...definedTwice(`"${name}"`, earlier, file), place });
  }
  definers.set(name, file);
}

function loadMetric(
  loading: Loading,
  name: string,
  file: MetricFile,
  own: MetricFile,
  at: Locate,
): Metric | undefined {
  function refuse(key: string, cause: string, remedy: string): undefined {
    loading.problems.push({ place: at(key), cause, remedy });
  }
  const { better, domain, subdomain, owner, label = {}, definition = {}, status = "draft" } = file;
  const unit = file.unit ?? (file.share === undefined ? undefined : "rate");
  const words = { label, definition, purpose: file.purpose ?? {} };
  const basics = { name, ...words, unit, better, domain, subdomain, owner, status, at };
  const [aggregate, ...others] = AGGREGATES.filter((kind) => file[kind] !== undefined);

  if (!METRIC_NAME.test(name) || isGrain(name)) {
    return refuse("", `"${name}" cannot name a metric.`, "Use letters, digits, _ and dots.");
  }
  if (others.length > 0 || (aggregate === undefined) === (file.formula === undefined)) {
    const remedy = `Give it one of: ${AGGREGATES.join(", ")}, formula.`;
    return refuse("", `"${name}" must be computed in exactly one way.`, remedy);
  }
  if (aggregate === undefined) {
    const formula = parseFormula(file.formula ?? "");
    const idle = ROW_KEYS.find((key) => own[key]);
    if (idle) {
      return refuse(idle, `A formula has no "${idle}".`, "Set it on the metrics that it uses.");
    }
    if (!formula || metricsIn(formula).length === 0) {
      const remedy = "Join metrics and numbers with + - * / and brackets.";
      return refuse("formula", "The formula cannot be read.", remedy);
    }
    return { ...basics, kind: "formula", formula, written: file.formula ?? "" };
  }
  if (file.model === undefined) {
    return refuse("", `"${name}" has no model.`, "Name its table under model.");
  }
  if (file.balance && (file.now || file.time === undefined)) {
    return refuse("balance", "A balance needs a time, and cannot be now.", "Give it a time.");
  }
  if (file.balance?.until !== undefined && file.balance.latest_per !== undefined) {
    return refuse("balance", "A row ends in one way.", "Keep either until or latest_per.");
  }
  if (file.per && file.once_per) {
    return refuse("per", "Rows are merged in one way.", "Keep either per or once_per.");
  }
  const timing = timingOf(file);
  if (own.whole && !("time" in timing)) {
    return refuse("whole", "Whole periods need a time, and cannot be now.", "Give it a time.");
  }
  const metric: BaseMetric = {
    ...basics,
    kind: "base",
    model: file.model,
    aggregate,
    of: [file[aggregate] ?? []].flat(),
    where: file.where,
    oncePer: file.once_per ?? [],
    per: file.per,
    timing,
    whole: "time" in timing ? file.whole : undefined,
    notBy: file.not_by,
    dimensions: file.dimensions ?? {},
  };
  return inspectMetric(loading, metric) ? metric : undefined;
}

function timingOf({ now, time, balance }: MetricFile): Timing {
  if (now || time === undefined) {
    return { kind: now ? "now" : "timeless" };
  }
  if (!balance) {
    return { kind: "flow", time };
  }
  const { until, latest_per: latestPer, at } = balance;
  return { kind: "balance", time, until, latestPer, isOpening: at === "start" };
}

function inspectMetric(loading: Loading, metric: BaseMetric): boolean {
  const { at } = metric;
  const before = loading.problems.length;
  expectTable(loading, metric.model, at("model"));
  for (const sql of metric.of) {
    inspectRowSql(loading, sql, at(metric.aggregate));
  }
  for (const sql of metric.per ?? []) {
    inspectRowSql(loading, sql, at("per"));
  }
  for (const sql of metric.oncePer) {
    inspectRowSql(loading, sql, at("once_per"));
  }
  const { until = "", latestPer = [] } = metric.timing.kind === "balance" ? metric.timing : {};
  for (const sql of [until, ...latestPer]) {
    inspectRowSql(loading, sql, at("balance"));
  }
  inspectRowSql(loading, metric.where ?? "", at("where"));
  inspectRowSql(loading, "time" in metric.timing ? metric.timing.time : "", at("time"));
  for (const [name, { column, table }] of Object.entries(metric.dimensions)) {
    const place = at("dimensions", name);
    inspectRowSql(loading, column, place);
    if (table !== undefined) {
      expectTable(loading, table, place);
    }
    if (isGrain(name)) {
      const remedy = "Rename it; the metric's time already gives every grain.";
      loading.problems.push({ place, cause: `"${name}" is a time grain.`, remedy });
    }
  }
  return loading.problems.length === before;
}

/** Leaves out formulas that use an unknown metric, a broken one, or in the end themselves. */
function withSoundFormulas(
  loading: Loading,
  metrics: ReadonlyMap<string, Metric>,
  allNames: readonly string[] | undefined,
): Map<string, Metric> {
  const { order, cycles } = orderByNeeds(
    new Map([...metrics.values()].map((metric) => [metric.name, partsOf(metric)])),
  );
  for (const cycle of cycles) {
    loading.problems.push({
      place: metrics.get(cycle[0] ?? "")?.at("formula"),
      cause: `These formulas go in a circle: ${cycle.join(" → ")}.`,
      remedy: "Base one of them on a model.",
    });
  }
  const sound = new Map<string, Metric>();
  for (const metric of order.flatMap((name) => metrics.get(name) ?? [])) {
    for (const part of partsOf(metric)) {
      expectAmong(loading, "metric", part, allNames ?? [part], metric.at("formula"));
    }
    const hasParts = partsOf(metric).every((part) => sound.has(part));
    if (hasParts && (metric.kind === "base" || inspectUnions(loading, metric, sound))) {
      sound.set(metric.name, metric);
    }
  }
  return sound;
}

/** `either` pools the values that its metrics count, so those must be of one shape. */
function inspectUnions(
  loading: Loading,
  { formula, at }: FormulaMetric,
  metrics: ReadonlyMap<string, Metric>,
): boolean {
  function widthOf(name: string): number | undefined {
    const metric = metrics.get(name);
    const isDistinct = metric?.kind === "base" && metric.aggregate === "count_distinct";
    return isDistinct ? metric.of.length : undefined;
  }
  const unions = operandsIn(formula).filter((operand) => operand.kind === "either");
  const unfit = unions.filter(({ names }) => {
    const widths = new Set(names.map(widthOf));
    return widths.has(undefined) || widths.size > 1;
  });
  for (const { names } of unfit) {
    loading.problems.push({
      place: at("formula"),
      cause: `either() cannot pool the values of ${names.join(", ")}.`,
      remedy: "Give it metrics that are each a count_distinct of equally many expressions.",
    });
  }
  return unfit.length === 0;
}
