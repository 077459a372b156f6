import { LANGUAGE, t } from "./language.js";

/** Stands where there is no figure, which is not the same as zero. */
export const NO_FIGURE = "–";

/** A decimal comes as text, so that none of its digits is lost. */
export type Figure = number | string;

const formats = new Map<string, Intl.NumberFormat>();

export function formatNumber(figure: Figure, options: Intl.NumberFormatOptions = {}): string {
  const key = JSON.stringify(options);
  const format = formats.get(key) ?? new Intl.NumberFormat(LANGUAGE, options);
  formats.set(key, format);
  return format.format(figure as number);
}

/** Below this, all digits take no more room than a short form would. */
const SHORTENED_FROM = 10_000;

/** Options for a glance: 1.23M or 123.5万, and few decimals. */
export function briefly(figure: Figure): Intl.NumberFormatOptions {
  const size = Math.abs(Number(figure));
  if (size >= SHORTENED_FROM) {
    const digits = { maximumSignificantDigits: t(3, 4), maximumFractionDigits: 2 };
    return { notation: "compact", ...digits, roundingPriority: "lessPrecision" };
  }
  return size >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 };
}

export function formatBytes(bytes: number): string {
  const units = ["byte", "kilobyte", "megabyte", "gigabyte", "terabyte"];
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), units.length - 1);
  const options = { style: "unit", unit: units[power], maximumFractionDigits: 1 } as const;
  return formatNumber(bytes / 1000 ** power, options);
}
