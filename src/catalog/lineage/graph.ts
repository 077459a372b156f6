// All of a project's lineage, from its files alone.

import { looseName } from "../../ingest/headers.js";
import { isModel, type Project } from "../../project/project.js";
import { retainOf } from "../../project/retention.js";
import type { Retain } from "../../project/schemas/retain.js";
import { known } from "../../support/collections.js";
import { Refused } from "../../support/problem.js";
import { suggest } from "../../support/words.js";
import { type Asset, type Assets, addInputs, UNNAMED } from "./assets.js";
import { addMetrics } from "./metrics.js";
import { addModel } from "./models.js";
import { addReaders } from "./readers.js";
import { addSourceTable } from "./sources.js";
import { USE } from "./uses.js";

export interface Graph {
  assets: Assets;
  /** By their own names, which a table or column may have taken. */
  metrics: Map<string, Asset>;
}

/** A server keeps one project until its files change. */
const graphs = new WeakMap<Project, Graph>();

/** For a project whose files have no mistakes, apart from those that only an engine finds. */
export function graphOf(project: Project): Graph {
  const graph = graphs.get(project) ?? buildGraph(project);
  graphs.set(project, graph);
  return graph;
}

function buildGraph(project: Project): Graph {
  const assets: Assets = new Map();
  for (const table of project.tables.values()) {
    if (isModel(table)) {
      addModel(assets, table);
    } else {
      addSourceTable(assets, table);
    }
    addExpiry(known(assets, table.name), retainOf(table));
  }
  const metrics = addMetrics(assets, project);
  addReaders(assets, project, metrics);
  for (const asset of assets.values()) {
    for (const input of asset.inputs.keys()) {
      input.outputs.push(asset);
    }
  }
  return { assets, metrics: new Map([...metrics].map(([name, { asset }]) => [name, asset])) };
}

/** Other values in that column let other rows expire. */
function addExpiry(table: Asset, retain: Retain | undefined): void {
  const column = retain && table.columns?.get(retain.by.toLowerCase());
  if (column) {
    addInputs(table.inputs, column.inputs, USE.filter);
  }
}

export function findAsset({ assets }: Graph, name: string): Asset {
  // `ods` keeps a header as its file spells it, which the project need not.
  const wanted = looseName(name);
  const unnamed = `${name.slice(0, name.lastIndexOf("."))}.${UNNAMED}`;
  const asset =
    assets.get(name) ??
    [...assets.values()].find((one) => looseName(one.name) === wanted) ??
    assets.get(unnamed);
  if (!asset) {
    const otherwise = `Give a full name, as "tallyhouse search" finds them.`;
    throw new Refused("missing", {
      cause: `There is no table, column, metric or board "${name}" that the project uses.`,
      remedy: suggest(name, [...assets.keys()], otherwise),
    });
  }
  return asset;
}
