// Quotes the joins and filters of a query. It finds where each ends, and does not interpret them.
import { SET_OPERATORS, wordSet } from "../../sql/keywords.js";
import {
  cutBefore,
  type Piece,
  type Pieces,
  piecesOf,
  startsClause,
  startsJoin,
  textOf,
} from "../../sql/pieces.js";

const FILTERS = wordSet("where having qualify");

export interface Clauses {
  joins: string[];
  filters: string[];
}

/** In the order of the text, each on one line and without comments. */
export function clausesOf(sql: string): Clauses {
  const clauses: Clauses = { joins: [], filters: [] };
  collect(piecesOf(sql), clauses);
  return clauses;
}

function collect(pieces: Pieces, clauses: Clauses): void {
  const starts = ({ syntax }: Piece, at: number) =>
    SET_OPERATORS.has(syntax) || startsClause(pieces, at) || startsJoin(pieces, at);
  for (const [at, part] of cutBefore(pieces, starts).entries()) {
    // One that comes first is that of `filter (where …)`, which narrows an aggregate and not the rows.
    const isFilter = at > 0 && FILTERS.has(part[0]?.syntax ?? "");
    if (isFilter) {
      clauses.filters.push(textOf(part.slice(1)));
    } else if (startsJoin(part, 0)) {
      clauses.joins.push(textOf(part));
    }
    for (const { inside } of part) {
      collect(inside, clauses);
    }
  }
}
