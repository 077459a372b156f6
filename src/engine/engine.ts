import type { PortableFunction } from "../sql/functions.js";
import type { Column } from "../sql/types.js";
import type { FlatFile, ScannedFile } from "./flat-file.js";
import type { Strain } from "./strain.js";
import type { ValueDialect } from "./values.js";

/**
 * Dates and timestamps are text, as are decimals and integers beyond 2^53, so that nothing loses
 * a digit or gains a time zone in JavaScript.
 */
export type Value = string | number | boolean | null | Value[] | { [key: string]: Value };
export type Row = Record<string, Value>;

export interface Result<Shape = Row> {
  columns: Column[];
  rows: Shape[];
}

export interface Size {
  name: string;
  bytes: number;
}

/** Sees one published state of the warehouse for as long as it lives. */
export interface Reader {
  readonly dialect: Dialect;
  query<Shape = Row>(sql: string): Promise<Shape[]>;
  /**
   * Yields the result in pieces: at least one, so that an empty result still has its columns. It can
   * fail after some, and the reader may be asked nothing else until it has ended.
   */
  stream(sql: string): AsyncIterable<Result>;
  /** Binds a query without running it. */
  describe(sql: string): Promise<Column[]>;
  /** The tables and views of the warehouse, by full name. */
  tables(): Promise<string[]>;
  /** What these stored tables, at least one, take on disk. One that takes nothing may be left out. */
  sizes(tables: readonly string[]): Promise<Size[]>;
  saveParquet(sql: string, path: string): Promise<void>;
  /** Throws an EngineError with fault "statement" unless this is one SELECT that reads only these tables. */
  confine(sql: string, tables: readonly string[]): Promise<void>;
}

/** Rows set aside until the writer ends. */
export interface Staged {
  /** Quoted, fit for a `from` clause. */
  table: string;
  rows: number;
}

/** Finds the rows whose SQL `values` equal the `columns` of some row of the relation `among`. */
export interface Lookup {
  values: readonly string[];
  columns: readonly string[];
  among: string;
}

export interface Found {
  /** Selects each row that any of the lookups finds, once. */
  rows: string;
  /** A condition on the table that holds at least for those rows, and is quick to apply. */
  within: string;
}

/** Sees its own writes. Tables go by full name, such as `dwd.orders`; counts are of rows. */
export interface Writer extends Reader {
  stage(sql: string): Promise<Staged>;
  /** Frees every staged table but the given ones. */
  release(keep: readonly Staged[]): Promise<void>;
  discard(staged: Staged): Promise<void>;
  /** The engine that reads files on this machine. It may be this very one. */
  local(): Promise<LocalWriter>;
  /** Like `stage`, but the SQL is for `local`. */
  adopt(sql: string): Promise<Staged>;
  /** Like `append`, but the SQL is for `local`. */
  load(table: string, columns: readonly string[], sql: string): Promise<number>;
  /**
   * Like `load`, but it may give no count. The SQL then runs, or fails, in a later call or at the
   * commit, and its rows may be stored out of turn.
   */
  loadLater(table: string, columns: readonly string[], sql: string): Promise<number | undefined>;
  /** What it gives lasts until the stored table is written to, or `release` is called. */
  find(table: string, lookups: readonly Lookup[]): Promise<Found>;
  /** Selects the same rows, in the order in which this engine would store them. */
  clustered(rows: Staged | string): Promise<string>;
  /** Creates a table or a view in place of whatever has that name. */
  create(table: string, sql: string): Promise<number>;
  createView(table: string, sql: string): Promise<void>;
  addColumn(table: string, column: Column): Promise<void>;
  /** Columns of the table that are not named get NULL. */
  append(table: string, columns: readonly string[], sql: string): Promise<number>;
  remove(table: string, condition: string): Promise<number>;
  drop(table: string): Promise<void>;
  /** Measures the writing statements from here to `endGauge`, on an engine that can. */
  startGauge(): Promise<void>;
  endGauge(): Promise<Strain | undefined>;
}

export interface LocalWriter extends Writer {
  scanFile(file: FlatFile): Promise<ScannedFile>;
}

/** All that reading a file asks of an engine. */
export type FileScanner = Pick<LocalWriter, "dialect" | "query" | "scanFile">;

/** The SQL that engines spell differently. Everything else is written once, for all of them. */
export interface Dialect {
  functions: Record<PortableFunction, (...args: string[]) => string>;
  values: ValueDialect;
  /** Whether SQL values equal these columns in some row of `table`. NULL equals NULL. */
  isAmong(values: readonly string[], columns: readonly string[], table: string): string;
  /** A table of another system, fit for a `from` clause. Throws if the engine reaches none. */
  catalogTable(catalog: string, table: string): string;
  /** A value of this type as text that `values` reads back exactly. */
  asText(value: string, type: string): string;
  /** Texts that are not NULL, with a separator between them. */
  joined(texts: readonly string[], separator: string): string;
  byteLength(text: string): string;
  /** A time on the project's wall clock, as it reads in UTC. */
  inUtc(time: string): string;
  replaceAll(text: string, pattern: string, replacement: string): string;
  /** Whether a pattern, in RE2's syntax, matches the whole text. */
  matches(text: string, pattern: string): string;
  /** Computes `value` once for a `body` that uses it often. */
  naming(name: string, value: string, body: (name: string) => string): string;
  /**
   * As text, the integer in two's complement whose bytes, the high one first, are given in base64.
   * NULL beyond 16 bytes or 38 digits. Never raises an error.
   */
  integerOfBase64(text: string): string;
  /** A JSON object, as text, of the given keys and SQL values. */
  jsonObject(entries: readonly (readonly [key: string, sql: string])[]): string;
  /** The last value of `sql` that is not NULL, to be followed by `over (...)`. */
  lastKnown(sql: string): string;
  /** A well-spread number computed from the given SQL values. */
  hash(values: readonly string[]): string;
  /** The SHA-256 of a text, in lower-case hexadecimal. */
  digest(text: string): string;
  /** Its first 60 bits, as an integer. */
  checksum(text: string): string;
}

export interface Compaction {
  bytesBefore: number;
  bytesAfter: number;
}

/**
 * An engine may leave out of a backup, or of a restore, the tables that a run builds. This names those
 * of a warehouse that it must carry all the same.
 */
export type Irreplaceable = (warehouse: Reader) => Promise<string[]>;

export interface Engine {
  readonly dialect: Dialect;
  read<Outcome>(work: (reader: Reader) => Promise<Outcome>): Promise<Outcome>;
  /** Publishes all that `work` wrote in one commit, or nothing if it throws. One at a time. */
  write<Outcome>(work: (writer: Writer) => Promise<Outcome>): Promise<Outcome>;
  /** Copies one published state of everything into a new file. */
  backUp(path: string, irreplaceable?: Irreplaceable): Promise<void>;
  /** Puts a backup in place of everything, in one commit, unless `approve` throws on seeing it. */
  restore(
    path: string,
    approve: (restored: Writer) => Promise<void>,
    irreplaceable?: Irreplaceable,
  ): Promise<void>;
  /** Rewrites the warehouse without the remains of removed rows. Readers wait only for a moment. */
  compact(): Promise<Compaction>;
  /** Changes with every commit. Undefined where another process could commit unnoticed. */
  revision(): number | undefined;
  /** Ends the statements that are running. The engine is fit only to be closed after that. */
  interrupt(): Promise<void>;
  close(): Promise<void>;
}

/** The engine refused a statement. A writer that has met one can do no more, unless in `describe`. */
export class EngineError extends Error {
  override readonly name = "EngineError";
  /** `statement`: this SQL or its data is at fault. The others would stop any statement. */
  readonly fault: "statement" | "memory" | "storage" | "damage" | "outage";
  /** The line of the statement that the engine points at, counted from 1. */
  readonly line: number | undefined;

  constructor(message: string, fault: EngineError["fault"], line?: number) {
    super(message);
    this.fault = fault;
    this.line = line;
  }
}
