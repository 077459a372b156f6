import { Document, visit } from "yaml";
import type { ShownTile } from "../../src/app/boards.js";
import type { MetricEntry } from "../../src/app/catalog.js";
import { commonDimensions } from "../../src/boards/question.js";
import { groupBy } from "../../src/support/collections.js";
import { sortedBy } from "../../src/support/sorting.js";
import type { ChosenView } from "../boards/view.js";
import { t } from "../language/language.js";
import { labelOf } from "../language/terms.js";

function isGiven([, value]: [string, unknown]): boolean {
  return value !== undefined && (typeof value !== "object" || Object.keys(value ?? {}).length > 0);
}

const given = (keys: object) => Object.fromEntries(Object.entries(keys).filter(isGiven));

/** The order that the reader chose. */
function orderOf({ number, show, metrics, by }: ShownTile, { address }: ChosenView): string[] {
  const isSortable = (term: string) => [...metrics, ...by].includes(sortedBy(term));
  const isSorted = ["ranking", "table", "heatmap"].includes(show);
  return isSorted ? address.all(`order${number}`).filter(isSortable) : [];
}

/** The file of a board that shows what is on the screen. */
export function boardYaml(
  metrics: readonly MetricEntry[],
  tiles: readonly ShownTile[],
  view: ChosenView,
): string {
  const filters = Object.entries(view.where);
  const everywhere = commonDimensions(metrics);
  /** Those that hold for these metrics, but not for all. */
  function ownFilters(names: readonly string[]) {
    const fitting = commonDimensions(metrics.filter(({ name }) => names.includes(name)));
    return filters.filter(([name]) => fitting.includes(name) && !everywhere.includes(name));
  }
  function written(tile: ShownTile) {
    const { number: _, ...keys } = tile;
    const groups =
      tile.show === "figures"
        ? groupBy(tile.metrics, (name) => ownFilters([name]))
        : [tile.metrics];
    return groups.map((own) =>
      given({
        ...keys,
        metrics: own,
        where: Object.fromEntries(ownFilters(own)),
        order: orderOf(tile, view),
      }),
    );
  }
  const board = given({
    title: metrics.map(labelOf).join(t(", ", "、")),
    period: view.period,
    compare: view.compare ?? "none",
    where: Object.fromEntries(filters.filter(([name]) => everywhere.includes(name))),
    tiles: tiles.flatMap(written),
  });
  const document = new Document(board, { aliasDuplicateObjects: false });
  visit(document, {
    Seq(_key, node, path) {
      node.flow = path.length > 3;
    },
  });
  return document.toString({ flowCollectionPadding: false });
}
