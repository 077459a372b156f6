// Follows the links, and keeps track of how each thing that is reached is used.
import type { Asset } from "./assets.js";
import { chained, USE } from "./uses.js";

export type Direction = "upstream" | "downstream";

export interface Reach {
  /** How the one upstream goes into the one downstream. */
  uses: number;
  /** Of the shortest way. */
  steps: number;
}

export interface WalkOptions {
  /** Follows only what gives a value. */
  values?: boolean | undefined;
  /** The most steps to take. */
  steps?: number | undefined;
  /** What is not to be entered. */
  avoids?: (asset: Asset) => boolean;
  /** Called with each link that is followed, perhaps more than once. */
  onLink?: (from: Asset, to: Asset, uses: number) => void;
}

/**
 * Gives all that is reached, the starts included. Downstream, a table that is reached stands for all
 * its columns, since other rows mean other values in each.
 */
export function walk(
  starts: readonly Asset[],
  direction: Direction,
  { values = false, steps: most = Infinity, avoids, onLink }: WalkOptions = {},
): Map<Asset, Reach> {
  const reached = new Map(starts.map((start) => [start, { uses: USE.value as number, steps: 0 }]));
  const isUp = direction === "upstream";
  // A metric's dimensions and summaries do not concern what is made from it.
  const aside = isUp ? USE.summary | USE.dimension : USE.summary;
  const ends = isUp ? USE.summary : USE.summary | USE.dimension;
  const followed = values ? USE.value | USE.unknown : ~0;
  const allowedAt = (steps: number) => (steps === 1 ? followed : followed & ~aside);
  let edge = new Set(starts);
  for (let steps = 1; edge.size > 0 && steps <= most; steps += 1) {
    // Copied, so that what this step adds goes on only in the next.
    const leaving = [...edge]
      .map((asset) => ({ asset, soFar: reached.get(asset)?.uses ?? 0 }))
      .filter(({ soFar }) => soFar & ~ends);
    edge = new Set();
    for (const { asset, soFar } of leaving) {
      for (const next of isUp ? asset.inputs.keys() : asset.outputs) {
        const from = isUp ? next : asset;
        const to = isUp ? asset : next;
        const link = allowedAt(steps) & (to.inputs.get(from) ?? 0);
        const uses = isUp ? chained(link, soFar) : chained(soFar & ~USE.dimension, link);
        if (link === 0 || avoids?.(next)) {
          continue;
        }
        onLink?.(from, to, link);
        const reach = reached.get(next) ?? { uses: 0, steps };
        if ((reach.uses | uses) !== reach.uses) {
          reach.uses |= uses;
          reached.set(next, reach);
          edge.add(next);
        }
      }
    }
  }
  return reached;
}
