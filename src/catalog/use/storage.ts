// How many rows and bytes each of a project's tables has.
import type { Reader } from "../../engine/engine.js";
import { odsTable, refinedTable } from "../../ingest/tables.js";
import type { Project, Table } from "../../project/project.js";
import { unionAll } from "../../sql/clauses.js";
import { literal, tableName } from "../../sql/quote.js";
import { sum } from "../../support/collections.js";
import type { TableState } from "../../warehouse/state.js";

/** A cluster limits the stages of one statement. */
const TABLES_PER_STATEMENT = 25;

export interface Stored {
  rows: number;
  bytes: number;
  /** Of those, the bytes of a source's rows as they were received. */
  received: number;
}

function placesOf(table: Table): string[] {
  return table.kind === "source"
    ? [odsTable(table.source.name), refinedTable(table.source.name)]
    : [table.name];
}

/** Leaves out views, and tables that are not built as they are now defined. */
export async function storageOf(
  reader: Reader,
  project: Project,
  states: ReadonlyMap<string, TableState>,
): Promise<Map<string, Stored>> {
  const tables = [...project.tables.values()].filter(
    ({ name, kind }) => kind !== "view" && states.get(name)?.kind === kind,
  );
  const storage = new Map<string, Stored>();
  for (let at = 0; at < tables.length; at += TABLES_PER_STATEMENT) {
    const some = tables.slice(at, at + TABLES_PER_STATEMENT);
    const counts = await reader.query<{ name: string; total: number }>(
      unionAll(some.map(selectCount)),
    );
    const sizes = await reader.sizes(some.flatMap(placesOf));
    const bytesOf = (place: string) => sizes.find(({ name }) => name === place)?.bytes ?? 0;
    for (const table of some) {
      storage.set(table.name, {
        rows: counts.find(({ name }) => name === table.name)?.total ?? 0,
        bytes: sum(placesOf(table).map(bytesOf)),
        received: table.kind === "source" ? bytesOf(odsTable(table.source.name)) : 0,
      });
    }
  }
  return storage;
}

function selectCount({ name }: Table): string {
  return `select ${literal(name)} as name, count(*) as total from ${tableName(name)}`;
}
