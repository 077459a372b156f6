// Compares a published table with what it would become.
import { type Aside, type AsideTable, resolverOf } from "../../build/aside.js";
import { type Comparison, compareTables } from "../../build/compare.js";
import { bindModel } from "../../build/model-sql.js";
import type { Writer } from "../../engine/engine.js";
import type { Table } from "../../project/project.js";
import { bracketed } from "../../sql/clauses.js";
import { tableName } from "../../sql/quote.js";
import { known } from "../../support/collections.js";
import type { Context } from "../../warehouse/context.js";
import type { TableState } from "../../warehouse/state.js";
import { changedColumns } from "./columns.js";

export interface TableDiff extends Comparison {
  table: string;
  kind: "new" | "changed" | "removed";
  /** Those whose values would change, if the table keeps its keys. NULL: it would have other rows. */
  columnsChanged: string[] | null;
}

const LABELS = ["before", "after"] as const;
const NO_TABLE: AsideTable = { relation: "(select 1 where false)", columns: [] };

/** `state` is absent for a table that has never been published. */
export async function diffTable(
  writer: Writer,
  context: Context,
  table: Table,
  state: TableState | undefined,
  aside: Aside,
): Promise<TableDiff> {
  const before = state ? asPublished(state) : NO_TABLE;
  const after = await asEdited(writer, context, table, aside);
  const comparison = await compareTables(writer, before, after, LABELS, table.key);
  const mayKeepKeys = state && comparison.left === comparison.came;
  const columnsChanged = mayKeepKeys
    ? await changedColumns(writer, before, after, table.key, comparison)
    : null;
  return { ...comparison, table: table.name, kind: state ? "changed" : "new", columnsChanged };
}

export async function diffRemoved(writer: Writer, state: TableState): Promise<TableDiff> {
  const comparison = await compareTables(writer, asPublished(state), NO_TABLE, LABELS);
  return { ...comparison, table: state.name, kind: "removed", columnsChanged: null };
}

function asPublished({ name, columns }: TableState): AsideTable {
  return { relation: tableName(name), columns };
}

async function asEdited(
  writer: Writer,
  context: Context,
  table: Table,
  aside: Aside,
): Promise<AsideTable> {
  if (table.kind !== "view") {
    return known(aside, table.name);
  }
  const resolve = resolverOf(context, aside);
  const { select, columns } = await bindModel(writer, context, table, resolve);
  return { relation: bracketed(select(resolve)), columns };
}
