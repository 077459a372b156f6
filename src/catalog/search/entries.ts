// The texts by which each thing can be found.
import { isGenerated, isModel, type Project, type Source } from "../../project/project.js";
import type { Asset, Words } from "../lineage/assets.js";
import { graphOf } from "../lineage/graph.js";

/** How much a match in each counts. `context` only narrows what other texts have found. */
export const WEIGHTS = {
  name: 10,
  label: 10,
  alias: 5,
  description: 4,
  domain: 3,
  content: 2,
  sql: 1,
  context: 1,
} as const;

export type Part = keyof typeof WEIGHTS;

export interface Text {
  part: Part;
  written: string;
  folded: string;
}

export interface Entry {
  asset: Asset;
  label: Words | undefined;
  texts: Text[];
}

type Wording = string | Words | undefined;
type Wordings = Partial<Record<Part, readonly Wording[]>>;

/** Overlooks case, and the wide letters of a Chinese keyboard. */
export function fold(text: string): string {
  return text.normalize("NFKC").toLowerCase();
}

const indexes = new WeakMap<Project, Entry[]>();

export function entriesOf(project: Project): Entry[] {
  const entries = indexes.get(project) ?? buildEntries(project);
  indexes.set(project, entries);
  return entries;
}

function buildEntries(project: Project): Entry[] {
  const { assets, metrics } = graphOf(project);
  const terms = new Map(Object.entries(project.words.names));
  const details = new Map([...tableWordings(project), ...readerWordings(project)]);
  for (const metric of project.metrics.values()) {
    const { name, definition, purpose, domain, subdomain, owner } = metric;
    details.set(metrics.get(name)?.name ?? name, {
      description: [definition, purpose],
      domain: [domain, subdomain, owner].flatMap((one) => [one, terms.get(one ?? "")]),
      sql: metric.kind === "base" ? [...metric.of, metric.where] : [metric.written],
    });
  }

  // Most columns share their names, and so their texts, with many others.
  const texts = new Map<string, Text>();
  function textOf(part: Part, written: string): Text {
    const key = `${part} ${written}`;
    const text = texts.get(key) ?? { part, written, folded: fold(written) };
    texts.set(key, text);
    return text;
  }
  // Nobody has written a summary's columns or its SQL, so nobody looks for them.
  const sought = [...assets.values()].filter(
    ({ parent }) => !parent || !isGenerated(project.tables.get(parent.name)),
  );
  return sought.map((asset) => {
    const { name, parent } = asset;
    const own = name.slice(parent ? parent.name.length + 1 : name.indexOf(".") + 1);
    const label = parent ? terms.get(own) : asset.label;
    const wordings: Wordings = {
      name: [own],
      label: [label],
      context: [parent?.name ?? name],
      ...details.get(name),
    };
    const entry: Entry = { asset, label, texts: [] };
    for (const [part, all] of Object.entries(wordings)) {
      for (const written of all.flatMap(spellingsOf)) {
        entry.texts.push(textOf(part as Part, written));
      }
    }
    return entry;
  });
}

function spellingsOf(wording: Wording): string[] {
  const all = typeof wording === "object" ? [wording.en, wording.zh] : [wording];
  return all.filter((text) => text !== undefined);
}

function* tableWordings({ tables }: Project): Iterable<[string, Wordings]> {
  for (const table of tables.values()) {
    const ofSource = table.kind === "source" ? sqlOf(table.source) : [];
    const sql = isModel(table) && !table.isGenerated ? [table.sql] : ofSource;
    yield [table.name, { description: [table.description], sql }];
    const source = isModel(table) ? table.standsInFor : table.source;
    for (const { name, description, aliases = [] } of source?.columns ?? []) {
      yield [`${table.name}.${name.toLowerCase()}`, { description: [description], alias: aliases }];
    }
  }
}

/** Each on one line, since its lines are not numbered as in its file. */
function sqlOf({ rules, deleted, feeds }: Source): Wording[] {
  const ofFeeds = feeds.flatMap(({ select, where, query }) => [
    ...Object.values(select),
    where,
    query,
  ]);
  return [...Object.values(rules), deleted, ...ofFeeds].map((sql) => sql?.replace(/\s+/g, " "));
}

function* readerWordings({ boards, exports, alerts }: Project): Iterable<[string, Wordings]> {
  for (const { name, description, group, tiles } of boards) {
    const content = tiles.map(({ title }) => title);
    yield [`boards.${name}`, { description: [description], domain: [group], content }];
  }
  for (const { name, description, to } of exports.values()) {
    const target = "file" in to ? to.file : `${to.connection}.${to.table}`;
    yield [`exports.${name}`, { description: [description], content: [target] }];
  }
  for (const { name, advice, when } of alerts) {
    yield [`alerts.${name}`, { content: [advice], sql: [when] }];
  }
}
