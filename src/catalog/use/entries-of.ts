// Which tables and metrics a read or a build counts for.
import type { BuiltTable } from "../../build/pass.js";
import { type Entry, metricKey, type ReaderKind, tableKey } from "../../control/entries.js";
import { tablesOf } from "../../metrics/request.js";
import { withParts, withViewsOpened } from "../../project/graph.js";
import { isModel, type Project, type Table } from "../../project/project.js";
import { splitTable } from "../../project/summary-layout.js";
import { outline } from "../../sql/outline.js";
import { groupBy, known, sum, unique } from "../../support/collections.js";
import { fingerprint } from "../../support/fingerprint.js";
import type { Batch } from "../../warehouse/batches.js";

export type Entries = [string, Entry][];

/** What is read, as far as it is named. */
export interface Named {
  metrics?: readonly string[] | undefined;
  tables?: readonly string[] | undefined;
}

/** With the parts of formulas, the tables that the metrics name, and what is behind views. */
export function keysOf(project: Project, named: Named): string[] {
  const asked = named.metrics?.flatMap((name) => project.metrics.get(name) ?? []) ?? [];
  const metrics = unique(asked.flatMap((metric) => withParts(project, metric)));
  const bases = metrics.filter((metric) => metric.kind === "base");
  const tables = [...(named.tables ?? []), ...bases.flatMap(tablesOf)];
  // A question looks at a summary's split entities before it reads the summary.
  tables.push(...project.summaries.filter(({ name }) => tables.includes(name)).map(splitTable));
  const defined = [...withViewsOpened(project, tables)].filter((name) => project.tables.has(name));
  return [...metrics.map(({ name }) => metricKey(name)), ...defined.map(tableKey)];
}

/** What each table and metric is made from, by their keys. */
export function inputKeysOf(project: Project): Map<string, string[]> {
  const inputs = new Map<string, string[]>();
  for (const { name, reads } of project.tables.values()) {
    inputs.set(tableKey(name), reads.map(tableKey));
  }
  for (const name of project.metrics.keys()) {
    inputs.set(metricKey(name), keysOf(project, { metrics: [name] }));
  }
  return inputs;
}

/** A source's received and refined rows count as the source. */
export function tablesIn(sql: string): string[] {
  return outline(sql).tables.map(({ name }) => name.replace(/^(ods|refined)\./, "dwd."));
}

/** The metrics that were asked for share the time of their answer. */
export function ofRead(project: Project, by: ReaderKind, named: Named, seconds = 0): Entries {
  const { metrics = [] } = named;
  const reads: Entries = keysOf(project, named).map((key) => [key, { [by]: 1 }]);
  const share = { seconds: seconds / metrics.length };
  const times: Entries = metrics.map((name) => [metricKey(name), share]);
  return [...reads, ...times];
}

/** Files of several sources share a commit, so the sources share the time by their rows. */
export function ofLanding(batches: readonly Batch[], seconds: number): Entries {
  const rowsIn = (some: readonly Batch[]) => sum(some.map(({ received }) => received));
  const rows = Math.max(1, rowsIn(batches));
  return groupBy(batches, ({ source }) => source).map((own) => [
    tableKey(`dwd.${own[0].source}`),
    { seconds: (seconds * rowsIn(own)) / rows },
  ]);
}

export function ofBuild(project: Project, built: BuiltTable): Entries {
  const { name, seconds, isWhole, changed, strain } = built;
  const table = known(project.tables, name);
  const builds = changed === undefined ? [] : [{ isWhole, changed }];
  const work = { definition: definitionOf(project, table), builds, strain };
  const reads = table.kind === "table" ? ofRead(project, "models", { tables: table.reads }) : [];
  return [[tableKey(name), { seconds, work }], ...reads];
}

export function ofPresence({ tables, metrics }: Project): Entries {
  const keys = [...[...tables.keys()].map(tableKey), ...[...metrics.keys()].map(metricKey)];
  return keys.map((key) => [key, {}]);
}

/** What advice can ask to change. Unlike a table's fingerprint, it does not move with the clock. */
export function definitionOf({ engine }: Project, table: Table): string {
  const own = isModel(table)
    ? [table.kind, table.sql, table.slice, table.inputs]
    : [table.key, table.source.feeds.map(({ id, mode, cursor }) => [id, mode, cursor])];
  return fingerprint([own, engine.memory, engine.threads]);
}
