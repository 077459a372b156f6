// The columns that an expression uses. Every name in it counts, unless its place shows it to be
// something else, so an unknown function or operator can add an input but not hide one.

import { wordSet } from "../../../sql/keywords.js";
import {
  followsValue,
  isName,
  isQuery,
  listIn,
  type Piece,
  type Pieces,
  pathAt,
} from "../../../sql/pieces.js";
import { addInput, addInputs, type Inputs, UNNAMED } from "../assets.js";
import { chained, USE } from "../uses.js";
import { traceQuery } from "./query.js";
import { inputsOf, lookUp, named, type Scope } from "./scope.js";
import { Untraceable } from "./untraceable.js";

/** These can stand where a value could. A column of such a name is still found. */
const KEYWORDS = wordSet(`
  case when not null true false unknown interval distinct all any some from in like ilike between
  symmetric array map partition order by where rows range groups unbounded current both leading
  trailing grouping`);

export const TIME_UNITS = wordSet(`
  year years quarter quarters month months week weeks day days hour hours minute minutes second
  seconds millisecond milliseconds microsecond microseconds`);

const PICKING = wordSet("max_by min_by arg_max arg_min argmax argmin");
const CASTS = wordSet("cast try_cast");
/** In a select list, they give a row for each element, and so decide how often all else is there. */
const EXPANDING = wordSet("unnest unlist generate_subscripts regexp_split_to_table");
/** They bring in names of their own. */
const BINDERS = wordSet("lambda for");

/** The words that change how the rest of a bracket is used. */
const TURNS: ReadonlyMap<string, number> = new Map([
  ["partition by", USE.group],
  ["order by", USE.order],
]);

interface Reading {
  scope: Scope;
  inputs: Inputs;
  use: number;
  /** A name that is no column need not be a mistake. */
  hasOwnNames: boolean;
}

export function traceExpression(pieces: Pieces, scope: Scope, use: number = USE.value): Inputs {
  const inputs: Inputs = new Map();
  read(pieces, { scope, inputs, use, hasOwnNames: false });
  return inputs;
}

function read(pieces: Pieces, outer: Reading): void {
  let reading = bindsNames(pieces) ? { ...outer, hasOwnNames: true } : outer;
  for (const [at, piece] of pieces.entries()) {
    const next = pieces[at + 1];
    const turn = next?.syntax === "by" ? TURNS.get(`${piece.syntax} by`) : undefined;
    if (turn !== undefined) {
      reading = { ...reading, use: chained(turn, outer.use) };
    } else if (piece.kind === "group" && EXPANDING.has(pieces[at - 1]?.name ?? "")) {
      readExpansion(pieces, at, reading);
    } else if (piece.kind === "group") {
      readGroup(pieces, at, reading);
    } else if (isName(piece) && mayBeColumn(pieces, at)) {
      readName(pieces, at, reading);
    } else if (piece.syntax === "#") {
      throw new Untraceable("a column is named by its position", piece);
    }
  }
}

function bindsNames(pieces: Pieces): boolean {
  return pieces.some(
    ({ syntax }, at) => BINDERS.has(syntax) || (syntax === "-" && pieces[at + 1]?.syntax === ">"),
  );
}

function mayBeColumn(pieces: Pieces, at: number): boolean {
  const [before, next] = [pieces[at - 1]?.syntax, pieces[at + 1]];
  const isType = (before === ":" && pieces[at - 2]?.syntax === ":") || next?.kind === "string";
  const isUnit = TIME_UNITS.has(pieces[at]?.syntax ?? "") && followsValue(pieces, at);
  const operator = `${next?.syntax}${pieces[at + 2]?.syntax}`;
  const isParameter = operator === ":=" || operator === "=>";
  const isFunction = next?.syntax === "(";
  return !(before === "." || before === "collate" || isType || isUnit || isParameter || isFunction);
}

function readName(pieces: Pieces, at: number, reading: Reading): void {
  const { scope, inputs, use, hasOwnNames } = reading;
  const piece = pieces[at];
  const path = pathAt(pieces, at);
  // As in `name.lower()`, or a function in a schema.
  const isCalled = pieces[at + 2 * path.length - 1]?.syntax === "(";
  const isOperand = !KEYWORDS.has(piece?.syntax ?? "") && !followsValue(pieces, at);
  // A window is named after `over`, or first in the brackets of one that builds on it.
  const isWindow = pieces[at - 1]?.syntax === "over";
  const windows = isWindow || at === 0 ? named(scope.windows, piece?.name) : [];
  const columns = isWindow ? [] : lookUp(scope, isCalled ? path.slice(0, -1) : path);
  const found = [...windows, ...columns];
  const fields = isOperand ? found : found.filter(({ name }) => name !== UNNAMED);
  for (const field of fields) {
    addInputs(inputs, field.inputs, use);
  }
  if (fields.length > 0 || !isOperand) {
    return;
  }
  if (scope.invent) {
    addInputs(inputs, scope.invent(path[0] ?? ""), use);
  } else if (!hasOwnNames && !isCalled) {
    throw new Untraceable(`"${path.join(".")}" is not among the columns that are known`, piece);
  }
}

function readGroup(pieces: Pieces, at: number, reading: Reading): void {
  const { scope, inputs, use } = reading;
  const { inside, syntax } = pieces[at] as Piece;
  const callee = syntax === "(" ? (pieces[at - 1]?.syntax ?? "") : "";
  if (isQuery(inside) && callee !== "trim") {
    const { fields, rows } = traceQuery(inside, scope.relationOf, scope);
    addInputs(inputs, rows, use);
    addInputs(inputs, inputsOf(callee === "exists" ? [] : fields), use);
  } else if (callee === "columns") {
    throw new Untraceable("columns() chooses its columns only when it runs", pieces[at]);
  } else if (callee === "count" || callee === "sum") {
    readTotal(inside, reading);
  } else if (CASTS.has(callee)) {
    const type = inside.findIndex((piece) => piece.syntax === "as");
    read(inside.slice(0, type), reading);
  } else if (callee === "extract") {
    read(inside.slice(1), reading);
  } else if (inside[0]?.syntax === "where") {
    read(inside, { ...reading, use: chained(USE.filter, use) });
  } else if (callee === "group") {
    // `within group (order by x)` gives a percentile its value.
    read(inside.slice(2), { ...reading, use: chained(USE.value | USE.order, use) });
  } else if (PICKING.has(callee)) {
    const [value = [], ...order] = listIn(inside);
    read(value, reading);
    for (const item of order) {
      read(item, { ...reading, use: chained(USE.order, use) });
    }
  } else if (syntax === "{") {
    // The key of a struct is no column, but that of a map may be.
    const isMap = pieces[at - 1]?.syntax === "map";
    for (const item of listIn(inside)) {
      read(isMap ? item : item.slice(2), reading);
    }
  } else {
    const isLoose = pieces[at - 3]?.syntax === ":" || callee.startsWith("json_");
    read(inside, isLoose ? { ...reading, hasOwnNames: true } : reading);
  }
}

function readExpansion(pieces: Pieces, at: number, reading: Reading): void {
  const { scope, inputs, use } = reading;
  const own: Inputs = new Map();
  readGroup(pieces, at, { ...reading, inputs: own, use: USE.value });
  addInputs(inputs, own, use);
  // As in `tags.unnest()`, where the list is in the rest of the expression.
  const isMethod = pieces[at - 2]?.syntax === ".";
  addInputs(scope.rows, isMethod ? inputs : own, USE.join);
}

/** One of no column, as in `count(*)` or `sum(1)`, has its value from the tables' rows. */
function readTotal(argument: Pieces, reading: Reading): void {
  const { scope, inputs, use } = reading;
  const own: Inputs = new Map();
  read(argument, { ...reading, inputs: own, use: USE.value });
  const counted = own.size === 0 ? [...scope.rows].filter(([, uses]) => uses & USE.rows) : [];
  for (const [table] of counted) {
    addInput(own, table, USE.value);
  }
  addInputs(inputs, own, use);
}
