export interface Token {
  kind: "blank" | "string" | "quoted" | "number" | "word" | "symbol";
  text: string;
  /** What a word or a quoted name means, in lower case; for the other kinds, their text. */
  name: string;
  /** Counted from 1. */
  line: number;
}

/** In the order in which they are tried. What none of them matches is a symbol. */
const PATTERNS: readonly { kind: Token["kind"]; pattern: RegExp }[] = [
  { kind: "blank", pattern: /\s+|--[^\n]*|\/\*[\s\S]*?\*\//y },
  { kind: "string", pattern: /[eE]'(?:[^'\\]|\\.|'')*'|'(?:[^']|'')*'|\$(\w*)\$[\s\S]*?\$\1\$/y },
  { kind: "word", pattern: /(?:[A-Za-z_]|[^\s\p{ASCII}])(?:[\w$]|[^\s\p{ASCII}])*/uy },
  { kind: "quoted", pattern: /"(?:[^"]|"")*"/y },
  { kind: "number", pattern: /\d+(?:\.\d*)?(?:[eE][-+]?\d+)?/y },
];

export const QUERY_STARTS = ["select", "with", "from", "values", "(", "pivot", "unpivot"];

/**
 * Cuts SQL into tokens whose texts join back into the same SQL. That is all the structure needed
 * to find tables and function calls, and unlike a grammar it holds for every engine's dialect.
 */
export function tokenize(sql: string): Token[] {
  const tokens: Token[] = [];
  let line = 1;
  for (let at = 0; at < sql.length; ) {
    const token = tokenAt(sql, at, line);
    tokens.push(token);
    at += token.text.length;
    if (token.text.includes("\n")) {
      line += token.text.split("\n").length - 1;
    }
  }
  return tokens;
}

function tokenAt(sql: string, at: number, line: number): Token {
  for (const { kind, pattern } of PATTERNS) {
    pattern.lastIndex = at;
    if (pattern.test(sql)) {
      const text = sql.slice(at, pattern.lastIndex);
      return { kind, text, name: nameOf(kind, text), line };
    }
  }
  const text = sql.charAt(at);
  return { kind: "symbol", text, name: text, line };
}

function nameOf(kind: Token["kind"], text: string): string {
  if (kind === "quoted") {
    return text.slice(1, -1).replaceAll('""', '"').toLowerCase();
  }
  return kind === "word" ? text.toLowerCase() : text;
}

export function isName(token: Token | undefined): token is Token {
  return token?.kind === "word" || token?.kind === "quoted";
}

/** The keyword or symbol that a token is; empty for names in quotes and for values. */
export function syntaxOf(token: Token | undefined): string {
  return token?.kind === "word" || token?.kind === "symbol" ? token.name : "";
}

export function significantTokens(sql: string): Token[] {
  return tokenize(sql).filter((token) => token.kind !== "blank");
}

/** The SQL without comments and layout, so that only a change of meaning is a change. */
export function essenceOf(sql: string): string {
  return significantTokens(sql)
    .map((token) => token.text)
    .join(" ");
}

/** The SQL without its closing semicolon, fit to stand in brackets. */
export function withoutSemicolon(sql: string): string {
  if (!sql.includes(";")) {
    return sql;
  }
  const tokens = tokenize(sql);
  const last = tokens.findLast((token) => token.kind !== "blank");
  const kept = last?.text === ";" ? tokens.filter((token) => token !== last) : tokens;
  return kept.map((token) => token.text).join("");
}

/** A line end within a value or a quoted name is part of it, and gets no spaces. */
export function indented(sql: string): string {
  const texts = tokenize(sql).map(({ kind, text }) =>
    kind === "blank" ? text.replaceAll("\n", "\n  ") : text,
  );
  return `  ${texts.join("")}`;
}
