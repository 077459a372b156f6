// A metric's figure, by its unit.
import type { MetricEntry } from "../../src/app/catalog.js";
import type { Cell } from "../api/client.js";
import type { Site } from "../api/site.js";
import { inLanguage, t } from "./language.js";
import { briefly, formatNumber, NO_FIGURE } from "./numbers.js";
import { own } from "./terms.js";

type Unit = Pick<MetricEntry, "unit">;

export function isFigure(cell: Cell | undefined): cell is number | string {
  return typeof cell === "number" || (typeof cell === "string" && !Number.isNaN(Number(cell)));
}

export function numberOf(cell: Cell | undefined): number | undefined {
  return isFigure(cell) ? Number(cell) : undefined;
}

/** Brief is for a glance. Full keeps every whole digit, and the cents. */
export function formatFigure(
  { currency }: Site,
  { unit }: Unit,
  cell: Cell | undefined,
  form: "brief" | "full" = "full",
): string {
  if (!isFigure(cell)) {
    // The least or greatest of a text or a time is a figure too.
    return cell === null || cell === undefined ? NO_FIGURE : String(cell);
  }
  const size = Math.abs(Number(cell));
  if (unit === "rate") {
    // One decimal would round these to none or all.
    const isNearEnd = size < 0.01 || (size > 0.999 && size < 1);
    const decimals = form === "full" || isNearEnd ? 2 : 1;
    const least = form === "full" ? decimals : 0;
    const digits = { minimumFractionDigits: least, maximumFractionDigits: decimals };
    return formatNumber(cell, { style: "percent", ...digits });
  }
  if (unit === "money") {
    const money = { style: "currency", currency, currencyDisplay: "narrowSymbol" } as const;
    const hasCents = form === "full" || (size < 100 && !Number.isInteger(size));
    return formatNumber(cell, { ...money, ...(hasCents ? {} : briefly(cell)) });
  }
  // Two decimals or none, so that the figures of a column line up.
  const decimals = {
    minimumFractionDigits: Number.isInteger(size) ? 0 : 2,
    maximumFractionDigits: 2,
  };
  const full = size < 0.1 ? { maximumSignificantDigits: 3 } : decimals;
  return formatNumber(cell, form === "brief" ? briefly(cell) : full);
}

/** Nothing for a rate or money, whose sign is part of the figure. */
export function unitOf({ words }: Site, { unit }: Unit): string | undefined {
  if (unit === undefined || unit === "rate" || unit === "money") {
    return undefined;
  }
  return inLanguage(own(words.units, unit)) ?? unit;
}

/** A rate changes by points, and anything else by a share of itself. */
export function formatChange({ unit }: Unit, change: number): string {
  const options = { signDisplay: "exceptZero", maximumFractionDigits: 1 } as const;
  if (unit === "rate") {
    const digits = Math.abs(change) < 0.001 ? 2 : 1;
    const points = formatNumber(change * 100, { ...options, maximumFractionDigits: digits });
    return `${points}${t(" pt", "个点")}`;
  }
  const digits = Math.abs(change) >= 1 ? 0 : 1;
  return formatNumber(change, { ...options, style: "percent", maximumFractionDigits: digits });
}
