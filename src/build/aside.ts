// Builds tables without publishing them. `verify`, `diff` and fixture tests differ only in what
// they start from and what they compare with.

import type { Writer } from "../engine/engine.js";
import { selectHistory } from "../ingest/refine/history.js";
import { refine } from "../ingest/refine/refine.js";
import {
  declaredColumns,
  historyColumns,
  keptRows,
  refinedTable,
  rejectedRows,
} from "../ingest/tables.js";
import { isModel, type SourceTable, type Table } from "../project/project.js";
import type { Column } from "../sql/types.js";
import { known } from "../support/collections.js";
import type { Batch } from "../warehouse/batches.js";
import type { Context } from "../warehouse/context.js";
import { BuildFailure, findingsOf } from "./findings.js";
import { closedIn, withFrozen } from "./frozen.js";
import { bindModel, inliningViews } from "./model-sql.js";
import type { States } from "./plan.js";
import { storedColumns } from "./steps.js";

export interface AsideTable {
  /** Fit for a `from` clause. */
  relation: string;
  columns: Column[];
}

/** Tables that are not in it are read as they are published. */
export type Aside = Map<string, AsideTable>;

export function resolverOf(context: Context, aside: Aside) {
  return inliningViews(context, (name) => aside.get(name)?.relation);
}

/**
 * Adds the stored ones among `tables`, which come in build order. Sources are read from `batches`.
 * What has expired or is frozen in the `published` tables is so here too.
 */
export async function buildAside(
  writer: Writer,
  context: Context,
  tables: readonly Table[],
  batches: readonly Batch[],
  aside: Aside = new Map(),
  published: States = new Map(),
): Promise<Aside> {
  for (const table of tables.filter(({ kind, name }) => kind !== "view" && !aside.has(name))) {
    try {
      if (isModel(table)) {
        const resolve = resolverOf(context, aside);
        const { columns, select } = await bindModel(writer, context, table, resolve);
        const closed = closedIn(context, table, published);
        const stored = storedColumns(published, table.name, "table");
        const sql = withFrozen(table, closed, select(resolve), columns, stored);
        aside.set(table.name, { columns, relation: (await writer.stage(sql)).table });
      } else {
        aside.set(table.name, await refineAside(writer, context, table, batches, aside, published));
      }
    } catch (error) {
      throw new BuildFailure(findingsOf(error, table.at(), `${table.name} cannot be built`));
    }
  }
  return aside;
}

async function refineAside(
  writer: Writer,
  context: Context,
  { kind, source }: SourceTable,
  batches: readonly Batch[],
  aside: Aside,
  published: States,
): Promise<AsideTable> {
  const name = refinedTable(source.name);
  if (!aside.has(name)) {
    const own = batches.filter((batch) => batch.source === source.name);
    const expired = published.get(`dwd.${source.name}`)?.removals?.expired;
    const { after, reading } = await refine(writer, context, source, own, true, expired);
    aside.set(name, { relation: (await writer.stage(after)).table, columns: [] });
    await writer.discard(reading.rows);
  }
  const refined = known(aside, name).relation;
  if (kind === "source") {
    return { relation: `(${keptRows(source, refined)})`, columns: declaredColumns(source) };
  }
  if (kind === "rejected") {
    return { relation: `(${rejectedRows(source, refined)})`, columns: declaredColumns(source) };
  }
  const history = await writer.stage(selectHistory(context, source, refined));
  return { relation: history.table, columns: historyColumns(source) };
}
