// What a reader chooses within one tile. It is kept in the address, so a link shows the same.
import type { ReactNode } from "react";
import { sortedBy } from "../../../src/support/sorting.js";
import { Button } from "../../design/controls.js";
import { t } from "../../language/language.js";
import type { TileProps } from "./Tile.js";

/** How many rows are shown, and a button for more of them. */
export function useLimit({ tile, view }: TileProps, usual: number): [number, ReactNode] {
  const key = `rows${tile.number}`;
  const asked = Number(view.address.get(key));
  const limit = Number.isInteger(asked) && asked > 0 ? asked : (tile.limit ?? usual);
  const more = (
    <Button look="plain" onClick={() => view.address.set({ [key]: limit * 3 }, { replace: true })}>
      {t("Show more", "显示更多")}
    </Button>
  );
  return [limit, more];
}

/** The order that the reader chose among `sortable`, and a way to choose or to turn it. */
export function useOrder({ tile, view }: TileProps, sortable: readonly string[], usual: string[]) {
  const key = `order${tile.number}`;
  const isSortable = (term: string) => sortable.includes(sortedBy(term));
  const [order = usual] = [view.address.all(key), tile.order]
    .map((terms) => terms.filter(isSortable))
    .filter((terms) => terms.length > 0);
  function sortBy(name: string): void {
    view.address.set({ [key]: order[0] === `-${name}` ? name : `-${name}` }, { replace: true });
  }
  return { order, sortBy };
}

export type Ordering = ReturnType<typeof useOrder>;
