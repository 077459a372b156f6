// The archives of tables and of exports, and the wanted rows in them.
import { resolve } from "node:path";
import { countRows } from "../../build/compare.js";
import type { States } from "../../build/plan.js";
import type { Writer } from "../../engine/engine.js";
import { parquetRows } from "../../engine/parquet.js";
import { archivedFiles, settleDrafts } from "../../export/archive.js";
import { retainOf } from "../../project/retention.js";
import type { Retain } from "../../project/schemas/retain.js";
import type { Column } from "../../sql/types.js";
import { unique } from "../../support/collections.js";
import type { Context } from "../../warehouse/context.js";
import type { TableState } from "../../warehouse/state.js";
import { matching, type Wanted } from "./wanted.js";

/** Every folder that has, or is to get, rows of the table. */
function archivesOf({ project }: Context, state: TableState, retain: Retain | undefined) {
  const folders = [...(state.removals?.expired?.archives ?? []), retain?.archive];
  return unique(folders.flatMap((folder) => (folder ? [resolve(project.folder, folder)] : [])));
}

export async function settleArchives(
  context: Context,
  state: TableState,
  retain: Retain | undefined,
) {
  for (const folder of archivesOf(context, state, retain)) {
    await settleDrafts(folder, state.removals?.expired?.times ?? 0);
  }
}

export interface Archive {
  folder: string;
  /** The table whose rows it holds, unless it is of metrics. */
  table: string | undefined;
  /** Its own names for some of that table's columns. */
  renamed: Readonly<Record<string, string | null>>;
}

export function archivesIn(context: Context, states: States): Archive[] {
  const { project } = context;
  const ofTables = [...states.values()]
    .filter(({ kind }) => kind === "source" || kind === "table")
    .flatMap((state) => {
      const folders = archivesOf(context, state, retainOf(project.tables.get(state.name)));
      return folders.map((folder) => ({ folder, table: state.name, renamed: {} }));
    });
  const ofExports = [...project.exports.values()].flatMap(({ retain, model, columns }) =>
    retain?.archive
      ? [{ folder: resolve(project.folder, retain.archive), table: model, renamed: columns }]
      : [],
  );
  return [...ofTables, ...ofExports];
}

export interface ArchivedRows {
  path: string;
  columns: Column[];
  /** For the engine that reads files. Undefined if the file lacks a column to tell them by. */
  condition: string | undefined;
  rows: number;
}

/** One for each of the archive's files. */
export async function findArchived(
  writer: Writer,
  { folder, renamed }: Archive,
  wanted: readonly Wanted[],
): Promise<ArchivedRows[]> {
  const asNamed = wanted.map((one) => ({ ...one, column: renamed[one.column] ?? one.column }));
  const found: ArchivedRows[] = [];
  for (const path of await archivedFiles(folder)) {
    const local = await writer.local();
    const all = `select * from ${parquetRows(path)}`;
    const columns = await local.describe(all);
    const condition = matching(local.dialect, columns, asNamed);
    const rows = condition ? await countRows(local, `(${all} where ${condition})`) : 0;
    found.push({ path, columns, condition, rows });
  }
  return found;
}
