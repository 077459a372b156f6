// The words that give a query its structure, on every engine.

export function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.trim().split(/\s+/));
}

/** They stand before `join`. */
export const JOIN_KINDS = wordSet(
  "inner left right full outer cross natural asof semi anti positional",
);

export const SET_OPERATORS = wordSet("union except intersect");

/** They start the clauses that can follow a whole `union`. */
export const QUERY_ENDINGS = wordSet("order limit offset fetch");
