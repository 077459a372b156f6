// Brings one table up to date, inside a run's transaction.

import type { Staged, Writer } from "../engine/engine.js";
import type { Tally } from "../ingest/ledger.js";
import { storeSource } from "../ingest/refine/store.js";
import { declaredColumns, historyColumns, refinedTable, rejectedRows } from "../ingest/tables.js";
import type { Model, Source, SourceTable, Table } from "../project/project.js";
import { tableName } from "../sql/quote.js";
import { renderSql } from "../sql/render.js";
import type { Column } from "../sql/types.js";
import type { Problem } from "../support/problem.js";
import type { Batch } from "../warehouse/batches.js";
import { type Change, haveSameColumns, replaceTable } from "../warehouse/changes.js";
import type { Context } from "../warehouse/context.js";
import { changesSince } from "./backlog.js";
import {
  type Closed,
  closedIn,
  columnsLost,
  gapInFrozen,
  hasFrozenRows,
  rescue,
  withFrozen,
} from "./frozen.js";
import { type BoundModel, bindModel } from "./model-sql.js";
import type { Need, States } from "./plan.js";
import { probeSlices, rebuildSlices } from "./slices.js";

/** What a step can see of its run. */
export interface Surroundings {
  writer: Writer;
  context: Context;
  batches: readonly Batch[];
  /** As they were published. */
  published: States;
  /** Of the tables that this run has changed so far. */
  changes: ReadonlyMap<string, Change>;
}

export interface StepResult {
  /** A view has no change of its own. */
  written: { name: string; columns: Column[]; change: Change | undefined }[];
  isWhole: boolean;
  slices: number;
  /** All rows of those slices, if not the whole model was built. */
  rebuilt?: Staged;
  tally?: Tally;
  /** The day before which this step has left the table incomplete. */
  startsOn?: string | undefined;
  warnings: Problem[];
}

export async function buildSource(
  around: Surroundings,
  { name, source }: SourceTable,
  need: Need,
): Promise<StepResult> {
  const { writer, context, published } = around;
  const historyName = `${name}_history`;
  const batches = around.batches.filter((batch) => batch.source === source.name);
  const stored = {
    current: storedColumns(published, name, "source"),
    history: storedColumns(published, historyName, "history"),
  };
  const isWhole = need.kind === "whole";
  const state = published.get(name);
  // Erasures outlast a source that is taken out of the project and put back.
  const mayHaveErasures =
    !stored.current ||
    state?.removals?.hasErasures ||
    batches.some(({ removed }) => removed?.erased);
  const { current, history, tally, warnings } = await storeSource(
    writer,
    context,
    source,
    batches,
    stored,
    { isWhole, expired: state?.removals?.expired, mayHaveErasures },
  );
  const written = [
    { name, columns: declaredColumns(source), change: current },
    ...(history ? [{ name: historyName, columns: historyColumns(source), change: history }] : []),
  ];
  const rejected = source.rejected ? [await storeRejected(around, source, `${name}_rejected`)] : [];
  return { written: [...written, ...rejected], isWhole, slices: 0, tally, warnings };
}

/** They are few, so they are compared whole. */
async function storeRejected({ writer, published }: Surroundings, source: Source, name: string) {
  const columns = declaredColumns(source);
  const sql = rejectedRows(source, tableName(refinedTable(source.name)));
  const stored = storedColumns(published, name, "rejected");
  return { name, columns, change: await replaceTable(writer, name, sql, columns, stored) };
}

export async function buildModel(
  around: Surroundings,
  model: Model,
  need: Need,
): Promise<StepResult> {
  const { writer, context, published } = around;
  const { name } = model;
  const bound = await bindModel(writer, context, model);
  const { columns } = bound;
  const done = (change: Change | undefined, isWhole: boolean, slices: number): StepResult => ({
    written: [{ name, columns, change }],
    isWhole,
    slices,
    warnings: [],
  });
  if (model.kind === "view") {
    await writer.createView(name, renderSql(model.sql, context));
    return done(undefined, true, 0);
  }
  const before = published.get(name);
  const closed = closedIn(context, model, published);
  const changes = need.kind === "part" ? changesOfInputs(around, model, need.inputs) : undefined;
  if (changes && before && haveSameColumns(before.columns, columns)) {
    const { change, slices, ...rest } = await rebuildSlices(
      writer,
      context,
      model,
      bound,
      changes,
      { states: published, closed },
    );
    return { ...done(change, false, slices), ...rest };
  }
  return buildWhole(around, model, bound, closed);
}

async function buildWhole(
  { writer, context, published }: Surroundings,
  model: Model,
  bound: BoundModel,
  closed: Closed,
): Promise<StepResult> {
  const { name } = model;
  const { columns } = bound;
  const stored = storedColumns(published, name, "table");
  const before = stored && published.get(name);
  const sql = withFrozen(model, closed, bound.select(), columns, stored);
  const gap = gapInFrozen(model, closed, columns, before);
  const warnings = gap ? [gap.warning] : [];
  const staysFrozen = closed.frozen.length > 0 && hasFrozenRows(name, published);
  const lost = stored && staysFrozen ? columnsLost(stored, columns) : [];
  if (before && lost.length > 0) {
    warnings.push(await rescue(writer, context, before, lost));
  }
  const change = await replaceTable(writer, name, sql, columns, stored);
  const slices =
    model.slice.length > 0 ? await probeSlices(writer, context, model, bound, closed) : 0;
  const written = [{ name, columns, change }];
  return { written, isWhole: true, slices, startsOn: gap?.startsOn, warnings };
}

/** Undefined if any of them has changed in a way that is not known row by row. */
function changesOfInputs(
  { published, changes }: Surroundings,
  model: Model,
  inputs: readonly string[],
) {
  const relations = new Map<string, string>();
  for (const input of inputs) {
    const before = published.get(input);
    const consumed = published.get(model.name)?.inputs[input];
    const rows =
      before && consumed !== undefined && changesSince(consumed, before, changes.get(input));
    if (!rows) {
      return undefined;
    }
    relations.set(input, rows);
  }
  return relations;
}

/** What a name held as another kind of table is no basis for a comparison. */
export function storedColumns(
  published: States,
  name: string,
  kind: Table["kind"],
): Column[] | undefined {
  const state = published.get(name);
  return state?.kind === kind ? state.columns : undefined;
}
