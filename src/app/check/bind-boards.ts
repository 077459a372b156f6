// Finds the mistakes in boards before a reader does.
import { mistakeInTile } from "../../boards/mistakes.js";
import { type MetricFacts, showsRows } from "../../boards/question.js";
import { compileDetail } from "../../metrics/detail.js";
import { toQuestion } from "../../metrics/request.js";
import type { Ground } from "../../metrics/scope.js";
import type { Board } from "../../project/boards.js";
import { expectAmong } from "../../project/loading.js";
import { namesOf } from "../../sql/types.js";
import { known, unique } from "../../support/collections.js";
import { describeMetrics } from "../catalog.js";
import { attempt, type Binding, standIn } from "./binding.js";

/**
 * For a project whose tables and metrics are sound. A pack's board is left alone: where the project
 * has replaced a metric that a tile no longer fits, the tile is not shown.
 */
export async function bindBoards(binding: Binding): Promise<void> {
  const { reader, context, columns } = binding;
  const boards = context.project.boards.filter(({ isOwn }) => isOwn);
  if (boards.length === 0) {
    return;
  }
  const ground = { reader, context, columns, resolve: (name: string) => standIn(binding, name) };
  const catalog = new Map((await describeMetrics(ground)).map((one) => [one.name, one]));
  for (const board of boards) {
    await bindBoard(binding, ground, board, catalog);
  }
}

async function bindBoard(
  binding: Binding,
  ground: Ground,
  board: Board,
  catalog: ReadonlyMap<string, MetricFacts>,
): Promise<void> {
  const { problems, context } = binding;
  const before = problems.length;
  for (const [at, tile] of board.tiles.entries()) {
    const mistake = mistakeInTile(board, tile, catalog);
    if (mistake) {
      const { key, ...problem } = mistake;
      problems.push({ ...problem, place: board.at("tiles", at, key) });
    } else if (showsRows(tile)) {
      await attempt(binding, board.at("tiles", at, "columns"), async () => {
        const where = { ...board.where, ...tile.where };
        const question = toQuestion(context.project, {
          metrics: tile.metrics,
          order: tile.order,
          where,
        });
        await ground.reader.describe(await compileDetail(ground, question, tile.columns));
      });
    }
    if (tile.opens) {
      const place = board.at("tiles", at, "opens");
      expectAmong(binding, "board", tile.opens, namesOf(context.project.boards), place);
    }
  }
  if (board.search && !board.subject) {
    const remedy = "Name the dimension to look up under subject.";
    problems.push({ place: board.at("search"), cause: "A search needs a subject.", remedy });
  }
  if (problems.length === before) {
    const metrics = board.tiles.flatMap((tile) => tile.metrics);
    const offered = unique(metrics.flatMap((name) => known(catalog, name).dimensions));
    for (const name of board.filters) {
      expectAmong(binding, "dimension", name, offered, board.at("filters"));
    }
  }
}
