// SQL as tokens and brackets. With the words that start a clause, that is all the grammar lineage
// needs, and the engines agree in it however their expressions differ.
import { significantTokens, syntaxOf, type Token } from "../../../sql/tokens.js";

export interface Piece {
  /** `group` is a pair of brackets. */
  kind: Token["kind"] | "group";
  name: string;
  /** Its keyword, symbol or opening bracket. A word after a dot or `as` is never a keyword. */
  syntax: string;
  line: number;
  inside: Piece[];
}

export type Pieces = readonly Piece[];

/** SQL that lineage does not understand, which the engine may well. */
export class Untraceable extends Error {
  readonly line: number | undefined;

  constructor(cause: string, piece: Piece | undefined) {
    super(cause);
    this.line = piece?.line;
  }
}

export function unexpected(piece: Piece | undefined): Untraceable {
  const what = piece ? `"${piece.name}" is not understood here` : "a clause is incomplete";
  return new Untraceable(what, piece);
}

export function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.trim().split(/\s+/));
}

const OPENING = wordSet("( [ {");
const CLOSING = wordSet(") ] }");
const QUERY_STARTS = wordSet("select with from values table pivot unpivot");
const AFTER_QUERY = wordSet("union except intersect order limit offset fetch");
const BEFORE_OPERAND = wordSet(`
  and or not is in like ilike glob between escape case when then else interval collate
  select distinct where having by on over as from`);
const NOTHING: Piece[] = [];

export function piecesOf(sql: string): Piece[] {
  const outer: Piece[][] = [];
  let pieces: Piece[] = [];
  for (const token of significantTokens(sql)) {
    const { kind, name, line } = token;
    const before = pieces.at(-1)?.syntax;
    const isName = kind === "word" && (before === "." || before === "as");
    const syntax = isName ? "" : syntaxOf(token);
    if (OPENING.has(syntax)) {
      const inside: Piece[] = [];
      pieces.push({ kind: "group", name, syntax, line, inside });
      outer.push(pieces);
      pieces = inside;
    } else if (CLOSING.has(syntax)) {
      pieces = outer.pop() ?? pieces;
    } else {
      pieces.push({ kind, name, syntax, line, inside: NOTHING });
    }
  }
  return outer[0] ?? pieces;
}

export function isName(piece: Piece | undefined): piece is Piece & { kind: "word" | "quoted" } {
  return piece?.kind === "word" || piece?.kind === "quoted";
}

/** Whether the pieces are a query, and not an expression or a join that may start with one. */
export function isQuery([first, second]: Pieces): boolean {
  if (first?.syntax === "(") {
    return isQuery(first.inside) && (!second || AFTER_QUERY.has(second.syntax));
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
