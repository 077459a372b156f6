// DuckDB without a warehouse: how another engine reads and writes files on this machine.

import { randomUUID } from "node:crypto";
import { mkdir } from "node:fs/promises";
import { DuckDBInstance } from "@duckdb/node-api";
import { literal } from "../../sql/quote.js";
import type { LocalWriter } from "../engine.js";
import type { OpenOptions } from "../open.js";
import { commonSettings } from "./instance.js";
import { execute } from "./session.js";
import { createWriter } from "./writer.js";

export interface Embedded {
  writer: LocalWriter;
  /** Adds files to the folder, each small enough for one upload. Gives the number of rows. */
  saveParquetFiles(sql: string, folder: string): Promise<number>;
  /** While `work` lasts, the writer's tables are those of this database file. */
  withDatabase(path: string, mode: string, work: () => Promise<void>): Promise<void>;
  close(): void;
}

export async function openEmbedded(options: OpenOptions, scratch: string): Promise<Embedded> {
  await mkdir(scratch, { recursive: true, mode: 0o700 });
  const settings = { ...commonSettings(options), temp_directory: scratch };
  const instance = await DuckDBInstance.create(":memory:", settings);
  const connection = await instance.connect();
  await execute(connection, `set timezone = ${literal(options.timezone)}`);
  return {
    writer: createWriter({ instance, connection, timezone: options.timezone }),
    saveParquetFiles(sql, folder) {
      const naming = `filename_pattern '${randomUUID()}_{i}', overwrite_or_ignore`;
      const form = `format parquet, compression zstd, file_size_bytes '256MB', ${naming}`;
      return execute(connection, `copy (${sql}) to ${literal(folder)} (${form})`);
    },
    async withDatabase(path, mode, work) {
      await execute(
        connection,
        `attach ${literal(path)} as other (type duckdb, ${mode}); use other`,
      );
      await work();
      await execute(connection, "use memory; detach other");
    },
    close() {
      connection.closeSync();
      instance.closeSync();
    },
  };
}
