// What there is to ask about.
import { standingOf } from "../catalog/dictionary/standing.js";
import { basesOf, tablesOf } from "../metrics/request.js";
import { type Ground, offeredDimensions, scopeOf } from "../metrics/scope.js";
import { partsOf } from "../project/graph.js";
import type { BaseMetric, Metric } from "../project/project.js";
import { known } from "../support/collections.js";
import { GRAINS } from "../support/grains.js";
import { lackingDimension, type Viewer } from "./access/policies.js";
import { footingOf } from "./footing.js";
import { loadSoundProject, reading, type Workspace } from "./workspace.js";

export type MetricEntry = Awaited<ReturnType<typeof describeMetrics>>[number];

/** Each has the status that the dictionary gives it, which need not be its file's. */
export async function metricCatalog(workspace: Workspace, viewer: Viewer): Promise<MetricEntry[]> {
  const project = await loadSoundProject(workspace);
  async function withStatus(entry: MetricEntry): Promise<MetricEntry> {
    const { status } = await standingOf(project, known(project.metrics, entry.name));
    return { ...entry, status };
  }
  return Promise.all((await builtMetrics({ ...workspace, project }, viewer)).map(withStatus));
}

/** Those that are built, and that the viewer may ask for. */
export async function builtMetrics(workspace: Workspace, viewer: Viewer | undefined) {
  const project = await loadSoundProject(workspace);
  return reading(workspace, project, async (published) => {
    const { reader, context } = published;
    const columns = new Map((await footingOf(published)).columns);
    return describeMetrics({ reader, context, columns }, viewer);
  });
}

/** Those whose tables the ground has the columns of. */
export async function describeMetrics(ground: Ground, viewer?: Viewer) {
  const { project } = ground.context;
  const dimensionsOf = new Map<BaseMetric, string[]>();
  for (const metric of [...project.metrics.values()].filter((one) => one.kind === "base")) {
    const isBuilt = tablesOf(metric).every((name) => ground.columns.has(name));
    if (isBuilt && !(viewer && (await lackingDimension(ground, metric, viewer)))) {
      dimensionsOf.set(metric, offeredDimensions(await scopeOf(ground, metric)));
    }
  }

  const allowed = [...project.metrics.values()].filter((metric) =>
    basesOf(project, metric).every((base) => dimensionsOf.has(base)),
  );
  return allowed.map((metric) => {
    const { name, label, definition, unit, better, domain, subdomain, owner, status } = metric;
    const bases = basesOf(project, metric);
    const [first = [], ...others] = bases.map((base) => dimensionsOf.get(base) ?? []);
    return {
      ...{ name, label, definition, unit, better, domain, subdomain, owner, status },
      dimensions: first.filter((one) => others.every((names) => names.includes(one))),
      joined: Object.keys(bases[0]?.dimensions ?? {}).filter((one) =>
        bases.every(({ dimensions }) => dimensions[one]?.table && !dimensions[`${one}_name`]),
      ),
      hasTime: bases.every(({ timing }) => "time" in timing),
      takesRange: bases.some(({ timing }) => "time" in timing),
      whole: GRAINS.findLast((grain) => bases.some(({ whole }) => whole === grain)),
      aggregate: metric.kind === "base" ? metric.aggregate : undefined,
      parts: partsOf(metric),
      technical: technicalDefinition(metric),
    };
  });
}

/** Under the keys of a metric's file. */
function technicalDefinition(metric: Metric): Record<string, string> {
  if (metric.kind === "formula") {
    return { formula: metric.written };
  }
  const { timing } = metric;
  const balance = timing.kind === "balance" ? timing : undefined;
  const keys = {
    model: metric.model,
    [metric.aggregate]: metric.of.join(", "),
    where: metric.where,
    per: metric.per?.join(", "),
    once_per: metric.oncePer.join(", "),
    time: "time" in timing ? timing.time : undefined,
    balance: balance && (balance.isOpening ? "at start" : "at end"),
    until: balance?.until,
    latest_per: balance?.latestPer?.join(", "),
  };
  return Object.fromEntries(
    Object.entries(keys).flatMap(([key, text]) => (text ? [[key, text]] : [])),
  );
}

/** In the order in which they are built. One that is not built yet has no columns. */
export async function tableCatalog(workspace: Workspace) {
  const project = await loadSoundProject(workspace);
  const { columns } = await reading(workspace, project, footingOf);
  return [...project.tables.values()].map(({ name, kind, description, key, reads }) => ({
    ...{ name, kind, description, key, reads },
    columns: columns.get(name) ?? [],
  }));
}
