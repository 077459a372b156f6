// A whole query: its `with`, and its selects joined by `union` and the like.
import { QUERY_ENDINGS, SET_OPERATORS } from "../../../sql/keywords.js";
import {
  cutBefore,
  listIn,
  namesIn,
  type Pieces,
  piecesOf,
  startsClause,
} from "../../../sql/pieces.js";
import { sum } from "../../../support/collections.js";
import { addInputs, type Inputs, UNNAMED } from "../assets.js";
import { USE } from "../uses.js";
import { traceExpression } from "./expression.js";
import { renamed } from "./from.js";
import { type Field, inputsOf, newScope, type Relation, type Scope } from "./scope.js";
import { clausesOf, traceOrder, traceSelect } from "./select.js";
import { Untraceable, unexpected } from "./untraceable.js";

type Finder = Scope["relationOf"];

const SET_OPTIONS = new Set([...SET_OPERATORS, "all", "distinct", "by", "name"]);
const FROM = piecesOf("from");

/** Throws `Untraceable`. */
export function traceQuery(pieces: Pieces, relationOf: Finder, outer?: Scope): Relation {
  if (pieces[0]?.syntax === "with") {
    return traceWith(pieces, relationOf, outer);
  }
  const isLone = branchesOf(pieces).length === 1;
  if (isLone && (pieces[0]?.syntax === "select" || pieces[0]?.syntax === "from")) {
    return traceSelect(pieces, newScope(relationOf, outer));
  }
  const ending = pieces.findIndex(
    ({ syntax }, at) => QUERY_ENDINGS.has(syntax) && startsClause(pieces, at),
  );
  const [first = [], ...others] = branchesOf(ending < 0 ? pieces : pieces.slice(0, ending));
  let relation = traceBranch(first, relationOf, outer);
  // A later branch may lend its names to the `order by`.
  const named = [...relation.fields];
  for (const branch of others) {
    const start = branch.findIndex(({ syntax }) => !SET_OPTIONS.has(syntax));
    const words = branch.slice(0, start).map(({ syntax }) => syntax);
    const right = traceBranch(branch.slice(start), relationOf, outer);
    relation = combined(relation, right, words, branch);
    named.push(...right.fields);
  }
  if (ending < 0) {
    return relation;
  }
  const scope = { ...newScope(relationOf, outer), fields: [...relation.fields, ...named] };
  const rows = traceOrder(clausesOf(pieces.slice(ending)), scope, relation.fields);
  addInputs(rows, relation.rows);
  return { ...relation, rows };
}

function branchesOf(pieces: Pieces): Pieces[] {
  return cutBefore(pieces, ({ syntax }) => SET_OPERATORS.has(syntax));
}

function traceBranch(pieces: Pieces, relationOf: Finder, outer: Scope | undefined): Relation {
  const [first, ...rest] = pieces;
  const scope = newScope(relationOf, outer);
  if (first?.syntax === "(" && rest.length === 0) {
    return traceQuery(first.inside, relationOf, outer);
  }
  switch (first?.syntax) {
    case "select":
    case "from":
      return traceSelect(pieces, scope);
    case "table":
      return traceSelect([...FROM, ...rest], scope);
    case "values":
      return traceValues(rest, scope);
    case "pivot":
    case "unpivot":
      throw new Untraceable(`${first.name} makes columns of its own`, first);
    default:
      throw unexpected(first);
  }
}

function traceValues(pieces: Pieces, scope: Scope): Relation {
  const fields: Field[] = [];
  for (const row of listIn(pieces)) {
    const cells = row.length === 1 && row[0]?.syntax === "(" ? listIn(row[0].inside) : [row];
    for (const [at, cell] of cells.entries()) {
      const field = fields[at] ?? { name: UNNAMED, inputs: new Map() };
      addInputs(field.inputs, traceExpression(cell, scope));
      fields[at] = field;
    }
  }
  return { fields, rows: scope.rows };
}

function combined(left: Relation, right: Relation, words: string[], branch: Pieces): Relation {
  const rows: Inputs = new Map(left.rows);
  addInputs(rows, right.rows);
  const both = [...left.fields, ...right.fields];
  if (words[0] !== "union") {
    addInputs(rows, inputsOf(both), USE.filter);
    return { fields: left.fields, rows };
  }
  if (!words.includes("all")) {
    addInputs(rows, inputsOf(both), USE.group);
  }
  if (words.includes("name")) {
    const fields = [...new Set(both.map(({ name }) => name))].map((name) => {
      const alike = both.filter((field) => field.name === name || field.name === UNNAMED);
      return { name, inputs: inputsOf(alike), isAdrift: alike.some(({ isAdrift }) => isAdrift) };
    });
    return { fields, rows };
  }
  if (both.some(({ isAdrift }) => isAdrift) || left.fields.length !== right.fields.length) {
    throw new Untraceable("the columns of a union cannot be paired", branch[0]);
  }
  const fields = left.fields.map((field, at) => ({
    name: field.name,
    inputs: inputsOf([field, ...right.fields.slice(at, at + 1)]),
  }));
  return { fields, rows };
}

function traceWith(pieces: Pieces, given: Finder, outer: Scope | undefined): Relation {
  const isRecursive = pieces[1]?.syntax === "recursive";
  const named = new Map<string, Relation>();
  const relationOf: Finder = (name) => named.get(name) ?? given(name);
  let rest = pieces.slice(isRecursive ? 1 : 0);
  do {
    const [, name, list] = rest;
    const keyword = rest.findIndex(({ syntax }) => syntax === "as");
    const end = rest.findIndex(({ syntax }, at) => at > keyword && syntax === "(");
    const body = rest[end]?.inside;
    if (!name || !body || keyword !== (list?.syntax === "(" ? 3 : 2)) {
      throw unexpected(list);
    }
    const define = (query: Pieces): Relation => {
      const { fields, rows } = traceQuery(query, relationOf, outer);
      const relation = {
        fields: keyword === 3 ? renamed(fields, namesIn(list?.inside ?? [])) : fields,
        rows,
      };
      named.set(name.name, relation);
      return relation;
    };
    if (isRecursive) {
      settle(define(branchesOf(body)[0] ?? []), () => define(body));
    } else {
      define(body);
    }
    rest = rest.slice(end + 1);
  } while (rest[0]?.syntax === ",");
  return traceQuery(rest, relationOf, outer);
}

/** Each round of a recursion can only add inputs and uses, so one that adds none is the last. */
function settle(start: Relation, round: () => Relation): void {
  const weightOf = ({ fields, rows }: Relation) =>
    sum([rows, ...fields.map(({ inputs }) => inputs)].map((inputs) => sum(inputs.values())));
  let [before, after] = [weightOf(start), weightOf(round())];
  while (after > before) {
    [before, after] = [after, weightOf(round())];
  }
}
