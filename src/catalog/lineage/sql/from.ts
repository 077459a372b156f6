// Brings the tables of a `from` clause into a scope.

import { wordSet } from "../../../sql/keywords.js";
import {
  cutBefore,
  isName,
  isQuery,
  listIn,
  namesIn,
  type Piece,
  type Pieces,
  pathAt,
  startsJoin,
} from "../../../sql/pieces.js";
import { addInputs, UNNAMED } from "../assets.js";
import { USE } from "../uses.js";
import { traceExpression } from "./expression.js";
import { traceQuery } from "./query.js";
import {
  type Field,
  fieldsCalled,
  inputsOf,
  newScope,
  type Relation,
  type Scope,
} from "./scope.js";
import { Untraceable, unexpected } from "./untraceable.js";

const CONDITIONS = wordSet("on using");
const RESHAPING = wordSet("pivot unpivot match_recognize");
/** The table functions that read nothing but their arguments. */
const GENERATORS = wordSet("unnest range generate_series json_each json_tree");

export function traceFrom(pieces: Pieces, scope: Scope): void {
  const starts = ({ syntax }: Piece, at: number) => syntax === "," || startsJoin(pieces, at);
  for (const part of cutBefore(pieces, starts)) {
    const words = part.map(({ syntax }) => syntax);
    const start = words[0] === "," ? 1 : words.indexOf("join") + 1;
    const [table = [], ...conditions] = cutBefore(part.slice(start), ({ syntax }) =>
      CONDITIONS.has(syntax),
    );
    const [condition = [], ofOuterJoin] = conditions;
    if (ofOuterJoin) {
      throw new Untraceable("one join stands within another without brackets", ofOuterJoin[0]);
    }
    join(scope, words.slice(0, start), table, condition);
  }
}

function join(scope: Scope, kinds: readonly string[], table: Pieces, condition: Pieces): void {
  const left = scope.fields;
  const right = traceTable(table, scope);
  addInputs(scope.rows, right.rows);
  scope.fields = [...left, ...right.fields];
  const [keyword, list] = condition;
  if (keyword?.syntax === "on") {
    addInputs(scope.rows, traceExpression(condition.slice(1), scope, USE.join));
  } else if (keyword) {
    joinByNames(scope, kinds, left, right.fields, namesIn(list?.inside ?? []));
  } else if (kinds.includes("natural")) {
    const isShared = ({ name }: Field) =>
      fieldsCalled(left, name).length > 0 && fieldsCalled(right.fields, name).length > 0;
    const shared = scope.fields.filter(isShared).map(({ name }) => name);
    joinByNames(scope, kinds, left, right.fields, shared);
  }
  if (kinds.includes("semi") || kinds.includes("anti")) {
    scope.fields = left;
  }
}

/** Each pair becomes one column, which the engines put in different places. */
function joinByNames(
  scope: Scope,
  kinds: readonly string[],
  left: readonly Field[],
  right: readonly Field[],
  names: readonly string[],
): void {
  const merged = [...new Set(names)].map((name): Field => {
    const both = [...fieldsCalled(left, name), ...fieldsCalled(right, name)];
    addInputs(scope.rows, inputsOf(both), USE.join);
    const giving = fieldsCalled(kinds.includes("right") ? right : left, name);
    return { name, inputs: inputsOf(kinds.includes("full") ? both : giving), isAdrift: true };
  });
  const others = scope.fields.filter(({ name }) => name === UNNAMED || !names.includes(name));
  scope.fields = [...merged, ...others];
}

function traceTable(given: Pieces, scope: Scope): Relation {
  const pieces = given[0]?.syntax === "lateral" ? given.slice(1) : given;
  const reshaping = pieces.find(({ syntax }) => RESHAPING.has(syntax));
  if (reshaping) {
    throw new Untraceable(`${reshaping.name} makes columns of its own`, reshaping);
  }
  const [first, second] = pieces;
  if (first?.syntax === "(") {
    const relation = isQuery(first.inside)
      ? traceQuery(first.inside, scope.relationOf, scope)
      : traceJoined(first.inside, scope);
    return withAlias(scope, relation, "", pieces.slice(1));
  }
  if (!isName(first)) {
    throw unexpected(first);
  }
  if (second?.syntax === "(") {
    return traceGenerator(first, second.inside, pieces.slice(2), scope);
  }
  const path = pathAt(pieces, 0);
  const relation = scope.relationOf(path.join("."));
  if (!relation) {
    throw new Untraceable(`${path.join(".")} is no table of the project`, first);
  }
  return withAlias(scope, relation, path.at(-1) ?? "", pieces.slice(2 * path.length - 1));
}

/** A join in brackets, whose tables keep their names outside. */
function traceJoined(pieces: Pieces, scope: Scope): Relation {
  const inner = newScope(scope.relationOf, scope);
  traceFrom(pieces, inner);
  for (const [alias, fields] of inner.tables) {
    scope.tables.set(alias, fields);
  }
  return inner;
}

function traceGenerator(callee: Piece, list: Pieces, rest: Pieces, scope: Scope): Relation {
  if (!GENERATORS.has(callee.name)) {
    throw new Untraceable(`what ${callee.name}() reads is not known`, callee);
  }
  const given = listIn(list).map((item) => ({
    name: UNNAMED,
    inputs: traceExpression(item, scope),
  }));
  const whole: Field = { name: UNNAMED, inputs: inputsOf(given), isAdrift: true };
  const isNumbered = rest[0]?.syntax === "with";
  const alias = rest.slice(isNumbered ? 2 : 0);
  const each = isNumbered ? [...given, { ...whole, isAdrift: false }] : given;
  // A map or a row gives several columns. Only as many names as lists show that none does.
  const isOneEach =
    callee.name === "unnest" && namesIn(alias.at(-1)?.inside ?? []).length === each.length;
  const relation = { fields: isOneEach ? each : [whole], rows: inputsOf(given, USE.join) };
  return withAlias(scope, relation, callee.name, alias);
}

function withAlias(scope: Scope, relation: Relation, ownName: string, pieces: Pieces): Relation {
  const [alias, list, surplus] = pieces[0]?.syntax === "as" ? pieces.slice(1) : pieces;
  if (surplus || (alias && !isName(alias)) || (list && list.syntax !== "(")) {
    throw unexpected(pieces[0]);
  }
  const fields = list ? renamed(relation.fields, namesIn(list.inside)) : relation.fields;
  scope.tables.set(alias?.name ?? ownName, fields);
  return { fields, rows: relation.rows };
}

/** As a list of names after an alias does it. */
export function renamed(fields: readonly Field[], names: readonly string[]): Field[] {
  if (fields.some(({ isAdrift }) => isAdrift)) {
    const inputs = inputsOf(fields);
    const rest = fields.length > names.length ? [{ name: UNNAMED, inputs, isAdrift: true }] : [];
    return [...names.map((name) => ({ name, inputs })), ...rest];
  }
  return fields.map((field, at) => ({ ...field, name: names[at] ?? field.name }));
}
