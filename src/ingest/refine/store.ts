// Writes a source's refined rows, and gives the changes of its tables in `dwd`.

import type { Staged, Writer } from "../../engine/engine.js";
import type { Source } from "../../project/project.js";
import { identifiers, tableName } from "../../sql/quote.js";
import { renderSql } from "../../sql/render.js";
import { type Column, namesOf } from "../../sql/types.js";
import { fingerprint } from "../../support/fingerprint.js";
import type { Problem } from "../../support/problem.js";
import { BATCHES, type Batch } from "../../warehouse/batches.js";
import {
  type Change,
  difference,
  haveSameColumns,
  isAmong,
  replaceRows,
  replaceTable,
  rowsAmong,
} from "../../warehouse/changes.js";
import type { Context } from "../../warehouse/context.js";
import { putRecords } from "../../warehouse/records.js";
import type { Horizon } from "../../warehouse/removals.js";
import { auditRefinement, type Tally } from "../ledger.js";
import { screen } from "../removal/erased.js";
import { lateArrivals } from "../removal/too-late.js";
import {
  declaredColumns,
  historyColumns,
  keptRows,
  ROW_ID,
  refinedColumns,
  refinedTable,
} from "../tables.js";
import { doubtsAboutClocks, redatesHistory } from "./clocks.js";
import { mapFor } from "./code-maps.js";
import { selectHistory } from "./history.js";
import { type Published, type Refinement, refine } from "./refine.js";
import { storeRejects, unmappedCodes } from "./rejects.js";

const FEW_OF_ALL = 0.1;

export interface StoredSource {
  current: Change;
  history: Change | undefined;
  tally: Tally;
  warnings: Problem[];
}

/** The columns that the source's tables have in the warehouse so far. */
export interface StoredColumns {
  current: Column[] | undefined;
  history: Column[] | undefined;
}

export interface StoreOptions {
  isWhole: boolean;
  /** Rows for earlier days are rejected. */
  expired: Horizon | undefined;
  mayHaveErasures: boolean;
}

/** Changes with anything that could give a received row other values or another fate. */
export function sourceFingerprint(context: Context, source: Source): string {
  const { project } = context;
  const rendered = (sql: string | undefined) => sql && renderSql(sql, context);
  const feeds = source.feeds.map((feed) => ({
    ...feed,
    select: Object.entries(feed.select).map(([name, sql]) => [name, rendered(sql)]),
    where: rendered(feed.where),
    maps: source.columns.map((column) => [...(mapFor(project, feed, column)?.codes ?? [])]),
  }));
  return fingerprint({
    ...source,
    description: undefined,
    checks: undefined,
    fresh_by: undefined,
    retain: undefined,
    columns: source.columns.map((column) => ({ ...column, description: undefined })),
    rules: Object.entries(source.rules).map(([name, sql]) => [name, rendered(sql)]),
    deleted: rendered(source.deleted),
    feeds,
    timezone: project.timezone,
  });
}

export async function storeSource(
  writer: Writer,
  context: Context,
  source: Source,
  received: readonly Batch[],
  stored: StoredColumns,
  { isWhole, expired, mayHaveErasures }: StoreOptions,
): Promise<StoredSource> {
  const readsAll = isWhole || redatesHistory(source, received);
  const refineAll = (all: readonly Batch[]) =>
    refine(writer, context, source, all, readsAll, expired);
  const first = await refineAll(received);
  const screened = mayHaveErasures
    ? await screen(writer, context, source, received, first)
    : undefined;
  const batches = screened?.batches ?? received;
  const refinement = screened ? await refineAll(batches) : first;
  const changes = refinement.before
    ? await storeRows(writer, context, source, refinement.before, refinement.after)
    : await storeWhole(writer, context, source, refinement, stored);
  await storeRejects(writer, source, refinement);
  const moved = refinement.batches.filter(
    (batch, at) => JSON.stringify(batch) !== JSON.stringify(batches[at]),
  );
  await putRecords(writer, BATCHES, moved);
  return {
    current: changes.current,
    history: changes.history,
    tally: await auditRefinement(writer, source, refinement, changes.written),
    warnings: [
      ...(screened && !readsAll ? [screened.warning] : []),
      ...(expired
        ? await lateArrivals(writer, source, expired, refinement.reading.rows.table)
        : []),
      ...(await unmappedCodes(writer, source, refinement)),
      ...(await doubtsAboutClocks(writer, source, batches, refinement.batches, changes.written)),
    ],
  };
}

async function storeWhole(
  writer: Writer,
  context: Context,
  source: Source,
  { after }: Refinement,
  stored: StoredColumns,
) {
  const table = refinedTable(source.name);
  const written = tableName(table);
  const columns = declaredColumns(source);
  const kept = keptRows(source, written);
  const isComparable = stored.current && haveSameColumns(stored.current, columns);
  const before = isComparable ? await writer.stage(kept) : undefined;
  await writer.create(table, after);
  await writer.createView(`dwd.${source.name}`, kept);
  const current: Change = before
    ? await writer.stage(difference(namesOf(columns), before.table, `(${kept})`))
    : "whole";
  const history = source.history
    ? await replaceTable(
        writer,
        `dwd.${source.name}_history`,
        selectHistory(context, source, written),
        historyColumns(source),
        stored.history,
      )
    : undefined;
  return { current, history, written };
}

async function storeRows(
  writer: Writer,
  context: Context,
  source: Source,
  published: Published,
  sql: string,
) {
  const before = published.table;
  const after = await writer.stage(sql);
  await replaceRefined(writer, source, published, after);
  const current = await writer.stage(
    difference(
      namesOf(source.columns),
      `(${keptRows(source, before)})`,
      `(${keptRows(source, after.table)})`,
    ),
  );
  if (!source.history) {
    return { current, history: undefined, written: after.table };
  }
  const table = `dwd.${source.name}_history`;
  const keysOf = (rows: string) =>
    `select ${identifiers(source.key)} from ${rows} where _fate not in ('rejected', 'filtered')`;
  const keys = `(${keysOf(before)} union all ${keysOf(after.table)})`;
  const history = await replaceRows(writer, table, {
    columns: namesOf(historyColumns(source)),
    ...(await rowsAmong(writer, table, source.key, keys)),
    after: await writer.stage(selectHistory(context, source, after.table)),
    identity: source.key,
  });
  return { current, history, written: after.table };
}

/** Where nearly all rows are new, finding the few that stay the same costs more than writing them. */
async function replaceRefined(writer: Writer, source: Source, before: Published, after: Staged) {
  const table = refinedTable(source.name);
  const columns = namesOf(refinedColumns(source));
  const { within } = before;
  if (before.rows > FEW_OF_ALL * after.rows) {
    await replaceRows(writer, table, {
      columns,
      before: before.table,
      after,
      identity: ROW_ID,
      within,
    });
    return;
  }
  if (before.rows > 0) {
    await writer.remove(table, `${within} and ${isAmong(writer.dialect, ROW_ID, before.table)}`);
  }
  if (after.rows > 0) {
    await writer.append(table, columns, `select ${identifiers(columns)} from ${after.table}`);
  }
}
