import { JOIN_KINDS, QUERY_ENDINGS, SET_OPERATORS, wordSet } from "./keywords.js";
import { isName, syntaxOf, type Token, tokenize } from "./tokens.js";

/** A stretch of tokens, both ends included. */
export interface Span {
  first: number;
  last: number;
}

export interface TableUse extends Span {
  /** Such as `dwd.orders`. */
  name: string;
  line: number;
  hasAlias: boolean;
}

export interface Call extends Span {
  name: string;
  line: number;
  args: Span[];
}

/** What Tallyhouse needs to know of a piece of SQL. */
export interface Outline {
  tokens: Token[];
  /** Every `schema.table` that stands where a table belongs. */
  tables: TableUse[];
  calls: Call[];
  /** The `dwd.` of each `dwd.orders.amount`, which must go when the table is swapped. */
  schemaPrefixes: Span[];
}

const SCHEMAS = new Set(["ods", "dwd", "dim", "dws", "ads", "meta", "refined", "backlog"]);
const BEFORE_TABLE = new Set(["from", "join", "pivot", "unpivot"]);
const AFTER_FROM_CLAUSE = new Set([
  ...wordSet("select where group having window qualify"),
  ...QUERY_ENDINGS,
  ...SET_OPERATORS,
]);
const NOT_AN_ALIAS = new Set([
  ...AFTER_FROM_CLAUSE,
  ...JOIN_KINDS,
  ...wordSet("join on using pivot unpivot tablesample match_recognize"),
]);

interface Bracket {
  inFromClause: boolean;
  call?: Call;
}

export function outline(sql: string): Outline {
  const tokens = tokenize(sql);
  const result: Outline = { tokens, tables: [], calls: [], schemaPrefixes: [] };
  const positions = [...tokens.keys()].filter((at) => tokens[at]?.kind !== "blank");
  const outer: Bracket[] = [];
  let bracket: Bracket = { inFromClause: false };
  let expectsTable = false;

  for (const [index, at] of positions.entries()) {
    const position = (offset: number) => positions[index + offset] ?? -1;
    const peek = (offset: number) => tokens[position(offset)];
    const token = peek(0);
    const isQualified = syntaxOf(peek(-1)) === ".";
    const syntax = isQualified ? "" : syntaxOf(token);
    const second = peek(2);

    if (isName(token) && !isQualified && syntaxOf(peek(1)) === "." && isName(second)) {
      const after = peek(3);
      if (syntaxOf(after) === "." && SCHEMAS.has(token.name)) {
        result.schemaPrefixes.push({ first: at, last: position(1) });
      } else if (expectsTable && SCHEMAS.has(token.name)) {
        const hasAlias = isName(after) && !NOT_AN_ALIAS.has(syntaxOf(after));
        const name = `${token.name}.${second.name}`;
        result.tables.push({ name, line: token.line, hasAlias, first: at, last: position(2) });
      }
    }

    if (syntax === "(" || syntax === "[" || syntax === "{") {
      outer.push(bracket);
      bracket = { inFromClause: expectsTable };
      const callee = peek(-1);
      if (syntax === "(" && callee?.kind === "word" && syntaxOf(peek(-2)) !== ".") {
        const args = syntaxOf(peek(1)) === ")" ? [] : [{ first: at + 1, last: at }];
        const { name, line } = callee;
        bracket.call = { name, line, args, first: position(-1), last: at };
      }
    } else if (syntax === ")" || syntax === "]" || syntax === "}") {
      if (bracket.call) {
        endArgument(bracket.call, at);
        result.calls.push({ ...bracket.call, last: at });
      }
      bracket = outer.pop() ?? bracket;
    } else if (syntax === "," && bracket.call) {
      endArgument(bracket.call, at);
      bracket.call.args.push({ first: at + 1, last: at });
    }

    const opensTable = BEFORE_TABLE.has(syntax) && syntaxOf(peek(-1)) !== "distinct";
    if (opensTable || AFTER_FROM_CLAUSE.has(syntax)) {
      bracket.inFromClause = opensTable;
    }
    expectsTable = opensTable || ((syntax === "," || syntax === "(") && bracket.inFromClause);
  }
  return result;
}

function endArgument(call: Call, at: number): void {
  const argument = call.args.at(-1);
  if (argument) {
    argument.last = at - 1;
  }
}

/** The value of an argument that is nothing but a string. */
export function stringArgument({ tokens }: Outline, span: Span | undefined): string | undefined {
  const inside = span ? tokens.slice(span.first, span.last + 1) : [];
  const [only, ...others] = inside.filter((token) => token.kind !== "blank");
  const isPlainString = only?.kind === "string" && only.text.startsWith("'");
  return isPlainString && others.length === 0 ? only.text.slice(1, -1) : undefined;
}
