// What a kind of database must supply. Everything else is written once, for all of them.
import type { Connection } from "../project/project.js";
import type { Column } from "../sql/types.js";

export interface RemoteColumn {
  name: string;
  /** `single` is a 4-byte float. A `timestamp` is wall-clock time, and an `instant` knows its zone. */
  kind:
    | "integer"
    | "decimal"
    | "double"
    | "single"
    | "boolean"
    | "date"
    | "timestamp"
    | "instant"
    | "binary"
    | "text";
  /** The system's own name for the type, where its SQL depends on that. */
  type?: string;
  /** Of an exact number: how many digits it can have, and how many of them follow the point. */
  digits?: { precision: number; scale: number } | undefined;
}

/** The SQL for checksums, which must come out the same in a table's system and in the warehouse. */
export interface ChecksumDialect {
  text(value: string): string;
  /** NULL if any part is. */
  concat(parts: readonly string[]): string;
  /** The first 60 bits of the SHA-256 of a text in UTF-8, as an integer. */
  checksum(text: string): string;
}

export interface RemoteDialect extends ChecksumDialect {
  name(name: string): string;
  /** A column's exact value as text: bytes in hexadecimal, and an instant with its zone. */
  asText(column: RemoteColumn): string;
  /** The reverse, for one value. An instant is given in UTC, without a zone. */
  value(text: string, column: RemoteColumn): string;
  isMissing(column: RemoteColumn): string;
}

/** A table, under the alias `target`, with the rows of another. */
interface Join {
  table: string;
  other: string;
  on: string;
}

type Declared = RemoteColumn & { declared: string; isRequired: boolean };

/** The SQL for writing to a table. */
export interface WritingDialect {
  /** `textKeys` is 0, or for a column of the key, how many texts that has. */
  typeFor(column: Column, textKeys: number): string;
  /** What ends a `create table`. */
  tableOptions(link: Link): Promise<string>;
  /** The characters that are written twice within quotes. */
  doubled: string[];
  takesNul: boolean;
  /** NULL equals NULL, and texts must be equal to the letter. */
  isSame(one: string, other: string, column: Declared): string;
  /** An empty temporary table with some columns of another. */
  createCopy(
    copy: string,
    table: string,
    columns: readonly Declared[],
    key: readonly Declared[],
  ): string;
  /** Called once that is filled. */
  prepareForJoins(link: Link, copy: string): Promise<unknown>;
  dropTemporary(table: string): string;
  deleteJoined(join: Join): string;
  updateJoined(join: Join, quotedNames: readonly string[]): string;
  /** An integer that changes with any of these columns. */
  quickHash(quotedNames: readonly string[]): string;
}

export interface Records {
  /** CSV, in which NULL is the one value that is empty and unquoted. It may end within a record. */
  bytes: Buffer;
  /** Near enough to limit a rate. */
  rows: number;
}

/** One session. Its time zone is UTC. */
export interface Link {
  /** Values are text or NULL. */
  query<Shape>(sql: string): Promise<Shape[]>;
  /** Gives the number of rows that the statement found. */
  execute(sql: string): Promise<number>;
  columnsOf(relation: string): Promise<RemoteColumn[]>;
  /** Each has an empty text in front, so that a row of one NULL is no empty line. */
  records(
    columns: readonly RemoteColumn[],
    relation: string,
    condition: string,
  ): AsyncIterable<Records>;
  /** Cuts the connection, so that a statement under way fails at once. */
  interrupt(): void;
  close(): Promise<void>;
}

export interface TableName {
  schema: string;
  table: string;
}

export interface TlsFiles {
  ca?: string | undefined;
  cert?: string | undefined;
  key?: string | undefined;
  rejectUnauthorized: boolean;
}

export interface Driver {
  dialect: RemoteDialect;
  writing: WritingDialect;
  connect(connection: Connection, tls: TlsFiles | undefined): Promise<Link>;
  /** Whether the same work may succeed if it is simply done again. */
  isPassing(code: string): boolean;
  /** Selects `schema`, `table`, 1 for `is_near` if it needs no schema, and 1 for `has_transactions`. */
  selectTables: string;
  /** Selects what `capacity.ts` reads. */
  selectColumns(table: TableName): string;
  /** Selects `index`, `column`, and 1 for `is_primary`, each index's columns in order. */
  selectIndexes(table: TableName): string;
}

export function isPlainNumber(text: string): boolean {
  return /^-?\d+(\.\d+)?$/.test(text);
}

/** The type that holds an engine's integer, which every database spells alike. */
export function integerTypeFor(type: string): string {
  return /^(u?hugeint|ubigint)$/.test(type) ? "decimal(39,0)" : "bigint";
}
