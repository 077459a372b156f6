// Quotes the joins and filters of a query. It finds where each ends, and does not interpret them.
import { syntaxOf, type Token, tokenize } from "../../sql/tokens.js";

const JOIN_KINDS = "inner left right full outer cross natural asof semi anti positional".split(" ");
const FILTERS = ["where", "having", "qualify"];
const ENDINGS = [
  ...FILTERS,
  ..."select group window order limit offset fetch union except intersect".split(" "),
];

export interface Clauses {
  joins: string[];
  filters: string[];
}

/** In the order of the text, each on one line and without comments. */
export function clausesOf(sql: string): Clauses {
  const all = tokenize(sql);
  const tokens = all.filter(({ kind }) => kind !== "blank");
  const spaced = new Set(all.filter((_, at) => all[at - 1]?.kind === "blank"));
  const words = tokens.map((token, at) => (tokens[at - 1]?.text === "." ? "" : syntaxOf(token)));

  /** The position of `join`, if a join starts here. `left` is also a function. */
  function joinFrom(start: number): number | undefined {
    if (JOIN_KINDS.includes(words[start] ?? "")) {
      return joinFrom(start + 1);
    }
    return words[start] === "join" ? start : undefined;
  }

  function endAfter(keyword: number): number {
    let depth = 0;
    for (let at = keyword + 1; at < words.length; at += 1) {
      const word = words[at] ?? "";
      depth += Number(word === "(") - Number(word === ")");
      if (depth < 0 || (depth === 0 && (ENDINGS.includes(word) || joinFrom(at) !== undefined))) {
        return at;
      }
    }
    return words.length;
  }

  function textOf(first: number, end: number): string {
    const spell = (token: Token) => (spaced.has(token) ? ` ${token.text}` : token.text);
    return tokens.slice(first, end).map(spell).join("").trim();
  }

  const clauses: Clauses = { joins: [], filters: [] };
  for (const [at, word] of words.entries()) {
    const join = JOIN_KINDS.includes(words[at - 1] ?? "") ? undefined : joinFrom(at);
    // `filter (where …)` narrows one aggregate, and not the rows.
    const isFilter = FILTERS.includes(word) && words[at - 2] !== "filter";
    if (join !== undefined) {
      clauses.joins.push(textOf(at, endAfter(join)));
    } else if (isFilter) {
      clauses.filters.push(textOf(at + 1, endAfter(at)));
    }
  }
  return clauses;
}
