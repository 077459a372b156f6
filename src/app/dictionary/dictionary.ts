// The metric dictionary: what each metric means, how it is computed, and who vouches for it.
import picomatch from "picomatch";
import { ingredientsOf, versionOf } from "../../catalog/dictionary/ingredients.js";
import { standingOf } from "../../catalog/dictionary/standing.js";
import {
  computationsOf,
  formulaOf,
  stepOf,
  tablesBeneath,
} from "../../catalog/dictionary/technical.js";
import { findTwins } from "../../catalog/dictionary/twins.js";
import { isRestricted } from "../../control/access.js";
import { basesOf, declaredDimensions, findMetric } from "../../metrics/request.js";
import { partsOf } from "../../project/graph.js";
import type { Metric, Project } from "../../project/project.js";
import { groupBy, unique } from "../../support/collections.js";
import { Refused } from "../../support/problem.js";
import type { Viewer } from "../access/policies.js";
import { builtMetrics } from "../catalog.js";
import { loadSoundProject, type Workspace } from "../workspace.js";

export interface Lookup {
  /** Names, or patterns such as `express.*`. Default: all. */
  metrics?: readonly string[] | undefined;
  /** Whose rights hold. */
  viewer?: Viewer | undefined;
}

export type DictionaryEntry = Awaited<ReturnType<typeof entryOf>>;

/** What one reader's entries share. */
interface Shelf {
  project: Project;
  /** Those that the reader may know of, by domain and sub-domain. */
  metrics: Metric[];
  dimensions: ReadonlyMap<string, string[]>;
  twins: string[][];
  stepsOf(tables: readonly string[]): ReturnType<typeof stepOf>[] | undefined;
}

export async function dictionary(
  workspace: Workspace,
  { metrics: patterns, viewer }: Lookup = {},
): Promise<DictionaryEntry[]> {
  const project = await loadSoundProject(workspace);
  const shelf = await shelfOf({ ...workspace, project }, project, viewer);
  const wanted = patterns && metricsMatching(project, patterns);
  const chosen = shelf.metrics.filter((metric) => wanted?.includes(metric) ?? true);
  return Promise.all(chosen.map((metric) => entryOf(shelf, metric)));
}

export async function dictionaryEntry(workspace: Workspace, name: string, viewer: Viewer) {
  const project = await loadSoundProject(workspace);
  const shelf = await shelfOf({ ...workspace, project }, project, viewer);
  const metric = shelf.metrics.find((one) => one.name === name);
  if (!metric) {
    const cause = `There is no metric "${name}" that you may see.`;
    throw new Refused("missing", { cause, remedy: "Look for it in the dictionary." });
  }
  return entryOf(shelf, metric);
}

/** Throws for a pattern that matches none. */
export function metricsMatching(project: Project, patterns: readonly string[]): Metric[] {
  const matches = patterns.flatMap((pattern) => {
    const isMatch = pattern.includes("*") ? picomatch(pattern) : () => false;
    const found = [...project.metrics.values()].filter(({ name }) => isMatch(name));
    return found.length > 0 ? found : [findMetric(project, pattern)];
  });
  return unique(matches);
}

async function shelfOf(workspace: Workspace, project: Project, viewer?: Viewer): Promise<Shelf> {
  const built = await builtMetrics(workspace, viewer);
  const dimensions = new Map(built.map((entry) => [entry.name, entry.dimensions]));
  const isLimited = viewer !== undefined && isRestricted(viewer);
  const visible = [...project.metrics.values()].filter(
    ({ name }) => !isLimited || dimensions.has(name),
  );
  const metrics = groupBy(visible, ({ domain }) => domain).flatMap((ofDomain) =>
    groupBy(ofDomain, ({ subdomain }) => subdomain).flat(),
  );
  // As in the console, a model's SQL is for analysts of all rows.
  const seesModels = !isLimited && viewer?.role !== "viewer";
  const steps = new Map<string, ReturnType<typeof stepOf>>();
  function rememberedStep(table: string) {
    const step = steps.get(table) ?? stepOf(project, table);
    steps.set(table, step);
    return step;
  }
  return {
    ...{ project, metrics, dimensions, twins: findTwins(project) },
    stepsOf: (tables) => (seesModels ? tables.map(rememberedStep) : undefined),
  };
}

async function entryOf(shelf: Shelf, metric: Metric) {
  const { project, metrics } = shelf;
  const { name, label, definition, purpose, unit, domain, subdomain, owner } = metric;
  const tables = tablesBeneath(project, metric);
  const twins = shelf.twins.find((names) => names.includes(name)) ?? [];
  const namesWhere = (holds: (other: Metric) => boolean) =>
    metrics.filter((other) => other !== metric && holds(other)).map((other) => other.name);
  return {
    ...{ name, label, definition, purpose, unit, domain, subdomain, owner },
    kind: metric.kind === "base" ? ("base" as const) : ("derived" as const),
    formula: formulaOf(metric),
    dimensions: shelf.dimensions.get(name) ?? dimensionsBeforeBuild(project, metric),
    parts: partsOf(metric),
    usedBy: namesWhere((other) => partsOf(other).includes(name)),
    sameAs: namesWhere((other) => twins.includes(other.name)),
    computations: computationsOf(project, metric),
    tables,
    steps: shelf.stepsOf(tables),
    version: versionOf(ingredientsOf(project, metric)),
    ...(await standingOf(project, metric)),
  };
}

/** Without the columns of the joined tables, which are not known yet. */
function dimensionsBeforeBuild(project: Project, metric: Metric): string[] {
  const [first = [], ...others] = basesOf(project, metric).map(declaredDimensions);
  return first.filter((name) => others.every((names) => names.includes(name)));
}
