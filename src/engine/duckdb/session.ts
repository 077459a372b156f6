import {
  type DuckDBConnection,
  type DuckDBInstance,
  type DuckDBResult,
  DuckDBTypeId,
} from "@duckdb/node-api";
import { literal } from "../../sql/quote.js";
import type { Column } from "../../sql/types.js";
import { messageOf, usageError } from "../../support/problem.js";
import type { Reader, Result } from "../engine.js";
import { confineQuery } from "./confine.js";
import { dialect } from "./dialect.js";
import { isLocator } from "./locators.js";
import { listRelations } from "./relations.js";
import { toColumn, toEngineError, toRows } from "./results.js";
import { sizesOf } from "./sizes.js";

/** The errors that a transaction outlives, once it is told to by `SURVIVE_MISTAKES`. */
const SYNTACTIC = /^(Parser|Binder|Catalog) Error/;

export const SURVIVE_MISTAKES =
  "set current_transaction_invalidation_policy = 'SYNTACTIC_ERRORS_DO_NOT_INVALIDATE'";

export interface Session {
  instance: DuckDBInstance;
  connection: DuckDBConnection;
  timezone: string;
  /** It has no transaction that an error could abort. */
  isBare?: boolean;
}

export async function reporting<Outcome>(
  work: Promise<Outcome>,
  linesBefore = 0,
): Promise<Outcome> {
  try {
    return await work;
  } catch (error) {
    throw toEngineError(messageOf(error), linesBefore);
  }
}

/** Gives the number of rows written. */
export async function execute(connection: DuckDBConnection, sql: string): Promise<number> {
  return (await reporting(connection.run(sql))).rowsChanged;
}

async function* piecesOf(started: Promise<DuckDBResult>, timezone: string): AsyncIterable<Result> {
  const result = await reporting(started);
  const columns = result
    .deduplicatedColumnNames()
    .map((name, at) => toColumn(name, result.columnType(at)));
  yield { columns, rows: [] };
  for (;;) {
    const chunk = await reporting(result.fetchChunk());
    if (!chunk || chunk.rowCount === 0) {
      return;
    }
    yield { columns, rows: toRows(chunk, columns, timezone) };
  }
}

/**
 * Binding also evaluates constants, such as a date format, and an error in one aborts any
 * transaction. So those are met on another connection first. That one does not see what is
 * uncommitted, so its word on names counts for nothing.
 */
async function rehearse(instance: DuckDBInstance, sql: string): Promise<void> {
  const aside = await instance.connect();
  try {
    (await reporting(aside.prepare(sql))).destroySync();
  } catch (error) {
    if (!SYNTACTIC.test(messageOf(error))) {
      throw error;
    }
  } finally {
    aside.closeSync();
  }
}

export function createReader({ instance, connection, timezone, isBare }: Session): Reader {
  // A result that is computed whole is held outside the memory limit, so a long one is streamed.
  async function* stream(sql: string): AsyncIterable<Result> {
    yield* piecesOf(connection.stream(sql), timezone);
  }

  async function query<Shape>(sql: string): Promise<Shape[]> {
    const rows: Shape[] = [];
    for await (const piece of piecesOf(connection.run(sql), timezone)) {
      rows.push(...(piece.rows as Shape[]));
    }
    return rows;
  }

  async function describe(sql: string): Promise<Column[]> {
    await (isBare ? undefined : rehearse(instance, sql));
    const statement = await reporting(connection.prepare(sql));
    try {
      if (statement.columnTypeId(0) === DuckDBTypeId.INVALID) {
        throw usageError({
          cause: "The columns are not known until the query runs, as in a PIVOT without a list.",
          remedy: "List the values that become columns: pivot ... on channel in ('web', 'shop').",
        });
      }
      return Array.from({ length: statement.columnCount }, (_, at) =>
        toColumn(statement.columnName(at), statement.columnType(at)),
      );
    } finally {
      statement.destroySync();
    }
  }

  async function tables(): Promise<string[]> {
    return [...(await listRelations(query)).keys()].filter((name) => !isLocator(name));
  }

  async function saveParquet(sql: string, path: string): Promise<void> {
    await execute(connection, `copy (\n${sql}\n) to ${literal(path)} (format parquet)`);
  }

  async function confine(sql: string, allowed: readonly string[]): Promise<void> {
    await confineQuery(connection, sql, { allowed, existing: await tables() });
  }

  const sizes = (names: readonly string[]) => sizesOf(query, names);
  return { dialect, query, stream, describe, tables, sizes, saveParquet, confine };
}
