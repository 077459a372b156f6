// Where each table stands in the graph. Names keep their size, so the graph grows downwards.
import { groupBy, sum } from "../../../src/support/collections.js";

export interface Vertex {
  name: string;
  /** A table's kind, or that of something else that lineage joins. */
  kind: string;
  reads: readonly string[];
}

export interface Box {
  x: number;
  y: number;
  width: number;
}

export interface Layout {
  width: number;
  height: number;
  bands: (Omit<Box, "y"> & { layer: number })[];
  boxes: Map<string, Box>;
}

const BETWEEN_BOXES = 8;
const HEADING = 36;
const GAP = 48;
const LEAST_COLUMN = 240;
const WIDEST_BOX = 250;

/** From left to right. */
export const LAYER = { feed: 0, source: 1, detail: 2, dws: 3, ads: 4, metric: 5, reader: 6 };

const OF_KIND: Record<string, number> = {
  feed: LAYER.feed,
  map: LAYER.feed,
  source: LAYER.source,
  metric: LAYER.metric,
  board: LAYER.reader,
  export: LAYER.reader,
  alert: LAYER.reader,
  report: LAYER.reader,
};

const OF_SCHEMA: Record<string, number> = { ods: LAYER.source, dws: LAYER.dws, ads: LAYER.ads };

interface Ranked extends Vertex {
  layer: number;
  /** How many tables of its own layer lead up to it. */
  step: number;
}

/** The tables come in the order in which they are built. None stands left of one that it reads. */
function ranked(tables: readonly Vertex[]): Ranked[] {
  const known = new Map<string, Ranked>();
  for (const table of tables) {
    const inputs = table.reads.flatMap((name) => known.get(name) ?? []);
    const own = OF_KIND[table.kind] ?? OF_SCHEMA[table.name.split(".")[0] ?? ""] ?? LAYER.detail;
    const layer = Math.max(own, ...inputs.map((input) => input.layer));
    const steps = inputs.filter((input) => input.layer === layer).map(({ step }) => step + 1);
    known.set(table.name, { ...table, layer, step: Math.max(0, ...steps) });
  }
  return [...known.values()];
}

/** Each as near as can be to the tables that it reads. `heights` are shares, and get the column's. */
function ordered(column: readonly Ranked[], heights: Map<string, number>): Ranked[] {
  for (const { name, reads } of column) {
    const above = reads.flatMap((input) => heights.get(input) ?? []);
    if (above.length > 0) {
      heights.set(name, sum(above) / above.length);
    }
  }
  const heightOf = ({ name }: Ranked) => heights.get(name) ?? 1;
  const sorted = column.toSorted(
    (one, other) =>
      heightOf(one) - heightOf(other) ||
      one.step - other.step ||
      one.name.localeCompare(other.name),
  );
  for (const [at, { name }] of sorted.entries()) {
    heights.set(name, (at + 0.5) / sorted.length);
  }
  return sorted;
}

/** A layer gets a column for each of its steps if there is room, and else just one. */
export function layOut(tables: readonly Vertex[], room: number, boxHeight: number): Layout {
  const row = boxHeight + BETWEEN_BOXES;
  const all = ranked(tables);
  const byStep = groupBy(all, ({ layer, step }) => [layer, step]);
  const columns =
    byStep.length * LEAST_COLUMN <= room ? byStep : groupBy(all, ({ layer }) => layer);
  columns.sort(([one], [other]) => one.layer - other.layer || one.step - other.step);
  const pitch = Math.max(LEAST_COLUMN, Math.floor(room / columns.length));
  const width = Math.min(pitch - GAP, WIDEST_BOX);
  const body = Math.max(...columns.map((column) => column.length)) * row;
  const heights = new Map<string, number>();
  const boxes = new Map<string, Box>();
  for (const [at, column] of columns.entries()) {
    for (const { name } of ordered(column, heights)) {
      const y = HEADING + (heights.get(name) ?? 0) * body;
      boxes.set(name, { x: at * pitch + (pitch - width) / 2, y, width });
    }
  }
  const layers = columns.map(([{ layer }]) => layer);
  const bands = groupBy(layers, (layer) => layer).map((alike) => ({
    layer: alike[0],
    x: layers.indexOf(alike[0]) * pitch,
    width: alike.length * pitch,
  }));
  return { width: columns.length * pitch, height: HEADING + body + BETWEEN_BOXES, bands, boxes };
}

/** An SVG path. Within a column, it leaves and enters on the left. */
export function edgeBetween(from: Box, to: Box): string {
  if (from.x === to.x) {
    const bend = from.x - Math.min(GAP / 2 + 4, 10 + Math.abs(to.y - from.y) / 10);
    return `M${from.x} ${from.y}C${bend} ${from.y} ${bend} ${to.y} ${to.x} ${to.y}`;
  }
  const start = from.x + from.width;
  const middle = (start + to.x) / 2;
  return `M${start} ${from.y}C${middle} ${from.y} ${middle} ${to.y} ${to.x} ${to.y}`;
}

/** The named tables, all that they are made from, and all that is made from them. */
export function lineageOf(tables: readonly Vertex[], names: readonly string[]): Set<string> {
  const below = new Set(names);
  for (const { name, reads } of tables) {
    if (reads.some((input) => below.has(input))) {
      below.add(name);
    }
  }
  const above = new Set(names);
  for (const { name, reads } of tables.toReversed()) {
    for (const input of above.has(name) ? reads : []) {
      above.add(input);
    }
  }
  return new Set([...above, ...below]);
}
