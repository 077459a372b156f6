// A lineage as the graph draws it: the columns of one table share a box.
import type { Described, Lineage } from "../../../src/catalog/lineage/lineage.js";
import { orderByNeeds } from "../../../src/project/graph.js";
import { groupBy, known, unique } from "../../../src/support/collections.js";
import { inLanguage } from "../../language/language.js";
import type { Shown } from "../tables/Graph.js";

/** More would be a thicket. */
export const MOST_BOXES = 80;

export function boxOf({ name, parent }: Described): string {
  return parent ?? name;
}

interface Drawing {
  /** Those of the project's tables. */
  kinds: ReadonlyMap<string, string>;
  addressOf(asset: Described): string;
}

/** `left` counts the farthest ones, which are left out. */
export function boxesOf({ subject, related, links }: Lineage, drawing: Drawing) {
  const assets = [subject, ...related.toSorted((one, other) => one.steps - other.steps)];
  const all = groupBy(assets, boxOf);
  const members = new Map(all.slice(0, MOST_BOXES).map((alike) => [boxOf(alike[0]), alike]));
  const homes = new Map(assets.map((asset) => [asset.name, boxOf(asset)]));
  const edges = links
    .map(({ from, to, uses }) => ({ from: known(homes, from), to: known(homes, to), uses }))
    .filter(({ from, to }) => from !== to && members.has(from) && members.has(to));
  const edgesInto = (name: string) => edges.filter(({ to }) => to === name);
  const needs = new Map(
    [...members.keys()].map((name) => [name, unique(edgesInto(name).map(({ from }) => from))]),
  );

  const boxes = orderByNeeds(needs).order.map((name): Shown => {
    const own = known(members, name);
    const [first] = own;
    const columns = own.flatMap((one) => (one.parent ? one.name.slice(name.length + 1) : []));
    const parentKind = name.startsWith("feeds.") ? "feed" : "table";
    const whole: Described = first.parent ? { name, kind: parentKind } : first;
    const giving = edgesInto(name).filter(
      ({ uses }) => uses.includes("value") || uses.includes("unknown"),
    );
    const reads = known(needs, name);
    return {
      name,
      kind: drawing.kinds.get(name) ?? whole.kind,
      href: drawing.addressOf(own.length === 1 ? first : whole),
      label: (whole.label && inLanguage(whole.label)) ?? name.replace(/^feeds\./, ""),
      note: columns.join(", "),
      reads,
      sideReads: reads.filter((input) => !giving.some(({ from }) => from === input)),
    };
  });
  return { boxes, left: all.length - boxes.length };
}
