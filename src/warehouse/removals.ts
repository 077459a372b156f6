// What is remembered of rows that have left for good, by `retain` or by `erase`.
import { dateLiteral, identifier } from "../sql/quote.js";
import { latest } from "../support/time.js";
import type { RecordTable } from "./records.js";

/** Rows whose column `by` lies before the day `before` are on its far side. NULL never is. */
export interface Horizon {
  by: string;
  before: string;
}

/** Of one table. It outlasts the `retain` that caused it. */
export interface Removals {
  /** The day after the last one whose rows have expired, how often rows have, and where they went. */
  expired?: Horizon & { times: number; archives: string[] };
  /** How often any rows have expired, even rejected ones alone. It tells caches and exports so. */
  thinnings?: number;
  /** The model has rows whose detail has expired, so they could not be built again. */
  hasFrozenRows?: true;
  /** The model was built when its inputs' earlier days had expired already. */
  startsOn?: string;
  /** `ERASURES` has keys that must be kept out of this source. */
  hasErasures?: true;
}

export function isPast({ by, before }: Horizon): string {
  return `coalesce(${identifier(by)} < ${dateLiteral(before)}, false)`;
}

export function isLive(horizon: Horizon): string {
  return `not ${isPast(horizon)}`;
}

export function lastOf(horizons: readonly Horizon[]): string {
  return horizons.map(({ before }) => before).reduce(latest);
}

/** Values that `erase` keeps out of a source. */
export interface Erasure {
  source: string;
  columns: string[];
  /** If not, it holds only for rows without a key. */
  isKey: boolean;
  /** Of the values, with the secret of `personal: hash`. */
  digest: string;
}

export const ERASURES: RecordTable<Erasure> = {
  name: "meta.erasures",
  key: "source",
  fields: { source: "varchar", columns: "json", isKey: "boolean", digest: "varchar" },
};

/** What a rebuild must be told of a received row, because the evidence has been removed. */
interface Pin {
  part: number;
  line: number;
  /** The snapshot that ended it. NULL: it came in time, though its day has expired since. */
  endedBy: number | null;
}

export const PINS: RecordTable<Pin> = {
  name: "meta.pins",
  key: "part",
  fields: { part: "bigint", line: "bigint", endedBy: "bigint" },
};
