// Personal values are hidden on their way into `ods`, so no later layer, reject or log has them.
import type { Dialect } from "../../engine/engine.js";
import type { Feed, Source } from "../../project/project.js";
import { literal } from "../../sql/quote.js";
import { failure } from "../../support/problem.js";
import { listed } from "../../support/words.js";
import type { Part, StoredHeader } from "../../warehouse/batches.js";
import { looseName } from "../headers.js";
import { expectedHeaders, headerFor, mentionedNames } from "../refine/shapes.js";

type Method = NonNullable<StoredHeader["hidden"]>;

/** Long enough for a Chinese mobile number, which is shown as 138****5678. */
const SHORTEST_WITH_BOTH_ENDS = 11;

/** What `hashed` gives. */
export const HASH_PATTERN = "[0-9a-f]{64}";

export function hasPersonalColumns(source: Source): boolean {
  return source.columns.some((column) => column.personal !== undefined);
}

/** The part as it is to be stored: its personal headers marked, and no text of skipped lines. */
export function withPersonalMarked(source: Source, feed: Feed | undefined, part: Part): Part {
  if (!hasPersonalColumns(source)) {
    return part;
  }
  const headers = part.headers.map((stored) => {
    const wanted = hidingOf(source, feed, stored.header);
    // What is hidden in one way cannot be hidden in another, except by dropping it.
    const hidden = wanted === "drop" ? wanted : (stored.hidden ?? wanted);
    return hidden ? { ...stored, hidden } : stored;
  });
  return { ...part, headers, skipped: part.skipped.map((line) => ({ ...line, text: "" })) };
}

export function hidingOf(
  source: Source,
  feed: Feed | undefined,
  header: string,
): Method | undefined {
  const namesOf = (column: string) => [column, feed?.columns[column] ?? column].map(looseName);
  const personal = source.columns.filter((column) => column.personal !== undefined);
  const readAs = (name: string) =>
    personal.find((column) => namesOf(column.name).includes(looseName(name)))?.personal;
  // A header that stands twice in a file is numbered by the reader: phone, phone_2.
  const stem = header.replace(/_\d+$/, "");
  const isDeclared = source.columns.some(({ name }) => namesOf(name).includes(looseName(header)));
  return readAs(header) ?? (isDeclared ? undefined : readAs(stem));
}

/** Without a known header nothing could be hidden, and the "headers" may be someone's row. */
export function refuseUnknownTable(source: Source, feed: Feed, part: Part): void {
  if (!hasPersonalColumns(source) || part.headers.length === 0) {
    return;
  }
  const mentioned = mentionedNames(feed).map(looseName);
  const isKnown =
    source.columns.some(({ name }) => headerFor(feed, part, name)) ||
    part.headers.some(({ header }) => mentioned.includes(looseName(header)));
  if (!isKnown) {
    throw failure({
      place: { file: part.origin },
      cause: `It has none of the headers ${listed(expectedHeaders(source, feed))}, so its personal values cannot be found. Nothing of it was stored.`,
      remedy: "Add the header row, or give the file's own names under the feed's columns.",
    });
  }
}

/** SQL for what `ods` keeps of a cell. */
export function storedCell(
  dialect: Dialect,
  source: Source,
  cell: string,
  method: Method | undefined,
  hashKey: string,
): string {
  const text = dialect.values.clean(cell, { kind: "text" });
  const value = method ? hide(dialect, text, method, hashKey) : cell;
  // In a malformed row, a personal value may have slipped into any column.
  return hasPersonalColumns(source) ? `case when _damage is null then ${value} end` : value;
}

/** SQL for what `ods` keeps of a malformed row: only its punctuation, if it may be personal. */
export function storedText(dialect: Dialect, source: Source): string {
  const lettersAndDigits = String.raw`[\p{L}\p{N}]`;
  return hasPersonalColumns(source) ? dialect.replaceAll("_text", lettersAndDigits, "*") : "_text";
}

export function hashed(dialect: Dialect, text: string, hashKey: string): string {
  const keyedDigest = (sql: string) => dialect.digest(`${literal(hashKey)} || ${sql}`);
  // The outer digest keeps one known hash from being extended into others.
  return keyedDigest(keyedDigest(text));
}

function hide(dialect: Dialect, text: string, method: Method, hashKey: string): string {
  switch (method) {
    case "drop":
      return "cast(null as varchar)";
    case "hash":
      return hashed(dialect, text, hashKey);
    case "mask":
      return mask(text);
  }
}

function mask(text: string): string {
  const length = `cast(length(${text}) as integer)`;
  return `
    case
      when ${length} >= ${SHORTEST_WITH_BOTH_ENDS}
        then rpad(substr(${text}, 1, 3), ${length} - 4, '*') || substr(${text}, -4)
      when ${length} > 1 then rpad(substr(${text}, 1, 1), ${length}, '*')
      when ${length} = 1 then '*'
    end`;
}
