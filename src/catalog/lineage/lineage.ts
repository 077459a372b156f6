// The lineage of one thing, as it is shown.
import type { Problem } from "../../support/problem.js";
import { type Asset, type AssetKind, columnsOf, type Words } from "./assets.js";
import { findAsset, type Graph } from "./graph.js";
import { namesOfUses, USE, type UseName } from "./uses.js";
import { type Direction, type Reach, walk } from "./walk.js";

export interface LineageOptions {
  /** Default: both. */
  direction?: Direction | undefined;
  /** Only what gives a value. */
  values?: boolean | undefined;
  /** No further than this. */
  steps?: number | undefined;
}

export interface Described {
  name: string;
  kind: AssetKind;
  /** The table or feed of a column. */
  parent?: string | undefined;
  label?: Words | undefined;
  owner?: string | undefined;
}

export interface Related extends Described {
  direction: Direction;
  /** How the one upstream goes into the one downstream. */
  uses: UseName[];
  steps: number;
}

export interface Link {
  from: string;
  to: string;
  uses: UseName[];
}

export interface Lineage {
  subject: Described;
  /** Upstream first, then values first, then nearest first. */
  related: Related[];
  /** The direct ones among all these. */
  links: Link[];
  /** Of the SQL on the way that could not be traced. */
  doubts: Problem[];
}

type Links = Map<Asset, Map<Asset, number>>;

export function describe({ name, kind, parent, label, owner }: Asset): Described {
  return { name, kind, parent: parent?.name, label, owner };
}

/** That of a table or feed is told in tables, and that of anything else in columns. */
export function lineageOf(graph: Graph, name: string, options: LineageOptions = {}): Lineage {
  const subject = findAsset(graph, name);
  const directions: Direction[] = options.direction
    ? [options.direction]
    : ["upstream", "downstream"];
  const sides = directions.map((direction) => sideOf(subject, direction, options));
  const shown = [subject, ...sides.flatMap(({ reached }) => [...reached.keys()])];
  const doubts = new Set(shown.flatMap((asset) => (asset.parent ?? asset).doubt ?? []));
  return {
    subject: describe(subject),
    related: sides.flatMap(({ reached, direction }) => inOrder(reached, direction)),
    links: sides.flatMap(({ links }) => listed(links)),
    doubts: [...doubts],
  };
}

function sideOf(subject: Asset, direction: Direction, { values, steps }: LineageOptions) {
  const isWhole = subject.columns !== undefined;
  const starts = [subject, ...columnsOf(subject)];
  if (direction === "upstream" && subject.parent && !values) {
    starts.push(subject.parent);
  }
  const followed: Links = new Map();
  const whole = (asset: Asset) => (isWhole ? (asset.parent ?? asset) : asset);
  const all = walk(starts, direction, {
    values,
    steps,
    onLink: (from, to, uses) => addLink(followed, whole(from), whole(to), uses),
  });

  function shownAs(asset: Asset): Asset {
    const { parent } = asset;
    if (starts.includes(asset) && !isWhole) {
      return subject;
    }
    // A column is listed beside its table only if there is more to say of it.
    const ofTable = direction === "downstream" && parent ? all.get(parent) : undefined;
    const addsNothing = ofTable && ((all.get(asset)?.uses ?? 0) & ~ofTable.uses) === 0;
    return parent && addsNothing ? parent : whole(asset);
  }
  const reached = new Map<Asset, Reach>();
  for (const [asset, reach] of all) {
    const shown = shownAs(asset);
    const earlier = reached.get(shown) ?? reach;
    reached.set(shown, { uses: earlier.uses | reach.uses, steps: earlier.steps });
  }
  reached.delete(subject);
  const links: Links = new Map();
  for (const [from, targets] of followed) {
    for (const [to, uses] of targets) {
      addLink(links, shownAs(from), shownAs(to), uses);
    }
  }
  return { direction, reached, links };
}

function addLink(links: Links, from: Asset, to: Asset, uses: number): void {
  const targets = links.get(from) ?? new Map<Asset, number>();
  links.set(from, targets.set(to, (targets.get(to) ?? 0) | uses));
}

function listed(links: Links): Link[] {
  return [...links].flatMap(([from, targets]) =>
    [...targets].map(([to, uses]) => ({ from: from.name, to: to.name, uses: namesOfUses(uses) })),
  );
}

function inOrder(reached: ReadonlyMap<Asset, Reach>, direction: Direction): Related[] {
  function rankOf({ uses }: Reach): number {
    if (uses & USE.value) {
      return 0;
    }
    return uses === USE.dimension ? 2 : 1;
  }
  const sorted = [...reached].sort(
    ([one, own], [other, others]) =>
      rankOf(own) - rankOf(others) || own.steps - others.steps || (one.name < other.name ? -1 : 1),
  );
  // Node 20 is many times slower at a spread that more fields follow.
  return sorted.map(([asset, { uses, steps }]) =>
    Object.assign(describe(asset), { direction, uses: namesOfUses(uses), steps }),
  );
}
