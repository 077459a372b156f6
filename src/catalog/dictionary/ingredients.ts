// All that decides what a metric means, as digests. An approval holds for as long as they do.
import { mapFor } from "../../ingest/refine/code-maps.js";
import { tablesOf } from "../../metrics/request.js";
import { withParts, withUpstream } from "../../project/graph.js";
import {
  type Feed,
  isModel,
  type Metric,
  type Model,
  type Project,
  type Source,
} from "../../project/project.js";
import { outline, stringArgument } from "../../sql/outline.js";
import { significantTokens } from "../../sql/tokens.js";
import { known, unique } from "../../support/collections.js";
import { fingerprint } from "../../support/fingerprint.js";

/** From a name such as `model dws.sales` or `setting shop.rate` to a digest. */
export type Ingredients = Record<string, string>;

const DIGEST_LENGTH = 12;

// These lists name what does not count, so that a key which is added later does.
const BESIDE_A_METRIC = [
  ...["name", "label", "definition", "purpose", "unit", "written"],
  ...["better", "domain", "subdomain", "owner", "status"],
];
const BESIDE_A_SOURCE = [
  ...["name", "description", "checks", "fresh_by", "max_rejects", "max_deletes"],
  ...["history", "rejected", "feeds", "loads", "retain"],
];
/** Where rows lie, and how they are fetched. */
const BESIDE_A_FEED = [
  ...["id", "name", "files", "catalog", "connection", "shards", "table", "topic", "load", "path"],
  ...["method", "pages", "encoding", "delimiter", "overlap", "compare_every", "summary"],
];

const ofTables = new WeakMap<Project, Map<string, Ingredients>>();

export function ingredientsOf(project: Project, metric: Metric): Ingredients {
  const { name, label, definition, purpose, unit } = metric;
  const words = [label, definition, purpose].flatMap(({ en, zh }) => [en, zh]);
  // A line of Chinese can be wrapped anywhere, and a folded line gains a space.
  const wording = [...words, unit].map((text) => text?.replace(/\s/g, ""));
  const metrics = withParts(project, metric);
  const read = metrics.flatMap((one) => (one.kind === "base" ? tablesOf(one) : []));
  return Object.assign(
    { [`wording ${name}`]: digestOf(wording), timezone: digestOf(project.timezone) },
    ...metrics.map((one) => ofMetric(project, one)),
    ...[...withUpstream(project, read)].map((table) => ofTable(project, table)),
  );
}

export function ingredientsOfAll(project: Project, metrics: readonly Metric[]): Ingredients {
  const entries = metrics.flatMap((metric) => Object.entries(ingredientsOf(project, metric)));
  return Object.fromEntries(entries.sort(([one], [other]) => (one < other ? -1 : 1)));
}

/** Those of `now` that an approval of `covered` does not cover. */
export function changesSince(covered: Ingredients, now: Ingredients): string[] {
  return Object.keys(now).filter((name) => covered[name] !== now[name]);
}

/** Equal exactly when all of them are. */
export function versionOf(ingredients: Ingredients): string {
  return digestOf(ingredients);
}

function ofMetric(project: Project, metric: Metric): Ingredients {
  const { essence, settings } = readingSql(project);
  // Each of a base metric's texts is SQL, or a name that reads as SQL.
  const digest = digestOf(
    without(metric, BESIDE_A_METRIC),
    metric.kind === "base" ? essence : String,
  );
  return { [`metric ${metric.name}`]: digest, ...settings };
}

function ofTable(project: Project, name: string): Ingredients {
  const cache = ofTables.get(project) ?? new Map<string, Ingredients>();
  ofTables.set(project, cache);
  if (!cache.has(name)) {
    const table = known(project.tables, name);
    cache.set(name, isModel(table) ? ofModel(project, table) : ofSource(project, table.source));
  }
  return known(cache, name);
}

/** Slices and `kind` decide how a model is built, and not which rows it has. */
function ofModel(project: Project, { name, sql, key, standsInFor }: Model): Ingredients {
  const { essence, settings } = readingSql(project);
  const digest = digestOf([essence(sql), key, standsInFor && contractOf(standsInFor)]);
  return { [`model ${name}`]: digest, ...settings };
}

function ofSource(project: Project, source: Source): Ingredients {
  const { essence, settings } = readingSql(project);
  const own = {
    ...without(source, BESIDE_A_SOURCE),
    columns: contractOf(source),
    rules: Object.values(source.rules).map(essence).sort(),
    deleted: source.deleted && essence(source.deleted),
  };
  const digestOfFeed = (feed: Feed) =>
    digestOf({
      ...without(feed, BESIDE_A_FEED),
      select: digestOf(feed.select, essence),
      where: feed.where && essence(feed.where),
      query: feed.query && essence(feed.query),
    });
  const feeds = unique([...source.feeds, source.loads].map(digestOfFeed)).sort();
  const maps = [...source.feeds, source.loads].flatMap((feed) =>
    source.columns.flatMap((column) => mapFor(project, feed, column) ?? []),
  );
  return {
    [`source ${source.name}`]: digestOf(own),
    [`feeds ${source.name}`]: digestOf(feeds),
    ...Object.fromEntries(
      maps.map(({ name, codes }) => [`map ${name}`, digestOf(Object.fromEntries(codes))]),
    ),
    ...settings,
  };
}

function contractOf({ columns }: Source) {
  return columns.map((column) => without(column, ["description", "aliases"]));
}

/** `essence` drops comments, layout and the case of words, and notes the settings that are read. */
function readingSql(project: Project) {
  const settings: Ingredients = {};
  function essence(sql: string): string {
    const parts = outline(sql);
    for (const call of parts.calls.filter(({ name }) => name === "setting")) {
      const name = stringArgument(parts, call.args[0]) ?? "";
      settings[`setting ${name}`] = digestOf(project.settings.get(name) ?? null);
    }
    return significantTokens(sql)
      .map(({ kind, name, text }) => (kind === "word" ? name : text))
      .join(" ");
  }
  return { essence, settings };
}

function without(item: object, keys: readonly string[]): Record<string, unknown> {
  return Object.fromEntries(Object.entries(item).filter(([key]) => !keys.includes(key)));
}

/** The order of an object's keys does not count, and each text counts as `read` gives it. */
function digestOf(data: unknown, read: (text: string) => string = String): string {
  const plain = JSON.stringify(data, (_key, value: unknown) => {
    if (typeof value === "string") {
      return read(value);
    }
    if (typeof value !== "object" || value === null || Array.isArray(value)) {
      return value;
    }
    const entries = Object.entries(value).sort(([one], [other]) => (one < other ? -1 : 1));
    return Object.fromEntries(entries);
  });
  return fingerprint(plain).slice(0, DIGEST_LENGTH);
}
