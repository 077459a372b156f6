// An increment's rows are mostly recent, so every engine stores and finds a large table's rows by time.
import { identifier } from "../sql/quote.js";
import { isName, significantTokens, syntaxOf } from "../sql/tokens.js";
import type { Column } from "../sql/types.js";
import { unique } from "../support/collections.js";
import type { Lookup, Reader } from "./engine.js";

const DAYS_PER_GRAIN: Record<string, number> = {
  "'hour'": 1,
  "'day'": 1,
  "'week'": 7,
  "'month'": 31,
  "'quarter'": 92,
  "'year'": 366,
};
const KEEPING_THE_DAY = ["cast", "as", "coalesce", "date_trunc", "(", ")", ","];

/** Those with a zone are left out, since their day depends on who asks. */
export function timesAmong(columns: readonly Column[]): Column[] {
  return columns.filter(({ type }) => /^(date|timestamp(\(\d+\))?)$/.test(type));
}

/** The first of them, where several are filled alike. */
export async function bestFilledTime(
  reader: Reader,
  table: string,
  times: readonly Column[],
): Promise<Column | undefined> {
  if (times.length < 2) {
    return times[0];
  }
  const counts = times.map((column, at) => `count(${identifier(column.name)}) as c${at}`);
  const [row = {}] = await reader.query<Record<string, number>>(
    `select ${counts.join(", ")} from ${table}`,
  );
  const filled = Object.values(row);
  return times[filled.indexOf(Math.max(...filled))];
}

/** A value that is NULL with all of these columns, or else at most `days` before one of them. */
export interface Tie {
  columns: string[];
  days: number;
}

/** For each value of a look-up: the column of `among` that it must equal, and what it is of the table. */
export function partsOfLookup(lookup: Lookup, columns: readonly Column[]) {
  return lookup.values.map((value, at) => ({
    wanted: lookup.columns[at] ?? "",
    tie: tieOf(value, columns),
    plain: columns.find((column) => isPlainly(column, value)),
  }));
}

function tieOf(value: string, columns: readonly Column[]): Tie | undefined {
  const times = timesAmong(columns);
  const tokens = significantTokens(value);
  const tie: Tie = { columns: [], days: 1 };
  for (const [at, token] of tokens.entries()) {
    const isType = syntaxOf(tokens[at - 1]) === "as" && /^(date|timestamp)$/.test(token.name);
    const isGrain = syntaxOf(tokens[at - 2]) === "date_trunc" && token.name in DAYS_PER_GRAIN;
    const isColumn = !isType && isName(token) && syntaxOf(tokens[at + 1]) !== "(";
    if (isGrain) {
      tie.days += (DAYS_PER_GRAIN[token.name] ?? 1) - 1;
    } else if (isColumn && times.some(({ name }) => name === token.name)) {
      tie.columns.push(identifier(token.name));
    } else if (!isType && !KEEPING_THE_DAY.includes(syntaxOf(token))) {
      return undefined;
    }
  }
  return { ...tie, columns: unique(tie.columns) };
}

/** Whether SQL is this column, as it is. */
function isPlainly({ name, type }: Column, value: string): boolean {
  const tokens = significantTokens(value).filter(({ text }) => text !== "(" && text !== ")");
  const words = tokens.map((token) => token.name).join(" ");
  return words === name || words === `cast ${name} as ${type}`;
}
