// What the explorer offers, and the tiles that it makes of a choice.
import type { ShownTile } from "../../src/app/boards.js";
import type { MetricEntry } from "../../src/app/catalog.js";
import { commonDimensions, TIME } from "../../src/boards/question.js";
import { unique } from "../../src/support/collections.js";
import { GRAINS } from "../../src/support/grains.js";
import type { Site } from "../api/site.js";
import { own } from "../language/terms.js";

export function tileOf(given: Partial<ShownTile>): ShownTile {
  return {
    number: 0,
    show: "table",
    metrics: [],
    by: [],
    columns: [],
    where: {},
    order: [],
    ...given,
  };
}

/** A joined column goes by two names, which the catalog lists together: `site_city`, then `city`. */
function isTwin({ words }: Site, all: readonly string[], name: string): boolean {
  const at = all.indexOf(name);
  const [before = "", next = ""] = [all[at - 1], all[at + 1]];
  const isLongForm = name.endsWith(`_${next}`) && !own(words.names, name);
  return isLongForm || (before.endsWith(`_${name}`) && own(words.names, before) !== undefined);
}

/** `store` already shows each store's name and id. */
function isNameOrId(all: readonly string[], name: string): boolean {
  const belongs = all.some((other) => name.startsWith(`${other}_`));
  return name === "name" || (/_(name|id)$/.test(name) && belongs);
}

/** Each once, and first those that boards filter by, since someone found them useful. */
export function dimensionChoices(site: Site, metrics: readonly MetricEntry[]): string[] {
  const all = commonDimensions(metrics);
  const plain = all.filter((name) => !isTwin(site, all, name) && !isNameOrId(all, name));
  const shows = (tile: ShownTile) => metrics.some(({ name }) => tile.metrics.includes(name));
  const filters = site.boards.flatMap((board) => (board.tiles.some(shows) ? board.filters : []));
  return unique([...filters.filter((name) => all.includes(name)), ...plain]);
}

export function grainChoices(metrics: readonly MetricEntry[]): string[] {
  if (!metrics.every(({ hasTime }) => hasTime)) {
    return [];
  }
  const finest = Math.max(0, ...metrics.map(({ whole }) => GRAINS.indexOf(whole ?? "hour")));
  return [TIME, ...GRAINS.slice(finest)];
}
