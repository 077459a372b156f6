// What a board covers, for its page and for its wall.
import type { ShownBoard } from "../../src/app/boards.js";
import type { MetricEntry } from "../../src/app/catalog.js";
import { unique } from "../../src/support/collections.js";
import type { Site } from "../api/site.js";
import { t } from "../language/language.js";
import { nameOf, valueName } from "../language/terms.js";

export function metricsOf(site: Site, { tiles }: Pick<ShownBoard, "tiles">): MetricEntry[] {
  const names = unique(tiles.flatMap((tile) => tile.metrics));
  return names.flatMap((name) => site.metrics.get(name) ?? []);
}

/** So that a reader with a row policy does not take their part for the whole company. */
export function limitsOf(site: Site, subject: string | undefined): string[] {
  const unsaid = unique(site.limitedBy).filter((name) => name !== subject);
  return unsaid.map((name) => {
    const values = site.me.where[name]?.map((value) => valueName(site, name, value));
    const own = values?.join(t(", ", "、"));
    return own === undefined
      ? t(`${nameOf(site, name)}: only yours`, `仅本人的${nameOf(site, name)}`)
      : t(`Only ${own}`, `仅${own}`);
  });
}
