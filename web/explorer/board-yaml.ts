import { Document, visit } from "yaml";
import type { ShownTile } from "../../src/app/boards.js";
import type { ChosenView } from "../boards/view.js";

function isGiven([, value]: [string, unknown]): boolean {
  return value !== undefined && (typeof value !== "object" || Object.keys(value ?? {}).length > 0);
}

const given = (keys: object) => Object.fromEntries(Object.entries(keys).filter(isGiven));

/** The file of a board that shows what is on the screen. */
export function boardYaml(title: string, tiles: readonly ShownTile[], view: ChosenView): string {
  const board = given({
    title,
    period: view.period,
    compare: view.compare ?? "none",
    where: view.where,
    tiles: tiles.map(({ number, ...tile }) => {
      const sortable = [...tile.metrics, ...tile.by];
      const order = view.address
        .all(`order${number}`)
        .filter((term) => sortable.includes(term.replace(/^-/, "")));
      const isSorted = ["ranking", "table", "heatmap"].includes(tile.show);
      return given({ ...tile, order: isSorted ? order : [] });
    }),
  });
  const document = new Document(board, { aliasDuplicateObjects: false });
  visit(document, {
    Seq(_key, node, path) {
      node.flow = path.length > 3;
    },
  });
  return document.toString({ flowCollectionPadding: false });
}
