// The room that tables take in the warehouse's file.
import { unionAll } from "../../sql/clauses.js";
import { literal, tableName } from "../../sql/quote.js";
import type { Reader, Size } from "../engine.js";

/** In whole blocks. Rows that are still in the write-ahead log have none yet. */
export function sizesOf(query: Reader["query"], tables: readonly string[]): Promise<Size[]> {
  const blocksOf = (table: string) => `
    select ${literal(table)} as name, unnest(list_append(additional_block_ids, block_id)) as block
    from pragma_storage_info(${literal(tableName(table))})`;
  return query<Size>(`
    select name, cast(count(distinct block) * any_value(block_size) as bigint) as bytes
    from (${unionAll(tables.map(blocksOf))}), pragma_database_size()
    where block >= 0 and database_name = current_database()
    group by name`);
}
