// The things that lineage joins, and the links between them.
import type { Place, Problem } from "../../support/problem.js";
import { chained, USE } from "./uses.js";

export const ASSET_KINDS = [
  "feed",
  "map",
  "table",
  "column",
  "metric",
  "board",
  "export",
  "alert",
  "report",
] as const;

export type AssetKind = (typeof ASSET_KINDS)[number];

/** The name of the column that stands for all those whose names only the engine knows. */
export const UNNAMED = "*";

/** What goes into something, each with its uses. */
export type Inputs = Map<Asset, number>;

export interface Words {
  en?: string | undefined;
  zh?: string | undefined;
}

export interface Asset {
  /** In full, such as `dwd.orders.amount` or `boards.sales`. */
  name: string;
  kind: AssetKind;
  /** The table or feed of a column. */
  parent?: Asset | undefined;
  /** Of a table or feed, by their own names in lower case. */
  columns?: Map<string, Asset> | undefined;
  label?: Words | undefined;
  owner?: string | undefined;
  at?: (() => Place) | undefined;
  /** Those of a table decide its rows, and so bear on each of its columns. */
  inputs: Inputs;
  outputs: Asset[];
  /** Why its inputs are a guess. */
  doubt?: Problem | undefined;
}

/** By full name. */
export type Assets = Map<string, Asset>;

type Details = Pick<Asset, "parent" | "label" | "owner" | "at">;

/** Gives the asset of that name, which is added if it is new. */
export function assetIn(assets: Assets, kind: AssetKind, name: string, details: Details): Asset {
  const { parent, label, owner, at } = details;
  const asset = assets.get(name) ?? {
    name,
    kind,
    parent,
    label,
    owner,
    at,
    inputs: new Map(),
    outputs: [],
  };
  assets.set(name, asset);
  return asset;
}

export function columnIn(assets: Assets, parent: Asset, name: string): Asset {
  const own = name.toLowerCase();
  const column = assetIn(assets, "column", `${parent.name}.${own}`, { parent });
  parent.columns ??= new Map();
  parent.columns.set(own, column);
  return column;
}

export function columnsOf(table: Asset): Asset[] {
  return [...(table.columns?.values() ?? [])];
}

export function addInput(inputs: Inputs, asset: Asset, uses: number): void {
  inputs.set(asset, (inputs.get(asset) ?? 0) | uses);
}

/** Adds the inputs of something that is itself put to `use`. */
export function addInputs(inputs: Inputs, others: Inputs, use: number = USE.value): void {
  for (const [asset, uses] of others) {
    addInput(inputs, asset, chained(uses, use));
  }
}

export function asValue(asset: Asset): Inputs {
  return new Map([[asset, USE.value]]);
}

/** The guess that errs towards too many: the tables' rows and all their columns. */
export function everythingIn(tables: readonly Asset[]): Inputs {
  const all = tables.flatMap((table) => [table, ...columnsOf(table)]);
  return new Map(all.map((asset) => [asset, USE.unknown]));
}
