/**
 * From this many rows on, it pays to spend statements on touching fewer of them. Tests lower it, so
 * that a few rows take the same ways.
 */
export const MANY_ROWS = 500_000;
