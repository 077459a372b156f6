// Keeps the tables that a write has touched quick to read, before they are published.

import { identifier, literal } from "../../sql/quote.js";
import type { Column } from "../../sql/types.js";
import { bestFilledTime } from "../times-in-tables.js";
import { type Cluster, placeOf, STORE } from "./places.js";
import type { State, StoredTable } from "./state.js";
import type { TrinoWriter } from "./writer.js";

const ROWS_WORTH_PARTITIONS = 100_000;
/** A table's partitions are chosen anew once it has grown by this factor. */
const GROWTH = 10;
const FEWEST_ROWS_PER_PARTITION = 2000;
const MOST_PARTITIONS = 2000;
const GRAINS = ["day", "month", "year"];

export const WRITES_BETWEEN_MERGES = 20;
const SMALL_FILE = "16MB";

/** Gives the tables whose small files were merged. */
export async function improveLayout(
  cluster: Cluster,
  writer: TrinoWriter,
  relations: State["relations"],
): Promise<string[]> {
  const merged: string[] = [];
  for (const [name, table] of [...relations]) {
    if (table.kind !== "table" || table.snapshot !== undefined) {
      continue;
    }
    if (table.rows >= Math.max(ROWS_WORTH_PARTITIONS, (table.laidOutAt ?? 0) * GROWTH)) {
      await partition(writer, relations, name, table);
    } else if (table.writes >= WRITES_BETWEEN_MERGES) {
      const place = placeOf(cluster, STORE, table.stored);
      await cluster.client.run(
        `alter table ${place} execute optimize(file_size_threshold => '${SMALL_FILE}')`,
        { [`${cluster.config.catalog}.sorted_writing_enabled`]: true },
      );
      table.writes = 0;
      merged.push(name);
    }
  }
  return merged;
}

/**
 * A table goes by its best-filled time column, and within a file by its first text, which is usually
 * the key. One without a time stays in arrival order.
 */
async function partition(
  writer: TrinoWriter,
  relations: State["relations"],
  name: string,
  table: StoredTable,
): Promise<void> {
  const columns = (await writer.describe(`select * from ${name}`)).filter(isPlainlyNamed);
  const times = columns.filter(({ kind }) => kind === "date" || kind === "timestamp");
  const time = await bestFilledTime(writer, name, times);
  const partitioning = time && (await partitioningBy(writer, name, table.rows, time));
  if (partitioning) {
    const key = columns.find(({ kind }) => kind === "text") ?? time;
    const properties = [
      `partitioning = array[${literal(partitioning)}]`,
      `sorted_by = array[${literal(key.name)}]`,
    ];
    await writer.create(name, `select * from ${name}`, `with (${properties.join(", ")})`);
  }
  (relations.get(name) as StoredTable).laidOutAt = table.rows;
}

/** Trino takes no other names in a partitioning. Those that start with _ are Tallyhouse's own. */
function isPlainlyNamed({ name }: Column): boolean {
  return /^[a-z][a-z0-9_]*$/.test(name);
}

async function partitioningBy(writer: TrinoWriter, name: string, rows: number, time: Column) {
  const counts = GRAINS.map(
    (grain) => `approx_distinct(date_trunc('${grain}', ${identifier(time.name)})) as "${grain}"`,
  );
  const [row = {}] = await writer.query<Record<string, number>>(
    `select ${counts.join(", ")} from ${name}`,
  );
  const most = Math.min(rows / FEWEST_ROWS_PER_PARTITION, MOST_PARTITIONS);
  const grain = GRAINS.find((one) => (row[one] ?? 0) <= most);
  return grain && `${grain}(${time.name})`;
}
