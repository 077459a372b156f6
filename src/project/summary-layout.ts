// The tables and columns in which a summary is stored, for those who write it and those who read it.
import type { BaseMetric, Summary } from "./project.js";

export const DAY = "_day";

/** The stored columns of the summary's metric at this position. */
export function partsAt(at: number) {
  return { rows: `_rows_${at + 1}`, value: `_value_${at + 1}`, values: `_values_${at + 1}` };
}

/** A kept column as the summary stores it, since a dot would read as a field of a row. */
export function storedName(column: string): string {
  return column.replace(".", "__");
}

/** The table of those entities that lie in more than one row of the summary. */
export function splitTable({ name }: Summary): string {
  return `${name}_split`;
}

export function isMean({ aggregate }: BaseMetric): boolean {
  return aggregate === "average" || aggregate === "share";
}

/** How the values of several rows, of detail or of the summary, become one. */
export function mergerOf({ aggregate }: BaseMetric): "sum" | "min" | "max" {
  return aggregate === "min" || aggregate === "max" ? aggregate : "sum";
}

/** A distinct count of kept columns needs only to know where there are rows. */
export function hasValue({ entity }: Summary, { aggregate }: BaseMetric): boolean {
  return aggregate !== "count_distinct" || entity.length > 0;
}
