// The ways in which one thing can go into another. A link often has several, so they are bits.

export const USE = {
  /** The value is computed from it. */
  value: 1,
  join: 2,
  filter: 4,
  /** Also a source's key, a window's partition, `distinct`, and a metric's time. */
  group: 8,
  /** Also a source's version. */
  order: 16,
  /** A bad value in it rejects the row. */
  reject: 32,
  /** Of a table: which rows it has. */
  rows: 64,
  /** A metric can be asked by it. That leaves the metric's total, and so its readers, alone. */
  dimension: 128,
  /** A generated table that answers for a metric, with the same figures. It is followed no further. */
  summary: 256,
  /** The SQL could not be traced. */
  unknown: 512,
} as const;

export type UseName = keyof typeof USE;

export const USE_NAMES = Object.keys(USE) as UseName[];

/** `rows` and `dimension` are told only where there is no more to say. */
export function namesOfUses(uses: number): UseName[] {
  const told = uses & ~(USE.rows | USE.dimension) || uses;
  return USE_NAMES.filter((name) => told & USE[name]);
}

/**
 * How A goes into C, if it goes into B by `first` and B into C by `second`. A value takes on the use
 * that is made of it, and every other use stays what it was.
 */
export function chained(first: number, second: number): number {
  const direct = second & ~USE.dimension;
  const kept = direct ? first & ~USE.value : 0;
  const takenOn = first & USE.value ? direct : 0;
  return kept | takenOn | (second & USE.dimension);
}
