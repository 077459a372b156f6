import { literal } from "../sql/quote.js";

/** A Parquet file's typed rows, fit for a `from` clause of `Writer.local`. */
export function parquetRows(path: string): string {
  // A path is taken for a pattern, and a folder such as day=1 for a column.
  const exact = path.replace(/[*?[]/g, "[$&]");
  return `read_parquet(${literal(exact)}, hive_partitioning = false)`;
}
