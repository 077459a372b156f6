import type { Reader } from "../engine.js";

export interface Relation {
  kind: "table" | "view";
  /** Roughly: removed rows count until their space is reused. */
  rows: number;
}

/** By full name. */
export async function listRelations(query: Reader["query"]): Promise<Map<string, Relation>> {
  const all = await query<Relation & { name: string }>(`
    select schema_name || '.' || table_name as name, 'table' as kind, estimated_size as rows
    from duckdb_tables()
    where database_name = current_database()
    union all
    select schema_name || '.' || view_name, 'view', 0
    from duckdb_views()
    where database_name = current_database() and not internal`);
  return new Map(all.map(({ name, ...relation }) => [name, relation]));
}
