// What the explorer offers, and the tiles that it makes of a choice.
import type { ShownTile } from "../../src/app/boards.js";
import type { MetricEntry } from "../../src/app/catalog.js";
import { commonDimensions, TIME } from "../../src/boards/question.js";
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

/**
 * A joined column goes by two names, such as `site_city` and `city`, and a name comes with its id.
 * Each is offered once, those first that the project has a word for.
 */
export function dimensionChoices({ words }: Site, metrics: readonly MetricEntry[]): string[] {
  const all = commonDimensions(metrics);
  function isTwin(name: string, at: number): boolean {
    const [before = "", next = ""] = [all[at - 1], all[at + 1]];
    const isLongForm = name.endsWith(`_${next}`) && !own(words.names, name);
    const isShortForm = before.endsWith(`_${name}`) && own(words.names, before) !== undefined;
    return isLongForm || isShortForm;
  }
  const isNameOrId = (name: string) =>
    /(^|_)(name|id)$/.test(name) &&
    all.some((other) => other !== name && (name === "name" || name.startsWith(`${other}_`)));
  return all.filter((name, at) => !isTwin(name, at) && !isNameOrId(name));
}

export function grainChoices(metrics: readonly MetricEntry[]): string[] {
  if (!metrics.every(({ hasTime }) => hasTime)) {
    return [];
  }
  const finest = GRAINS.findLastIndex((grain) => metrics.some(({ whole }) => whole === grain));
  return [TIME, ...GRAINS.slice(Math.max(finest, 0))];
}
