// The first commit of an erasure: it settles which rows go. The build that follows takes them out.

import { backlogTable } from "../../build/backlog.js";
import { closedIn } from "../../build/frozen.js";
import type { States } from "../../build/plan.js";
import type { Staged, Writer } from "../../engine/engine.js";
import { parquetRows } from "../../engine/parquet.js";
import { feedOf } from "../../ingest/feeds/feed-of.js";
import { readBatches } from "../../ingest/refine/reading.js";
import { findHeader, headerFor } from "../../ingest/refine/shapes.js";
import { type Eraser, eraseRows, findErased, remember } from "../../ingest/removal/erased.js";
import { declaredColumns, odsTable } from "../../ingest/tables.js";
import type { Model, Source } from "../../project/project.js";
import { allOf, anyOf, isIn, selectRows } from "../../sql/clauses.js";
import { identifier, identifiers, literal, tableName } from "../../sql/quote.js";
import { known } from "../../support/collections.js";
import { BATCHES, type Batch, idsOf } from "../../warehouse/batches.js";
import type { Context } from "../../warehouse/context.js";
import { putRecords, readRecords } from "../../warehouse/records.js";
import { isPast } from "../../warehouse/removals.js";
import { lastRun, nextRunId, TABLES } from "../../warehouse/state.js";
import type { ArchivedRows } from "./archives.js";
import { matching, type Wanted } from "./wanted.js";

export interface Marked {
  rows: number;
  /** What brought them, as batches name it. */
  files: string[];
}

export async function markInSource(
  writer: Writer,
  context: Context,
  eraser: Eraser,
  wanted: readonly Wanted[],
  { states, archived }: { states: States; archived: readonly ArchivedRows[] },
): Promise<Marked> {
  const { source } = eraser;
  const batches = await readRecords(writer, BATCHES, `source = ${literal(source.name)}`);
  const fed = batches.filter((batch) => feedOf(source, batch));
  const reading = await readBatches(writer, context, source, fed);
  const isWanted = matching(writer.dialect, declaredColumns(source), wanted);
  const columns = wanted.map(({ column }) => column);
  await remember(writer, eraser, { columns, isKey: false }, combinationsOf(source, wanted));
  if (source.key.length > 0) {
    const key = { columns: source.key, isKey: true };
    await remember(writer, eraser, key, `(select * from ${reading.rows.table} where ${isWanted})`);
    for (const keys of archived.flatMap((file) => selectKeys(source, file) ?? [])) {
      await remember(writer, eraser, key, (await writer.adopt(keys)).table);
    }
  }

  const unread = batches.filter((batch) => !fed.includes(batch) || reading.holds.has(batch.id));
  const read = await findErased(writer, eraser, reading);
  const rows = await writer.stage(`
    select * from ${read.table}
    union
    select _batch, _part, _line from ${tableName(odsTable(source.name))}
    where ${anyOf(unread.flatMap((batch) => byHeaders(source, batch, wanted)))}`);
  const touched = await writer.query<{ id: number }>(
    `select distinct _batch as id from ${rows.table}`,
  );
  await eraseUnpublished(writer, context, source, blankingSkipped(batches, wanted), rows);

  const state = states.get(`dwd.${source.name}`);
  if (state) {
    // Without its fingerprint, the source reads all its batches again.
    const fingerprint = rows.rows > 0 ? "" : state.fingerprint;
    const removals = { ...state.removals, hasErasures: true } as const;
    await putRecords(writer, TABLES, [{ ...state, fingerprint, removals }]);
  }
  const files = batches.filter(({ id }) => idsOf(touched).includes(id)).map(({ file }) => file);
  return { rows: rows.rows, files };
}

function combinationsOf(source: Source, wanted: readonly Wanted[]): string {
  const lists = wanted.map(({ column, texts }, at) => {
    const typed = declaredColumns(source).filter(({ name }) => name === column);
    return `(${selectRows(
      typed,
      texts.map((text) => [text]),
    )}) as wanted_${at}`;
  });
  return `(select * from ${lists.join(" cross join ")})`;
}

function selectKeys({ key }: Source, { path, columns, condition, rows }: ArchivedRows) {
  const hasKey = key.every((name) => columns.some((column) => column.name === name));
  return rows > 0 && hasKey
    ? `select ${identifiers(key)} from ${parquetRows(path)} where ${condition}`
    : undefined;
}

/** A batch that cannot be read has only its text to go by. */
function byHeaders(source: Source, batch: Batch, wanted: readonly Wanted[]): string[] {
  const feed = feedOf(source, batch);
  return batch.parts.map((part) => {
    const conditions = wanted.map(({ column, texts }) => {
      const header = feed ? headerFor(feed, part, column) : findHeader(part, column);
      return header ? isIn(`trim(${identifier(header.column)})`, texts) : "false";
    });
    return `(${allOf([`_part = ${part.id}`, ...conditions])})`;
  });
}

/** A file's title or footnote is kept with its batch. */
function blankingSkipped(batches: readonly Batch[], wanted: readonly Wanted[]): Batch[] {
  const texts = wanted.flatMap((one) => one.texts);
  const isTelling = ({ text }: { text: string }) => texts.some((value) => text.includes(value));
  return batches.map((batch) => ({
    ...batch,
    parts: batch.parts.map((part) => ({
      ...part,
      skipped: part.skipped.map((line) => (isTelling(line) ? { ...line, text: "" } : line)),
    })),
  }));
}

/** Published rows leave in the commit that changes the tables, so that the ledger always adds up. */
async function eraseUnpublished(
  writer: Writer,
  context: Context,
  source: Source,
  batches: readonly Batch[],
  among: Staged,
): Promise<void> {
  await putRecords(
    writer,
    BATCHES,
    batches.filter(({ parts }) => parts.some(({ skipped }) => skipped.length > 0)),
  );
  const unpublished = idsOf(
    batches.filter(({ standing }) => standing === "held" || standing === "withdrawn"),
  );
  const rows = await writer.stage(
    `select * from ${among.table} where ${isIn("_batch", unpublished)}`,
  );
  if (rows.rows > 0) {
    await eraseRows(writer, context, { source, batches, rows });
  }
}

/** No build reaches a model's frozen rows, so they are removed here, and its readers built anew. */
export async function markInModel(
  writer: Writer,
  context: Context,
  model: Model,
  wanted: readonly Wanted[],
  states: States,
): Promise<Marked> {
  const state = known(states, model.name);
  const isFrozen = anyOf(closedIn(context, model, states).frozen.map(isPast));
  const isWanted = matching(writer.dialect, state.columns, wanted);
  const rows = await writer.remove(model.name, `${isFrozen} and ${isWanted}`);
  if (rows > 0) {
    const version = nextRunId(await lastRun(writer));
    await writer.drop(backlogTable(model.name));
    await putRecords(writer, TABLES, [{ ...state, version, backlogSince: null }]);
  }
  return { rows, files: [] };
}
