// The columns that one item of a select list gives.

import { wordSet } from "../../../sql/keywords.js";
import { followsValue, isName, listIn, namesIn, type Pieces, pathAt } from "../../../sql/pieces.js";
import { UNNAMED } from "../assets.js";
import { TIME_UNITS, traceExpression } from "./expression.js";
import type { Field, Scope } from "./scope.js";
import { Untraceable, unexpected } from "./untraceable.js";

const LAST_WORDS = wordSet("end null true false isnull notnull");

export function traceItem(item: Pieces, scope: Scope): Field[] {
  const qualifier = isName(item[0]) ? pathAt(item, 0) : [];
  const star = 2 * qualifier.length;
  if (item[star]?.syntax === "*" && (star === 0 || item[star - 1]?.syntax === ".")) {
    const fields = star === 0 ? scope.fields : scope.tables.get(qualifier.at(-1) ?? "");
    if (!fields) {
      throw new Untraceable(`the parts of "${qualifier.join(".")}" are not known`, item[0]);
    }
    return modified(fields, item.slice(star + 1), scope);
  }
  const { name, expression } = withoutAlias(item);
  // A struct that is unnested gives a column for each of its parts.
  const isAdrift = name === UNNAMED && item[0]?.syntax === "unnest";
  const field = { name, inputs: traceExpression(expression, scope), isAdrift };
  scope.aliases.push(field);
  return [field];
}

function withoutAlias(item: Pieces): { name: string; expression: Pieces } {
  const [first, second, third] = item;
  const end = item.length - 1;
  const last = item[end];
  if (last && item[end - 1]?.syntax === "as") {
    const name = last.kind === "string" ? last.name.slice(1, -1).toLowerCase() : last.name;
    return { name, expression: item.slice(0, -2) };
  }
  if (isName(first) && second?.syntax === ":" && third?.syntax !== ":") {
    return { name: first.name, expression: item.slice(2) };
  }
  if (!isName(last) || LAST_WORDS.has(last.syntax)) {
    return { name: UNNAMED, expression: item };
  }
  const isUnit = TIME_UNITS.has(last.syntax) && item[end - 2]?.syntax === "interval";
  if (followsValue(item, end) && !isUnit) {
    return { name: last.name, expression: item.slice(0, -1) };
  }
  const isColumn = isName(first) && 2 * pathAt(item, 0).length - 1 === item.length;
  return { name: isColumn ? last.name : UNNAMED, expression: item };
}

/** Applies what follows a star. */
function modified(fields: Field[], [keyword, list, ...rest]: Pieces, scope: Scope): Field[] {
  if (!keyword) {
    return fields;
  }
  const isBracketed = list?.syntax === "(";
  const pieces = isBracketed || !list ? (list?.inside ?? []) : [list, ...rest];
  const after = isBracketed ? rest : [];
  const isSimple = isBracketed || !rest.some(({ syntax }) => /^(replace|rename)$/.test(syntax));
  // Which of two columns of one name is meant would take more than the name.
  const isAmbiguous = new Set(fields.map(({ name }) => name)).size < fields.length;
  if (!isSimple || (isAmbiguous && keyword.syntax === "rename")) {
    throw unexpected(keyword);
  }
  switch (keyword.syntax) {
    case "exclude":
      return modified(excluding(fields, pieces, scope), after, scope);
    case "replace": {
      const others = listIn(pieces).flatMap((item) => traceItem(item, scope));
      const replaced = fields.map(
        (field) => others.find(({ name }) => name === field.name) ?? field,
      );
      return modified([...new Set([...replaced, ...others])], after, scope);
    }
    case "rename": {
      const names = new Map(listIn(pieces).map((item) => [item.at(-3)?.name, item.at(-1)?.name]));
      const renamed = fields.map((field) => ({
        ...field,
        name: names.get(field.name) ?? field.name,
      }));
      return modified(renamed, after, scope);
    }
    default:
      throw unexpected(keyword);
  }
}

function excluding(fields: readonly Field[], list: Pieces, scope: Scope): Field[] {
  const excluded = listIn(list).flatMap((item) => {
    const [name] = namesIn(item);
    const among = scope.tables.get(item.at(-3)?.name ?? UNNAMED) ?? fields;
    return among.filter((field) => field.name === name);
  });
  return fields.filter((field) => !excluded.includes(field));
}
