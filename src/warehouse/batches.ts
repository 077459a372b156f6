// What has been received.

import type { Reader } from "../engine/engine.js";
import type { Spelling } from "../engine/values.js";
import type { Problem } from "../support/problem.js";
import { type RecordTable, readRecords } from "./records.js";

/** One table of a batch. A workbook or an archive may hold several. */
export interface Part {
  /** Unique in the warehouse; `_part` in `ods`. */
  id: number;
  /** The file, with the member and the sheet if any, as messages name it. */
  origin: string;
  sheet: string | null;
  delimiter: string | null;
  rows: number;
  headers: StoredHeader[];
  /** Titles, totals and the like. */
  skipped: { line: number | null; text: string; why: string; figures?: StatedFigure[] }[];
  /** Set where its rows came as messages or loads, and so have `EVENT_COLUMNS` in `ods`. */
  events?: { truncations: Truncation[] };
  /** Set once it has lost rows, since those that are left may not show how it spells its values. */
  settled?: SettledSpellings | undefined;
}

export interface SettledSpellings {
  /** A digest of the settings under which they were found. */
  stamp: string;
  spellings: Record<string, Spelling>;
}

/** How many of a batch's rows have left `ods` for good. */
export interface Removed {
  expired: number;
  erased: number;
  /** What its control totals said while it was whole. */
  objection?: Problem | undefined;
}

/** An event that emptied a table. */
export interface Truncation {
  line: number;
  table: string | null;
}

/** An amount in a summary, as it is written, with the label above it. */
export interface StatedFigure {
  label: string;
  amount: string;
}

export interface StoredHeader {
  header: string;
  /** Its column in `ods`. */
  column: string;
  /** How its values were hidden before they were stored. */
  hidden?: "mask" | "hash" | "drop";
}

export interface Hold extends Problem {
  /** False where the batch cannot be read at all. */
  canAccept: boolean;
}

/** One delivery of a feed, such as one file's content. Ids rise in order of arrival. */
export interface Batch {
  id: number;
  source: string;
  feed: string;
  file: string;
  /** A digest of the bytes. */
  content: string;
  /** A digest of the feed's settings for reading them. */
  reading: string;
  /** The run that received it, and that run's clock. */
  run: number;
  landedAt: string;
  /** When a stream last added to it. */
  grownAt: string | null;
  received: number;
  /**
   * How many of its rows are published, if it is a stream's. Such a batch grows for a while, so that
   * a commit each second does not leave a batch each second. Its one part has its lines from 1.
   */
  refined: number | null;
  parts: Part[];
  /** Rows that have left the feed's tables, and how many are left there if that could hold it. */
  gone: { rows: number; left: number | null } | null;
  /** Earlier batches that are withdrawn once this one is admitted. */
  replaces: number[];
  /** What a person said of it, by `accept` or `undo`. */
  decision: "accepted" | "withdrawn" | null;
  /** Where it stands in the published tables. */
  standing: "pending" | "admitted" | "held" | "withdrawn";
  hold: Hold | null;
  removed?: Removed | null;
}

export const BATCHES: RecordTable<Batch> = {
  name: "meta.batches",
  key: "id",
  fields: {
    id: "bigint",
    source: "varchar",
    feed: "varchar",
    file: "varchar",
    content: "varchar",
    reading: "varchar",
    run: "bigint",
    landedAt: "timestamp",
    grownAt: "timestamp",
    received: "bigint",
    refined: "bigint",
    parts: "json",
    gone: "json",
    replaces: "json",
    decision: "varchar",
    standing: "varchar",
    hold: "json",
    removed: "json",
  },
};

/** A file as a feed last saw it, so that an unchanged one is not opened again. */
export interface SeenFile {
  id: string;
  source: string;
  feed: string;
  file: string;
  /** A file's size and times, or an API's position: the time from which to ask next. */
  stamp: string;
  content: string;
  reading: string;
}

export const FILES: RecordTable<SeenFile> = {
  name: "meta.files",
  key: "id",
  fields: {
    id: "varchar",
    source: "varchar",
    feed: "varchar",
    file: "varchar",
    stamp: "varchar",
    content: "varchar",
    reading: "varchar",
  },
};

export interface Received {
  files: SeenFile[];
  batches: Batch[];
}

export async function readReceived(reader: Reader): Promise<Received> {
  return { files: await readRecords(reader, FILES), batches: await readRecords(reader, BATCHES) };
}

export interface Reject {
  source: string;
  batch: number;
  origin: string;
  line: number;
  column: string | null;
  reason: string;
  /** The row's values as a JSON object, or its text if it could not be cut into values. */
  raw: string;
}

export const REJECTS: RecordTable<Reject> = {
  name: "meta.rejects",
  key: "batch",
  fields: {
    source: "varchar",
    batch: "bigint",
    origin: "varchar",
    line: "bigint",
    column: "varchar",
    reason: "varchar",
    raw: "varchar",
  },
};

/** Without even a header, as a failed transfer leaves a file. */
export function isBlank({ parts, gone }: Batch): boolean {
  return !gone && parts.every(({ headers, rows }) => headers.length === 0 && rows === 0);
}

/** Such a batch is news row by row, so it has no content as a whole. */
export function cameByCursor({ content }: Batch): boolean {
  return content === "";
}

export function isStreamed({ refined }: Batch): boolean {
  return refined !== null;
}

/** Whether a published batch has grown since. */
export function hasGrown({ standing, refined, received }: Batch): boolean {
  return standing === "admitted" && refined !== null && refined < received;
}

/** How many of its rows `ods` must hold. */
export function rowsLeftOf({ received, removed }: Batch): number {
  return received - (removed?.expired ?? 0) - (removed?.erased ?? 0);
}

export function idsOf(items: readonly { id: number }[]): number[] {
  return items.map((item) => item.id);
}
