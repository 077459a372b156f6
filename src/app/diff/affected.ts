// What reads the things that an edit changes, and who answers for it.
import { ASSET_KINDS, type Asset, columnsOf, UNNAMED } from "../../catalog/lineage/assets.js";
import { graphOf } from "../../catalog/lineage/graph.js";
import { type Described, describe } from "../../catalog/lineage/lineage.js";
import { walk } from "../../catalog/lineage/walk.js";
import { isGenerated, type Metric, type Project } from "../../project/project.js";
import { unique } from "../../support/collections.js";
import type { Problem } from "../../support/problem.js";
import type { TableDiff } from "./tables.js";

export interface Affected {
  /** Metrics, boards, exports, alerts and reports. A metric may change only by some dimension. */
  assets: Described[];
  /** Of those metrics. */
  owners: string[];
  /** Where SQL could not be traced, so that too much may be listed. */
  doubts: Problem[];
}

export interface Changes {
  /** All that were compared, the equal ones too. */
  tables: readonly TableDiff[];
  metrics: readonly string[];
  /** The metrics that the last run had, and the files have no longer. */
  removed: readonly Metric[];
}

export function affectedBy(project: Project, changes: Changes): Affected {
  const { assets, metrics } = graphOf(project);
  const starts = changes.metrics.flatMap((name) => metrics.get(name) ?? []);
  for (const diff of changes.tables) {
    // A summary changes with its model, and no figure changes with the summary.
    const asset = isGenerated(project.tables.get(diff.table)) ? undefined : assets.get(diff.table);
    starts.push(...(asset ? changedIn(asset, diff) : []));
  }
  // What a comparison has shown needs no prediction.
  const compared = new Set(changes.tables.map(({ table }) => table));
  const avoids = (asset: Asset) => compared.has((asset.parent ?? asset).name);
  const reached = [...walk(starts, "downstream", { avoids }).keys()];
  const removed = changes.removed.map(
    ({ name, label, owner }): Described => ({ name, kind: "metric", label, owner }),
  );
  const rankOf = ({ kind }: Described) => ASSET_KINDS.indexOf(kind);
  const readers = [...reached.map(describe), ...removed]
    .filter(({ kind }) => kind !== "table" && kind !== "column")
    .sort((one, other) => rankOf(one) - rankOf(other) || (one.name < other.name ? -1 : 1));
  const guessed = reached.filter((asset) => !avoids(asset));
  return {
    assets: readers,
    owners: unique(readers.flatMap(({ owner }) => owner ?? [])).sort(),
    doubts: unique(guessed.flatMap((asset) => (asset.parent ?? asset).doubt ?? [])),
  };
}

function changedIn(table: Asset, { columnsChanged, columnsLeft, columnsCame }: TableDiff): Asset[] {
  if (columnsChanged === null) {
    return [table, ...columnsOf(table)];
  }
  const columns = columnsChanged.flatMap(
    (name) => table.columns?.get(name.toLowerCase()) ?? table.columns?.get(UNNAMED) ?? [],
  );
  // Lineage no longer knows a column that has gone. Only an export can have read it without naming it.
  const hasFewer = columnsLeft.length > columnsCame.length;
  const exports = table.outputs.filter(({ kind }) => kind === "export");
  return hasFewer ? [...columns, ...exports] : columns;
}
