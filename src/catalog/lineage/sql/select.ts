// One `select` with its clauses.

import { wordSet } from "../../../sql/keywords.js";
import {
  cutBefore,
  isQuery,
  listIn,
  type Pieces,
  piecesOf,
  startsClause,
} from "../../../sql/pieces.js";
import { addInputs, type Inputs } from "../assets.js";
import { USE } from "../uses.js";
import { traceExpression } from "./expression.js";
import { traceFrom } from "./from.js";
import { type Field, inputsOf, type Relation, type Scope } from "./scope.js";
import { traceItem } from "./select-list.js";
import { unexpected } from "./untraceable.js";

const LIMITS = ["limit", "offset", "fetch"];
const AGGREGATES = wordSet(`
  sum count count_if avg min max median max_by min_by arg_max arg_min any_value bool_and bool_or
  list array_agg string_agg`);
const GROUPINGS = wordSet("( rollup cube grouping");
const STAR = piecesOf("*");

export type Clauses = ReadonlyMap<string, Pieces>;

/** By their first words, and without those. */
export function clausesOf(pieces: Pieces): Clauses {
  const clauses = new Map<string, Pieces>();
  for (const [keyword, ...rest] of cutBefore(pieces, (_, at) => startsClause(pieces, at))) {
    if (!keyword || clauses.has(keyword.syntax) || rest.length === 0) {
      throw unexpected(keyword);
    }
    clauses.set(keyword.syntax, rest[0]?.syntax === "by" ? rest.slice(1) : rest);
  }
  return clauses;
}

/** `scope` is new, and is filled here. */
export function traceSelect(pieces: Pieces, scope: Scope): Relation {
  const clauses = clausesOf(pieces);
  const clause = (name: string) => clauses.get(name) ?? [];
  traceFrom(clause("from"), scope);
  for (const [name, , ...definition] of listIn(clause("window"))) {
    scope.windows.push({ name: name?.name ?? "", inputs: traceExpression(definition, scope) });
  }

  const { list, distinct } = withoutQuantifier(clauses.get("select") ?? STAR);
  const items = listIn(list).map((item) => ({ item, fields: traceItem(item, scope) }));
  const fields = items.flatMap((one) => one.fields);
  const plain = items.filter(({ item }) => !aggregates(item)).flatMap((one) => one.fields);

  // After grouping, a name may mean the column or the alias, depending on the engine and its place.
  const late = { ...scope, fields: [...scope.fields, ...scope.aliases] };
  const deciding = [
    traceExpression(clause("where"), scope, USE.filter),
    traceTerms(clause("group"), scope, USE.group, fields, plain),
    traceExpression(clause("having"), late, USE.filter),
    traceExpression(clause("qualify"), late, USE.filter),
    distinct === "all"
      ? inputsOf(fields, USE.group)
      : traceTerms(distinct, late, USE.group, fields),
    traceOrder(clauses, late, fields),
  ];
  for (const inputs of deciding) {
    addInputs(scope.rows, inputs);
  }
  return { fields, rows: scope.rows };
}

function withoutQuantifier(pieces: Pieces): { list: Pieces; distinct: Pieces | "all" } {
  const [first, second, third] = pieces;
  if (first?.syntax !== "distinct") {
    return { list: first?.syntax === "all" ? pieces.slice(1) : pieces, distinct: [] };
  }
  return second?.syntax === "on"
    ? { list: pieces.slice(3), distinct: third?.inside ?? [] }
    : { list: pieces.slice(1), distinct: "all" };
}

/** One that is overlooked only makes its columns seem to group as well. */
function aggregates(pieces: Pieces): boolean {
  return pieces.some(
    ({ syntax, inside }, at) =>
      (AGGREGATES.has(syntax) && pieces[at + 1]?.syntax === "(") ||
      (!isQuery(inside) && aggregates(inside)),
  );
}

/** What `order by` and the limits after it use. */
export function traceOrder(clauses: Clauses, scope: Scope, fields: readonly Field[]): Inputs {
  const inputs = traceTerms(clauses.get("order") ?? [], scope, USE.order, fields);
  const brackets = LIMITS.flatMap((name) => clauses.get(name) ?? []).filter(
    ({ kind }) => kind === "group",
  );
  addInputs(inputs, traceExpression(brackets, scope, USE.filter));
  return inputs;
}

/** A term may be an expression, the number of one of `fields`, or the word that means `all`. */
function traceTerms(
  pieces: Pieces,
  scope: Scope,
  use: number,
  fields: readonly Field[],
  all = fields,
): Inputs {
  const inputs = traceExpression(pieces, scope, use);
  const canCount = !fields.some(({ isAdrift }) => isAdrift);
  function addNumbered(terms: Pieces): void {
    for (const term of listIn(terms)) {
      const [first, second] = term;
      if (first?.kind === "number" && second?.kind !== "symbol") {
        const at = Number(first.name) - 1;
        addInputs(inputs, inputsOf(canCount ? fields.slice(at, at + 1) : fields), use);
      } else if (first?.syntax === "*" || first?.syntax === "all") {
        addInputs(inputs, inputsOf(all), use);
      } else if (GROUPINGS.has(first?.syntax ?? "")) {
        addNumbered(term.at(-1)?.inside ?? []);
      }
    }
  }
  addNumbered(pieces);
  return inputs;
}
