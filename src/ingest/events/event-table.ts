// Collects messages as the rows of a table, for the engine to read. No message is refused: one that
// cannot be read becomes a damaged row, and so a reject.
import type { FileScanner } from "../../engine/engine.js";
import type { Feed, Source } from "../../project/project.js";
import type { Truncation } from "../../warehouse/batches.js";
import { type Delivery, wholeFile } from "../files/delivery.js";
import { MOST_COLUMNS } from "../files/limits.js";
import { createSpool } from "../files/spool.js";
import { columnName, looseName } from "../headers.js";
import { hasPersonalColumns } from "../landing/personal.js";
import { expectedHeaders, mentionedNames } from "../refine/shapes.js";
import { EVENT_COLUMNS, listOfHeaders } from "../tables.js";
import { type Cells, type Change, type Message, Unreadable } from "./change.js";
import { feedDecoder } from "./feed-changes.js";

const MOST_TEXT_KEPT = 100_000;
const OWN_FIELDS = ["_line", "_damage", "_text", ...EVENT_COLUMNS.map(({ name }) => name)];

export interface Origin {
  /** Such as "partition 3". */
  place: string | null;
  /** Or its line. */
  offset: number;
  /** When the message was sent, in milliseconds. */
  timestamp?: number;
}

export interface EventTable {
  add(origin: Origin, message: Message): void;
  addDamaged(origin: Origin, damage: string, text: string): void;
  deliver(scanner: FileScanner, scratch: string): Promise<Delivery>;
}

/** In CSV, where only NULL is unquoted. */
function field(text: string | null | undefined): string {
  if (text === null || text === undefined) {
    return "";
  }
  return text.includes('"') ? `"${text.replaceAll('"', '""')}"` : `"${text}"`;
}

export function createEventTable(source: Source, feed: Feed): EventTable {
  const decode = feedDecoder(source, feed);
  const { headers, fieldsOf } = createHeaders(source, feed);
  const records: { text: string; width: number }[] = [];
  const truncations: Truncation[] = [];

  function addRecord(own: (string | null | undefined)[], origin: Origin, cells: string[]): void {
    const line = records.length + 1;
    const fields = [0, line, ...own.map(field), field(origin.place), origin.offset, ...cells];
    records.push({ text: fields.join(","), width: cells.length });
  }

  function addDamaged(origin: Origin, damage: string, text: string): void {
    addRecord([damage, text.slice(0, MOST_TEXT_KEPT), null, null, null, null, null], origin, []);
  }

  function addChange(origin: Origin, change: Change, cells: string[]): void {
    const { operation, table, unchanged, isEncoded } = change;
    const changedAt = change.changedAt ?? sentAt(origin);
    const left = unchanged?.length ? listOfHeaders(unchanged) : null;
    const encoding = isEncoded ? "debezium" : null;
    addRecord([null, null, operation, table, changedAt, left, encoding], origin, cells);
    if (operation === "truncate") {
      truncations.push({ line: records.length, table: table ?? null });
    }
  }

  function add(origin: Origin, message: Message): void {
    try {
      const rows = decode(message).map((change) => ({ change, cells: fieldsOf(change.cells) }));
      for (const { change, cells } of rows) {
        addChange(origin, change, cells);
      }
    } catch (error) {
      if (!(error instanceof Unreadable)) {
        throw error;
      }
      addDamaged(origin, error.message, message.value ?? "");
    }
  }

  async function deliver(scanner: FileScanner, scratch: string): Promise<Delivery> {
    const spool = createSpool({ scratch }, "utf8");
    for (const { text, width } of records) {
      spool.add(`${text}${",".repeat(headers.length - width)}\n`);
    }
    await spool.flush();
    const scanned = await scanner.scanFile({
      format: "records",
      path: spool.path,
      headers: [...OWN_FIELDS, ...headers],
      bytes: spool.longestRecord(),
    });
    const list = [...OWN_FIELDS, ...headers.map((_, at) => `c${at}`)].map((name, at) => {
      const value = `fields.c${at}`;
      return `${["_line", "_offset"].includes(name) ? `cast(${value} as bigint)` : value} as ${name}`;
    });
    const sql = `select ${list.join(", ")} from (${scanned.sql}) as fields`;
    return { ...wholeFile({ headers, sql }), events: { truncations } };
  }

  return { add, addDamaged, deliver };
}

let lastSent = { timestamp: 0, text: "" };

/** Messages come in runs of one time, and spelling a time is slow. */
function sentAt({ timestamp }: Origin): string | undefined {
  if (timestamp === undefined || timestamp <= 0) {
    return undefined;
  }
  if (timestamp !== lastSent.timestamp) {
    lastSent = { timestamp, text: new Date(timestamp).toJSON() };
  }
  return lastSent.text;
}

/** Gives each name that turns up a place among the fields. */
function createHeaders(source: Source, feed: Feed) {
  const headers: string[] = [];
  const places = new Map<string, number>();
  const used = [...expectedHeaders(source, feed), ...mentionedNames(feed)];
  const known = new Set(used.map(looseName));
  const isKnown = (name: string) => known.has(looseName(name));
  const mayBePersonal = hasPersonalColumns(source);

  function placeFor(name: string): number {
    const header = columnName(name) === "" ? "unnamed" : name.toWellFormed();
    const twin = headers.findIndex((other) => columnName(other) === columnName(header));
    const place = twin >= 0 ? twin : headers.push(header) - 1;
    places.set(name, place);
    return place;
  }

  function refuseNew(names: readonly string[]): void {
    const fresh = names.filter((name) => !places.has(name) && !isKnown(name));
    if (fresh.length > 0 && headers.length + fresh.length > MOST_COLUMNS) {
      throw new Unreadable(`The messages have more than the limit of ${MOST_COLUMNS} keys.`);
    }
    if (mayBePersonal && names.length > 0 && !names.some(isKnown)) {
      throw new Unreadable("The message has none of the source's columns.");
    }
  }

  function fieldsOf(cells: Cells): string[] {
    const names = Object.keys(cells);
    refuseNew(names);
    const fields: string[] = [];
    for (const name of names) {
      const place = places.get(name) ?? placeFor(name);
      const text = field(cells[name]);
      if (text !== "" && (fields[place] || text) !== text) {
        throw new Unreadable("Two keys of the message differ only in case or spacing.");
      }
      fields[place] ||= text;
    }
    return fields;
  }

  return { headers, fieldsOf };
}
