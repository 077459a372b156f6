// Rows that leave the cluster for a file, and backups, which have one format for every engine.
import { randomUUID } from "node:crypto";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { selectRows } from "../../sql/clauses.js";
import { identifier, literal, tableName } from "../../sql/quote.js";
import { type Column, namesOf } from "../../sql/types.js";
import type { Embedded } from "../duckdb/embedded.js";
import type { Irreplaceable, Reader, Result, Value, Writer } from "../engine.js";

/** The other tables follow from these, and the next run builds them with this engine's SQL. */
async function originalsIn(warehouse: Reader, irreplaceable: Irreplaceable | undefined) {
  const named = (await irreplaceable?.(warehouse)) ?? [];
  const tables = await warehouse.tables();
  return tables.filter((table) => /^(ods|meta)\./.test(table) || named.includes(table));
}

function toText(value: Value | undefined): string | null {
  if (value === null || value === undefined) {
    return null;
  }
  return typeof value === "object" ? JSON.stringify(value) : String(value);
}

/** Gives the embedded engine's SQL for the rows. */
export async function download(pieces: AsyncIterable<Result>, scratch: string): Promise<string> {
  let columns: Column[] = [];
  async function* lines() {
    for await (const piece of pieces) {
      columns = piece.columns;
      const cells = piece.rows.map((row) => columns.map(({ name }) => toText(row[name])));
      yield cells.map((row) => `${JSON.stringify({ cells: row })}\n`).join("");
    }
  }
  const path = join(scratch, randomUUID());
  await mkdir(scratch, { recursive: true, mode: 0o700 });
  await writeFile(path, lines());
  const list = columns.map(({ name, kind, type }, at) => {
    return `cast(cells[${at + 1}] as ${kind === "other" ? "varchar" : type}) as ${identifier(name)}`;
  });
  return `
    select ${list.join(", ")}
    from read_json(${literal(path)}, format = 'newline_delimited', columns = {cells: 'varchar[]'})`;
}

export async function backUp(
  reader: Reader,
  local: Embedded,
  path: string,
  { scratch, irreplaceable }: { scratch: string; irreplaceable: Irreplaceable | undefined },
) {
  await local.withDatabase(path, "read_write", async () => {
    for (const table of await originalsIn(reader, irreplaceable)) {
      const rows = reader.stream(`select * from ${tableName(table)}`);
      await local.writer.create(table, await download(rows, scratch));
    }
  });
}

export async function restore(
  writer: Writer,
  local: Embedded,
  path: string,
  irreplaceable: Irreplaceable | undefined,
): Promise<void> {
  for (const table of await writer.tables()) {
    await writer.drop(table);
  }
  await local.withDatabase(path, "read_only", async () => {
    for (const table of await originalsIn(local.writer, irreplaceable)) {
      const sql = `select * from ${tableName(table)}`;
      const columns = await local.writer.describe(sql);
      await writer.create(table, selectRows(columns, []));
      await writer.load(table, namesOf(columns), sql);
    }
  });
}
