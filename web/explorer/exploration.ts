// An exploration is a board that is written in the address.
import type { ShownTile } from "../../src/app/boards.js";
import type { MetricEntry } from "../../src/app/catalog.js";
import { commonDimensions, TIME } from "../../src/boards/question.js";
import { itemsOf } from "../../src/metrics/typed.js";
import { unique } from "../../src/support/collections.js";
import type { Address } from "../api/address.js";
import type { Site } from "../api/site.js";
import { dimensionChoices, grainChoices, tileOf } from "./choices.js";

export const SHAPES = ["overview", "line", "bars", "heatmap", "table"] as const;
export type Shape = (typeof SHAPES)[number];

const RANKINGS_SHOWN = 4;

export interface Exploration {
  shape: Shape;
  metrics: MetricEntry[];
  by: string[];
  across: string | undefined;
  /** What the address names, but these metrics cannot be split by. */
  unfit: string[];
}

export function explorationIn(site: Site, address: Address): Exploration {
  const listed = (key: string) => unique(address.all(key).flatMap(itemsOf));
  const usual =
    site.boards[0]?.tiles[0]?.metrics.slice(0, 1) ?? [...site.metrics.keys()].slice(0, 1);
  const names = address.get("metrics") === undefined ? usual : listed("metrics");
  const metrics = names.flatMap((name) => site.metrics.get(name) ?? []);
  const shape = SHAPES.find((one) => one === address.get("show")) ?? "overview";
  const fitting = [...commonDimensions(metrics), ...grainChoices(metrics)];
  const fits = (name: string) => fitting.includes(name);
  const chosen = listed("by").filter(fits);
  const [across] = listed("across").filter(fits);

  const dimensions = dimensionChoices(site, metrics);
  const usualAxis = [
    shape === "table" || shape === "heatmap" ? dimensions[0] : TIME,
    ...dimensions,
  ];
  const usualBy = usualAxis.flatMap((name) => (name && fits(name) && name !== across ? name : []));
  const by =
    address.get("by") === undefined || (chosen.length === 0 && shape !== "table")
      ? usualBy.slice(0, 1)
      : chosen;
  const unfit = [...listed("by"), ...listed("across")].filter((name) => !fits(name));
  if (shape === "overview") {
    const ranked = chosen.filter((name) => !grainChoices(metrics).includes(name));
    return {
      shape,
      metrics,
      by: ranked.length > 0 ? ranked : dimensions.slice(0, RANKINGS_SHOWN),
      across: undefined,
      unfit,
    };
  }
  const down = shape === "table" ? by : by.slice(0, 1);
  const usualAcross =
    shape === "heatmap"
      ? [TIME, ...dimensions].find((name) => fits(name) && !down.includes(name))
      : undefined;
  return {
    shape,
    metrics,
    by: down,
    across: across && !down.includes(across) ? across : usualAcross,
    unfit,
  };
}

export function tilesOf({ shape, metrics, by, across }: Exploration): ShownTile[] {
  const names = metrics.map(({ name }) => name);
  function parts(): Partial<ShownTile>[] {
    if (
      shape === "table" ||
      (by.length === 0 && shape !== "overview") ||
      (shape === "heatmap" && !across)
    ) {
      return [{ show: "table", metrics: names, by, across }];
    }
    if (shape !== "overview") {
      const groups = across ? names.map((name) => [name]) : [names];
      return groups.map((own) => ({ show: shape, metrics: own, by, across, width: 12 }));
    }
    const timed = metrics.filter(({ hasTime }) => hasTime);
    const widthAt = (at: number, count: number) => (at === count - 1 && count % 2 === 1 ? 12 : 6);
    return [
      { show: "figures", metrics: names },
      ...timed.map(({ name }, at) => ({
        show: "line" as const,
        metrics: [name],
        width: widthAt(at, timed.length),
      })),
      ...by.map((name, at) => ({
        show: "ranking" as const,
        metrics: names,
        by: [name],
        width: widthAt(at, by.length),
      })),
    ];
  }
  return names.length === 0 ? [] : parts().map((part, at) => tileOf({ ...part, number: at + 1 }));
}
