import { identifier, identifiers, tableName } from "../../sql/quote.js";
import type { LocalWriter, Staged } from "../engine.js";
import { clustered } from "./clustering.js";
import { findRows } from "./find.js";
import { scanFile } from "./flat-files.js";
import { type Gauge, startGauge } from "./gauge.js";
import { extendLocator, locatorsOf } from "./locators.js";
import { listRelations, type Relation } from "./relations.js";
import { createReader, execute, reporting, type Session } from "./session.js";

export function createWriter(session: Session): LocalWriter {
  const { connection } = session;
  const reader = createReader(session);
  const staged = new Map<string, Staged>();
  let stagedSoFar = 0;
  let relations: Map<string, Relation> | undefined;
  let gauge: Gauge | undefined;

  /** Runs `opening` and `sql` as one statement, and returns how many rows it touched. */
  async function change(opening: string, sql: string): Promise<number> {
    const result = await reporting(connection.runAndReadAll(`${opening}\n${sql}`), 1);
    gauge?.note();
    return Number(result.getRows()[0]?.[0] ?? 0);
  }

  async function known(): Promise<Map<string, Relation>> {
    relations ??= await listRelations(reader.query);
    return relations;
  }

  async function dropLocators(table: string): Promise<void> {
    for (const { name } of locatorsOf(table, await known())) {
      await drop(name);
    }
  }

  async function drop(table: string): Promise<void> {
    const kind = (await known()).get(table)?.kind;
    if (kind) {
      await dropLocators(table);
      await execute(connection, `drop ${kind} ${tableName(table)}`);
      (await known()).delete(table);
    }
  }

  async function define(kind: Relation["kind"], table: string, sql: string): Promise<number> {
    const before = (await known()).get(table);
    if (!before) {
      const [schema = ""] = table.split(".");
      await execute(connection, `create schema if not exists ${identifier(schema)}`);
    } else {
      await (before.kind === kind ? dropLocators(table) : drop(table));
    }
    const rows = await change(`create or replace ${kind} ${tableName(table)} as`, sql);
    (await known()).set(table, { kind, rows });
    return rows;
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
    if (first.length === 0) {
      return 0;
    }
    for (const locator of locatorsOf(table, await known())) {
      await extendLocator(writer, await known(), locator, columns, sql);
    }
    const rows = await change(`insert into ${tableName(table)} (${identifiers(columns)})`, sql);
    const before = (await known()).get(table)?.rows ?? 0;
    (await known()).set(table, { kind: "table", rows: before + rows });
    return rows;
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
    loadLater: append,
    find: async (table, lookups) => findRows(writer, await known(), table, lookups),
    clustered: (rows) => clustered(writer, rows),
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
