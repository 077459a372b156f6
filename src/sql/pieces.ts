// SQL as tokens and brackets. With the words that start a clause, that is all the grammar that lineage
// and the dictionary need, and the engines agree in it however their expressions differ.
import { JOIN_KINDS, QUERY_ENDINGS, SET_OPERATORS, wordSet } from "./keywords.js";
import { syntaxOf, type Token, tokenize } from "./tokens.js";

export interface Piece {
  /** `group` is a pair of brackets. */
  kind: Token["kind"] | "group";
  name: string;
  /** Its keyword, symbol or opening bracket. A word after a dot or `as` is never a keyword. */
  syntax: string;
  /** As it is written, and whether a space or a comment stands before it. */
  text: string;
  isSpaced: boolean;
  line: number;
  inside: Piece[];
}

export type Pieces = readonly Piece[];

const CLOSER_OF = new Map([
  ["(", ")"],
  ["[", "]"],
  ["{", "}"],
]);
const CLOSING = new Set(CLOSER_OF.values());
const QUERY_STARTS = wordSet("select with from table pivot unpivot");
const AFTER_QUERY = new Set([...SET_OPERATORS, ...QUERY_ENDINGS]);
const RESERVED_CLAUSES = wordSet("select where having");
/** Some engines let a column have these names. */
const OTHER_CLAUSES = wordSet("window qualify limit offset fetch");
const BEFORE_OPERAND = wordSet(`
  and or not is in like ilike glob between escape case when then else interval collate
  select distinct where having by on over as from for if placing`);
const NOTHING: Piece[] = [];

export function piecesOf(sql: string): Piece[] {
  const outer: Piece[][] = [];
  let pieces: Piece[] = [];
  const tokens = tokenize(sql);
  for (const [at, token] of tokens.entries()) {
    const { kind, name, text, line } = token;
    const before = pieces.at(-1)?.syntax;
    const isName = kind === "word" && (before === "." || before === "as");
    const syntax = isName ? "" : syntaxOf(token);
    const isSpaced = tokens[at - 1]?.kind === "blank";
    if (CLOSER_OF.has(syntax)) {
      const inside: Piece[] = [];
      pieces.push({ kind: "group", name, syntax, text, isSpaced, line, inside });
      outer.push(pieces);
      pieces = inside;
    } else if (CLOSING.has(syntax)) {
      pieces = outer.pop() ?? pieces;
    } else if (kind !== "blank") {
      pieces.push({ kind, name, syntax, text, isSpaced, line, inside: NOTHING });
    }
  }
  return outer[0] ?? pieces;
}

/** On one line, and without comments. */
export function textOf(pieces: Pieces): string {
  const texts = pieces.map(({ kind, text, isSpaced, inside }) => {
    const whole = kind === "group" ? `${text}${textOf(inside)}${CLOSER_OF.get(text)}` : text;
    return isSpaced ? ` ${whole}` : whole;
  });
  return texts.join("").trim();
}

export function isName(piece: Piece | undefined): piece is Piece & { kind: "word" | "quoted" } {
  return piece?.kind === "word" || piece?.kind === "quoted";
}

/** Whether the pieces are a query, and not an expression or a join that may start with one. */
export function isQuery([first, second]: Pieces): boolean {
  if (first?.syntax === "(") {
    return isQuery(first.inside) && (!second || AFTER_QUERY.has(second.syntax));
  }
  if (first?.syntax === "values") {
    // A column can have that name.
    return second?.syntax === "(" || second?.kind === "number" || second?.kind === "string";
  }
  return QUERY_STARTS.has(first?.syntax ?? "");
}

/** Whether a value ends just before `at`. A word there is then a keyword or an alias. */
export function followsValue(pieces: Pieces, at: number): boolean {
  const before = pieces[at - 1];
  if (!before || before.kind === "symbol" || BEFORE_OPERAND.has(before.syntax)) {
    return false;
  }
  const pair = `${pieces[at - 2]?.syntax} ${before.syntax}`;
  return pair !== "time zone" && pair !== "similar to";
}

export function startsClause(pieces: Pieces, at: number): boolean {
  const syntax = pieces[at]?.syntax ?? "";
  if (syntax === "from") {
    return pieces[at - 1]?.syntax !== "distinct";
  }
  if (syntax === "group" || syntax === "order") {
    return pieces[at + 1]?.syntax === "by";
  }
  return RESERVED_CLAUSES.has(syntax) || (OTHER_CLAUSES.has(syntax) && followsValue(pieces, at));
}

export function startsJoin(pieces: Pieces, at: number): boolean {
  // `left` is also a function.
  function isJoinWord(position: number): boolean {
    const syntax = pieces[position]?.syntax ?? "";
    return syntax === "join" || (JOIN_KINDS.has(syntax) && isJoinWord(position + 1));
  }
  return isJoinWord(at) && !isJoinWord(at - 1);
}

/** Each part but the first starts with the piece at which `starts` held. */
export function cutBefore(
  pieces: Pieces,
  starts: (piece: Piece, at: number) => boolean,
): Piece[][] {
  const parts: Piece[][] = [];
  for (const [at, piece] of pieces.entries()) {
    if (at === 0 || starts(piece, at)) {
      parts.push([]);
    }
    parts.at(-1)?.push(piece);
  }
  return parts;
}

/** The items between commas. A last comma is overlooked. */
export function listIn(pieces: Pieces): Piece[][] {
  const items = cutBefore(pieces, ({ syntax }) => syntax === ",");
  return items.map((item, at) => (at === 0 ? item : item.slice(1))).filter(([first]) => first);
}

/** The last name of each item, as in `(a, t.b)`. */
export function namesIn(pieces: Pieces): string[] {
  return listIn(pieces).map((item) => item.at(-1)?.name ?? "");
}

/** The names joined by dots that start at `at`. */
export function pathAt(pieces: Pieces, at: number): string[] {
  const path = [pieces[at]?.name ?? ""];
  for (let dot = at + 1; pieces[dot]?.syntax === "." && isName(pieces[dot + 1]); dot += 2) {
    path.push(pieces[dot + 1]?.name ?? "");
  }
  return path;
}
