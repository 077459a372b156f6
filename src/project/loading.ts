import {
  isPortableFunction,
  PORTABLE_FUNCTIONS,
  UNREPEATABLE_FUNCTIONS,
  UNREPEATABLE_KEYWORDS,
} from "../sql/functions.js";
import { type Call, type Outline, outline, stringArgument } from "../sql/outline.js";
import type { Literal } from "../sql/quote.js";
import { syntaxOf } from "../sql/tokens.js";
import { unique } from "../support/collections.js";
import type { Place, Problem } from "../support/problem.js";
import { suggest } from "../support/words.js";
import type { Connection } from "./project.js";

/** What every part of the loader shares. A mistake is noted and loading goes on, to find them all. */
export interface Loading {
  problems: Problem[];
  settings: ReadonlyMap<string, Literal>;
  connections: ReadonlyMap<string, Connection>;
  /** Includes those that have mistakes. */
  connectionNames: string[];
  mapNames: string[];
  /** Includes tables whose files have mistakes, so that those are not reported twice. */
  tableNames: Set<string>;
}

/** Reports a name that is not among `choices`. */
export function expectAmong(
  loading: Pick<Loading, "problems">,
  what: string,
  name: string,
  choices: readonly string[],
  place: Place,
): boolean {
  const isKnown = choices.includes(name);
  if (!isKnown) {
    const remedy = suggest(name, choices, `Define that ${what}, or correct the name.`);
    loading.problems.push({ place, cause: `There is no ${what} "${name}".`, remedy });
  }
  return isKnown;
}

export function expectTable(loading: Loading, name: string, place: Place): boolean {
  if (/^(ods|meta)\./.test(name)) {
    loading.problems.push({
      place,
      cause: `${name} cannot be read here: it also holds rows that are not published.`,
      remedy: "Read the source's table in dwd. A column can be declared without a new delivery.",
    });
    return false;
  }
  return (
    loading.tableNames.has(name) ||
    expectAmong(loading, "table", name, [...loading.tableNames], place)
  );
}

/** Checks SQL that starts at `start`, as far as that needs no engine, and gives the tables it reads. */
export function inspectSql(loading: Loading, sql: string, start: Place): string[] {
  const parts = outline(sql);
  const placeOf = (line: number) => ({ file: start.file, line: (start.line ?? 1) + line - 1 });
  for (const call of parts.calls) {
    const mistake = mistakeInCall(call, parts, loading);
    if (mistake) {
      loading.problems.push({ place: placeOf(call.line), ...mistake });
    }
  }
  const tokens = parts.tokens.filter(({ kind }) => kind !== "blank");
  for (const [at, token] of tokens.entries()) {
    const { line } = token;
    const word = syntaxOf(token);
    const pair = `${word} ${syntaxOf(tokens[at + 1])}`;
    const name = UNREPEATABLE_KEYWORDS.has(pair) ? pair : word;
    const remedy = UNREPEATABLE_KEYWORDS.get(name);
    if (remedy) {
      const cause = `${name} gives another result each time.`;
      loading.problems.push({ place: placeOf(line), cause, remedy });
    } else if (word === ";") {
      const cause = "There is more than one statement here.";
      loading.problems.push({ place: placeOf(line), cause, remedy: "Keep a single SELECT." });
    }
  }
  for (const { name, line } of parts.tables) {
    expectTable(loading, name, placeOf(line));
  }
  return unique(parts.tables.map(({ name }) => name));
}

/** The same for an expression that must depend on its own row alone. */
export function inspectRowSql(loading: Loading, sql: string, place: Place): void {
  const [table] = inspectSql(loading, sql, place);
  if (table !== undefined) {
    loading.problems.push({
      place,
      cause: `This expression sees one row at a time, so it cannot read ${table}.`,
      remedy: "Join that table in a model.",
    });
  }
}

function mistakeInCall(call: Call, parts: Outline, { settings }: Loading): Problem | undefined {
  const { name, args } = call;
  const remedy = UNREPEATABLE_FUNCTIONS.get(name);
  if (remedy) {
    return { cause: `${name}() gives another result each time.`, remedy };
  }
  if (isPortableFunction(name) && args.length !== PORTABLE_FUNCTIONS[name].length) {
    const usage = `${name}(${PORTABLE_FUNCTIONS[name].join(", ")})`;
    return { cause: `${name}() has the wrong number of arguments.`, remedy: `Write ${usage}.` };
  }
  const setting = name === "setting" ? (stringArgument(parts, args[0]) ?? "") : undefined;
  if (setting !== undefined && !settings.has(setting)) {
    const otherwise = "Add it under settings in tallyhouse.yaml, and write setting('group.name').";
    return {
      cause: `There is no setting "${setting}".`,
      remedy: suggest(setting, [...settings.keys()], otherwise),
    };
  }
  return undefined;
}
