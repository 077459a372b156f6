import {
  type DuckDBConnection,
  type DuckDBInstance,
  type DuckDBResult,
  DuckDBTypeId,
} from "@duckdb/node-api";
import { identifier, identifiers, literal, tableName } from "../../sql/quote.js";
import type { Column } from "../../sql/types.js";
import { messageOf, usageError } from "../../support/problem.js";
import type { LocalWriter, Reader, Result, Staged } from "../engine.js";
import { confineQuery } from "./confine.js";
import { dialect } from "./dialect.js";
import { scanFile } from "./flat-files.js";
import { type Gauge, startGauge } from "./gauge.js";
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

async function reporting<Outcome>(work: Promise<Outcome>, linesBefore = 0): Promise<Outcome> {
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
    return [...(await listRelations(query)).keys()];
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

type RelationKind = "table" | "view";

async function listRelations(query: Reader["query"]): Promise<Map<string, RelationKind>> {
  const rows = await query<{ name: string; kind: RelationKind }>(`
    select schema_name || '.' || table_name as name, 'table' as kind
    from duckdb_tables()
    where database_name = current_database()
    union all
    select schema_name || '.' || view_name, 'view'
    from duckdb_views()
    where database_name = current_database() and not internal`);
  return new Map(rows.map(({ name, kind }) => [name, kind]));
}

export function createWriter(session: Session): LocalWriter {
  const { connection } = session;
  const reader = createReader(session);
  const staged = new Map<string, Staged>();
  let stagedSoFar = 0;
  let relations: Map<string, RelationKind> | undefined;
  let gauge: Gauge | undefined;

  /** Runs `opening` and `sql` as one statement, and returns how many rows it touched. */
  async function change(opening: string, sql: string): Promise<number> {
    const result = await reporting(connection.runAndReadAll(`${opening}\n${sql}`), 1);
    gauge?.note();
    return Number(result.getRows()[0]?.[0] ?? 0);
  }

  async function drop(table: string): Promise<void> {
    relations ??= await listRelations(reader.query);
    const kind = relations.get(table);
    if (kind) {
      await execute(connection, `drop ${kind} ${tableName(table)}`);
      relations.delete(table);
    }
  }

  async function define(kind: RelationKind, table: string, sql: string): Promise<number> {
    relations ??= await listRelations(reader.query);
    if (!relations.has(table)) {
      const [schema = ""] = table.split(".");
      await execute(connection, `create schema if not exists ${identifier(schema)}`);
    } else if (relations.get(table) !== kind) {
      await drop(table);
    }
    relations.set(table, kind);
    return change(`create or replace ${kind} ${tableName(table)} as`, sql);
  }

  // After a write of no rows, DuckDB 2.0.0 loses the statistics of a large insert into that table in
  // the same transaction, and filters pass over those rows. So no such write is left standing.
  async function create(table: string, sql: string): Promise<number> {
    const rows = await define("table", table, sql);
    if (rows === 0) {
      const columns = await reader.describe(`select * from ${tableName(table)}`);
      const list = columns.map(({ name, type }) => `${identifier(name)} ${type}`).join(", ");
      await execute(connection, `create or replace table ${tableName(table)} (${list})`);
    }
    return rows;
  }

  async function append(table: string, columns: readonly string[], sql: string): Promise<number> {
    const first = await reader.query(`select 1 from (${sql}\n) limit 1`);
    const opening = `insert into ${tableName(table)} (${identifiers(columns)})`;
    return first.length === 0 ? 0 : change(opening, sql);
  }

  const writer: LocalWriter = {
    ...reader,
    async stage(sql) {
      stagedSoFar += 1;
      const table = identifier(`staged_${stagedSoFar}`);
      const result = { table, rows: await change(`create temporary table ${table} as`, sql) };
      staged.set(table, result);
      return result;
    },
    async release(keep) {
      const kept = keep.map(({ table }) => table);
      for (const unwanted of [...staged.values()].filter(({ table }) => !kept.includes(table))) {
        await writer.discard(unwanted);
      }
    },
    async discard(unwanted) {
      staged.delete(unwanted.table);
      await execute(connection, `drop table ${unwanted.table}`);
    },
    local: async () => writer,
    adopt: (sql) => writer.stage(sql),
    load: append,
    focus: async () => "true",
    scanFile: (file) => scanFile(writer, file),
    create,
    async createView(table, sql) {
      await define("view", table, sql);
    },
    async addColumn(table, { name, type }) {
      const column = `${identifier(name)} ${type}`;
      await execute(connection, `alter table ${tableName(table)} add column ${column}`);
    },
    append,
    remove: (table, condition) => change(`delete from ${tableName(table)} where`, condition),
    drop,
    async startGauge() {
      gauge = await reporting(startGauge(connection));
    },
    async endGauge() {
      const ending = gauge?.end();
      gauge = undefined;
      return ending && reporting(ending);
    },
  };
  return writer;
}
