// Why a tile cannot be shown.

import type { BoardFile, Tile } from "../project/schemas/board.js";
import { GRAINS, isGrain } from "../support/grains.js";
import type { Problem } from "../support/problem.js";
import { sortedBy } from "../support/sorting.js";
import { suggest } from "../support/words.js";
import { type MetricFacts, showsRows, TIME } from "./question.js";

export interface Mistake extends Problem {
  /** The key of the tile at which it lies. */
  key: string;
}

const KEYS = ["by", "across", "columns", "order", "limit", "opens", "docks", "belts"] as const;

type Key = (typeof KEYS)[number];

const SHAPES: Record<Tile["show"], { needs: Key[]; takes: Key[] }> = {
  figures: { needs: [], takes: [] },
  funnel: { needs: [], takes: [] },
  line: { needs: [], takes: ["by", "across"] },
  bars: { needs: [], takes: ["by", "across"] },
  ranking: { needs: ["by"], takes: ["order", "limit", "opens"] },
  heatmap: { needs: ["by", "across"], takes: ["order", "limit"] },
  table: { needs: [], takes: ["by", "across", "order", "limit", "opens"] },
  list: { needs: ["columns"], takes: ["order", "limit", "opens"] },
  timeline: { needs: ["columns"], takes: ["order", "limit"] },
  floor: { needs: ["columns", "docks"], takes: ["order", "limit", "belts"] },
};

export function mistakeInTile(
  board: Pick<BoardFile, "where" | "subject">,
  tile: Tile,
  catalog: ReadonlyMap<string, MetricFacts>,
): Mistake | undefined {
  const unknown = tile.metrics.find((name) => !catalog.has(name));
  if (unknown !== undefined || tile.metrics.length === 0) {
    const cause = unknown ? `There is no metric "${unknown}".` : "No metric is named.";
    const remedy = suggest(unknown ?? "", [...catalog.keys()], `"tallyhouse metric" lists them.`);
    return { key: "metrics", cause, remedy };
  }
  const metrics = tile.metrics.flatMap((name) => catalog.get(name) ?? []);
  const [misfit] = metrics.flatMap((metric) => misfitOf(board, tile, metric) ?? []);
  return (
    mistakeInShape(tile) ?? misfit ?? mistakeInDocks(tile) ?? mistakeInBelts(board, tile, catalog)
  );
}

function mistakeInDocks({ docks, columns }: Tile): Mistake | undefined {
  const stray = Object.values(docks ?? {}).find((name) => name && !columns.includes(name));
  if (stray === undefined) {
    return undefined;
  }
  const remedy = suggest(stray, columns, 'Add it to "columns".');
  return { key: "docks", cause: `"${stray}" is not among the tile's columns.`, remedy };
}

/** The belts are asked for as a ranking is, but the tile's `where` is about its docks. */
function mistakeInBelts(
  board: Pick<BoardFile, "where" | "subject">,
  { belts }: Tile,
  catalog: ReadonlyMap<string, MetricFacts>,
): Mistake | undefined {
  if (!belts) {
    return undefined;
  }
  const asked = { metrics: [belts.metric], by: [belts.by], columns: [], where: {}, order: [] };
  const mistake = mistakeInTile(board, { show: "ranking", ...asked }, catalog);
  return mistake && { ...mistake, key: "belts" };
}

function mistakeInShape(tile: Tile): Mistake | undefined {
  const { show, by, across, metrics } = tile;
  const { needs, takes } = SHAPES[show];
  const given = KEYS.filter((key) => [tile[key] ?? []].flat().length > 0);
  const lacking = needs.find((key) => !given.includes(key));
  if (lacking) {
    return { key: "show", cause: `"show: ${show}" needs "${lacking}".`, remedy: "Add it." };
  }
  const idle = given.find((key) => ![...needs, ...takes].includes(key));
  if (idle) {
    return { key: idle, cause: `"show: ${show}" has no "${idle}".`, remedy: "Remove it." };
  }
  if (["line", "bars", "heatmap"].includes(show) && by.length > 1) {
    return { key: "by", cause: `"show: ${show}" has one "by".`, remedy: 'Move one to "across".' };
  }
  if (across !== undefined && by.includes(across)) {
    return { key: "across", cause: `"${across}" is also in "by".`, remedy: "Remove one." };
  }
  if (across !== undefined && show !== "table" && metrics.length > 1) {
    const cause = `With "across", "show: ${show}" has one metric.`;
    return { key: "metrics", cause, remedy: "Give each its own tile." };
  }
  const sortable = showsRows(tile) ? tile.columns : [...metrics, ...by];
  const stray = tile.order.map(sortedBy).find((name) => !sortable.includes(name));
  if (stray !== undefined) {
    const remedy = suggest(stray, sortable, "Name one that it shows.");
    return { key: "order", cause: `The tile has no "${stray}" to order by.`, remedy };
  }
  return undefined;
}

function misfitOf(
  board: Pick<BoardFile, "where" | "subject">,
  tile: Tile,
  { name, dimensions, hasTime, whole }: MetricFacts,
): Mistake | undefined {
  const isTimeChart = ["line", "bars"].includes(tile.show) && tile.by.length === 0;
  const splits = [...(isTimeChart ? [TIME] : tile.by), ...(tile.across ? [tile.across] : [])];
  const isTime = (split: string) => split === TIME || isGrain(split);
  if (!hasTime && splits.some(isTime)) {
    const cause = `${name} describes one moment, so it has no course over time.`;
    return { key: "metrics", cause, remedy: 'Give the tile a dimension under "by".' };
  }
  const tooFine = GRAINS.slice(0, whole ? GRAINS.indexOf(whole) : 0).find((grain) =>
    splits.includes(grain),
  );
  if (tooFine) {
    const cause = `${name} needs whole ${whole}s, so it has no figure by ${tooFine}.`;
    return { key: "by", cause, remedy: `Ask by ${whole}.` };
  }
  const needed = [
    ...splits.filter((split) => !isTime(split)),
    ...Object.keys({ ...board.where, ...tile.where }),
    ...(board.subject ? [board.subject] : []),
  ];
  const lacking = needed.find((dimension) => !dimensions.includes(dimension));
  if (lacking !== undefined) {
    return {
      key: tile.by.includes(lacking) ? "by" : "metrics",
      cause: `${name} has no dimension "${lacking}".`,
      remedy: suggest(lacking, dimensions, "Name one that it has."),
    };
  }
  return undefined;
}
