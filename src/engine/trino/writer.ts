// Writes go straight into the Iceberg tables, past the snapshots that readers are shown. A write
// that is never published is undone by the next one that opens its table.
import { randomBytes } from "node:crypto";
import { anyOf, selectRows } from "../../sql/clauses.js";
import { identifier, identifiers, literal, tableName } from "../../sql/quote.js";
import { type Column, namesOf } from "../../sql/types.js";
import type { Embedded } from "../duckdb/embedded.js";
import { EngineError, type Reader, type Writer } from "../engine.js";
import { hasCode } from "./errors.js";
import { focusOnFiles } from "./focus.js";
import { createLoads } from "./loads.js";
import { type Cluster, placeOf, STORE } from "./places.js";
import { resolve } from "./resolve.js";
import type { Relation, State, StoredTable } from "./state.js";

/** Below this, reading a whole table is quicker than one more statement. */
const ROWS_WORTH_FOCUSING = 100_000;

export interface Workshop {
  cluster: Cluster;
  /** Starts as a copy of the published ones, and ends as those to publish. */
  relations: State["relations"];
  /** The schema for staged rows. */
  work: string;
  scratch: string;
  local(): Promise<Embedded>;
  readerOf(prepare: () => Promise<void>): Reader;
}

export interface TrinoWriter extends Writer {
  /** `properties` is a `with (...)` clause. */
  create(table: string, sql: string, properties?: string): Promise<number>;
  /** Carries out what has been put off. */
  finish(): Promise<void>;
}

export function createWriter(workshop: Workshop): TrinoWriter {
  const { cluster, relations } = workshop;
  const loads = createLoads(cluster, workshop.scratch);
  const flush = () => loads.flush(append);
  const reader = workshop.readerOf(flush);
  const described = new Map<string, Column[]>();
  const uniqueName = (start: string) => `${start}_${randomBytes(5).toString("hex")}`;

  const change = cluster.client.run;
  /** Tables that have a new column, and no snapshot with it yet. */
  const widened = new Set<string>();

  async function createAt(place: string, sql: string, properties = ""): Promise<number> {
    await flush();
    const createFrom = (query: string) =>
      change(`create table ${place} ${properties} as ${resolve(cluster, relations, query)}`);
    try {
      return await createFrom(sql);
    } catch (error) {
      if (!hasCode(error, "COLUMN_TYPE_UNKNOWN", "MISSING_COLUMN_NAME", "NOT_SUPPORTED")) {
        throw error;
      }
      // Iceberg has no small integers, no char and no type for a bare NULL.
      return createFrom(inStoredTypes(await reader.describe(sql), sql));
    }
  }

  function storedTable(table: string): StoredTable {
    const relation = relations.get(table);
    if (relation?.kind !== "table") {
      throw new EngineError(`The table ${table} does not exist.`, "statement");
    }
    return relation;
  }

  /** Gives the table's record, and its place for a statement that changes it. */
  async function open(table: string): Promise<[StoredTable, string]> {
    const { snapshot, stored } = storedTable(table);
    if (snapshot !== undefined) {
      const { catalog, prefix } = cluster.config;
      const args = [literal(prefix + STORE), literal(stored), snapshot];
      await change(`call ${identifier(catalog)}.system.rollback_to_snapshot(${args.join(", ")})`);
      relations.set(table, { ...storedTable(table), snapshot: undefined, replacing: snapshot });
    }
    return [storedTable(table), placeOf(cluster, STORE, stored)];
  }

  async function append(table: string, columns: readonly string[], sql: string): Promise<number> {
    await flush();
    const [own, place] = await open(table);
    const query = resolve(cluster, relations, sql);
    const rows = await change(`insert into ${place} (${identifiers(columns)}) ${query}`);
    own.rows += rows;
    if (rows > 0) {
      widened.delete(table);
    }
    own.writes += 1;
    return rows;
  }

  function define(table: string, relation: Relation): void {
    relations.set(table, relation);
    described.clear();
  }

  const writer: TrinoWriter = {
    ...reader,
    async finish() {
      await flush();
      // A snapshot has the columns of its time, and an insert of no rows makes none.
      for (const table of [...widened].filter((name) => relations.has(name))) {
        await writer.create(table, `select * from ${table}`);
      }
    },
    append,
    async find(table, lookups) {
      const isLarge = storedTable(table).rows >= ROWS_WORTH_FOCUSING;
      const within = isLarge ? await focusOnFiles(writer, table, lookups) : "true";
      const tests = lookups.map((one) =>
        reader.dialect.isAmong(one.values, one.columns, one.among),
      );
      return {
        within,
        rows: `select * from ${tableName(table)} where ${within} and ${anyOf(tests)}`,
      };
    },
    // Its tables are laid out once they are written.
    clustered: async (rows) => (typeof rows === "string" ? rows : `select * from ${rows.table}`),
    async describe(sql) {
      const columns = described.get(sql) ?? (await reader.describe(sql));
      described.set(sql, columns);
      return columns;
    },
    async stage(sql) {
      const table = placeOf(cluster, workshop.work, uniqueName("staged"));
      return { table, rows: await createAt(table, sql) };
    },
    // One statement at the end drops the whole schema.
    async release() {},
    async discard() {},
    async startGauge() {},
    endGauge: async () => undefined,
    local: async () => (await workshop.local()).writer,
    load: async (table, columns, sql) => loads.add(await workshop.local(), table, columns, sql),
    loadLater: (table, columns, sql) => writer.load(table, columns, sql),
    async adopt(sql) {
      const table = uniqueName("backlog.adopted");
      const columns = await (await writer.local()).describe(sql);
      await writer.create(table, selectRows(columns, []));
      const rows = await writer.load(table, namesOf(columns), sql);
      const place = placeOf(cluster, STORE, storedTable(table).stored);
      // A table that no state names is cleared away at the end.
      await writer.drop(table);
      return { table: place, rows };
    },
    async create(table, sql, properties) {
      const stored = uniqueName(table.replace(/[^a-z0-9]+/g, "_"));
      const rows = await createAt(placeOf(cluster, STORE, stored), sql, properties);
      define(table, { kind: "table", stored, rows, writes: 0 });
      return rows;
    },
    async createView(table, sql) {
      define(table, { kind: "view", sql });
    },
    async addColumn(table, { name, type }) {
      const [own, place] = await open(table);
      // Undoing a write leaves the columns that it added.
      await change(`alter table ${place} add column if not exists ${identifier(name)} ${type}`);
      define(table, own);
      widened.add(table);
    },
    async remove(table, condition) {
      await flush();
      if (storedTable(table).rows === 0) {
        return 0;
      }
      const [own, place] = await open(table);
      const rows = await change(
        `delete from ${place} where ${resolve(cluster, relations, condition)}`,
      );
      own.rows -= rows;
      own.writes += 1;
      return rows;
    },
    async drop(table) {
      await flush();
      relations.delete(table);
      described.clear();
    },
  };
  return writer;
}

function inStoredTypes(columns: readonly Column[], sql: string): string {
  const list = columns.map(
    ({ name, type }, at) => `cast(v${at} as ${type}) as ${identifier(name)}`,
  );
  const aliases = columns.map((_, at) => `v${at}`);
  return `select ${list.join(", ")} from (${sql}\n) as given (${aliases.join(", ")})`;
}
