// The boards as one viewer gets them.
import { mistakeInTile } from "../boards/mistakes.js";
import { showsRows } from "../boards/question.js";
import type { MetricRequest } from "../metrics/request.js";
import type { Project } from "../project/project.js";
import type { BoardFile, Tile } from "../project/schemas/board.js";
import { Refused, usageError } from "../support/problem.js";
import type { Asking } from "./answers.js";
import type { MetricEntry } from "./catalog.js";

export interface ShownTile extends Tile {
  /** Its place in the board's file, from 1. */
  number: number;
}

export interface ShownBoard extends Omit<BoardFile, "tiles"> {
  name: string;
  tiles: ShownTile[];
}

/** Without what the catalog lacks: metrics that are not built, or that the viewer may not ask for. */
export function boardsFor({ boards }: Project, metrics: readonly MetricEntry[]): ShownBoard[] {
  const catalog = new Map(metrics.map((metric) => [metric.name, metric]));
  const shown = boards.map(({ at: _at, isOwn: _isOwn, ...board }) => {
    const tiles = board.tiles.map((tile, at) => {
      // Each headline figure stands by itself.
      const isKept = (name: string) => tile.show !== "figures" || catalog.has(name);
      return { ...tile, number: at + 1, metrics: tile.metrics.filter(isKept) };
    });
    return { ...board, tiles: tiles.filter((tile) => !mistakeInTile(board, tile, catalog)) };
  });
  return shown.filter(({ tiles }) => tiles.length > 0);
}

/** A list gives viewers detail rows, so the board decides which rows and columns. They only narrow it. */
export function askingOfList(
  { boards }: Project,
  name: string,
  number: number,
  { from, to, where, order }: Omit<MetricRequest, "metrics">,
): Asking {
  const board = boards.find((one) => one.name === name);
  const tile = board?.tiles[number - 1];
  if (!board || !tile || !showsRows(tile)) {
    const cause = `There is no board "${name}" whose tile ${number} is a list.`;
    throw new Refused("missing", { cause, remedy: "/boards gives the boards and their tiles." });
  }
  if (board.subject && [where?.[board.subject] ?? []].flat().length !== 1) {
    const cause = `The board ${name} is about one ${board.subject}.`;
    throw usageError({ cause, remedy: `Name it, as in where=${board.subject}=VALUE.` });
  }
  return {
    ...{ metrics: tile.metrics, rows: true, columns: tile.columns, from, to },
    where: { ...where, ...board.where, ...tile.where },
    order: order?.length ? order : tile.order,
  };
}
