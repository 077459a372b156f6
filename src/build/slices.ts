// Rebuilds some slices of a model, and guards against mappings that would make that wrong.

import type { Lookup, Reader, Staged, Writer } from "../engine/engine.js";
import { keptRows, refinedTable } from "../ingest/tables.js";
import type { Model } from "../project/project.js";
import { allOf, unionAll } from "../sql/clauses.js";
import { identifier, tableName } from "../sql/quote.js";
import { renderSql } from "../sql/render.js";
import { namesOf } from "../sql/types.js";
import { known, unique } from "../support/collections.js";
import type { Problem } from "../support/problem.js";
import { isAmong, realDifference, replaceRows, rowsAmong } from "../warehouse/changes.js";
import type { Context } from "../warehouse/context.js";
import { type Horizon, isLive } from "../warehouse/removals.js";
import { BuildFailure, keepColumns, sampleOf } from "./findings.js";
import { type Closed, shutOut } from "./frozen.js";
import {
  type BoundModel,
  inliningViews,
  lookupsOf,
  selectDistinct,
  selectSlicesOf,
  sliceColumns,
} from "./model-sql.js";
import type { States } from "./plan.js";

const SLICES_PROBED = 3;

const MAPPING_REMEDY =
  "A slice may depend only on the input rows that are mapped to it. Correct inputs, or remove slice to rebuild the model whole.";

async function stageNarrowed(
  writer: Writer,
  { project }: Context,
  input: string,
  lookups: readonly Lookup[],
): Promise<Staged> {
  const table = known(project.tables, input);
  const stored = table.kind === "source" ? refinedTable(table.source.name) : input;
  const { rows } = await writer.find(stored, lookups);
  return writer.stage(table.kind === "source" ? keptRows(table.source, `(${rows})`) : rows);
}

/** Runs the model on inputs narrowed to the wanted slices, and gives its rows in those slices. */
async function buildSlices(
  writer: Writer,
  context: Context,
  model: Model,
  bound: BoundModel,
  wanted: Staged,
): Promise<Staged> {
  const slice = sliceColumns(model, bound.columns);
  const names = namesOf(slice);
  const narrowed = new Map<string, string>();
  const neighbours: string[] = [];
  for (const [input, mappings] of Object.entries(model.inputs).filter(
    ([, own]) => own.length > 0,
  )) {
    const lookups = lookupsOf(context, model, slice, input, wanted.table);
    const { table } = await stageNarrowed(writer, context, input, lookups);
    narrowed.set(input, table);
    // A row that belongs to several slices also yields part of the others, which is thrown away.
    neighbours.push(
      ...(mappings.length > 1 ? selectSlicesOf(context, model, slice, input, table) : []),
    );
  }
  const output = await writer.stage(bound.select((name) => narrowed.get(name)));
  const allowed = `(${unionAll([`select * from ${wanted.table}`, ...neighbours])})`;
  const strays = await sampleOf(
    writer,
    `select * from ${output.table} as output where not ${isAmong(writer.dialect, names, allowed)}`,
  );
  if (strays.rows.length > 0) {
    const cause = `${model.name} gave rows outside the slices that it was asked for.`;
    throw new BuildFailure([
      { place: model.at("inputs"), cause, remedy: MAPPING_REMEDY, sample: strays },
    ]);
  }
  return neighbours.length === 0
    ? output
    : writer.stage(
        `select * from ${output.table} where ${isAmong(writer.dialect, names, wanted.table)}`,
      );
}

/** `changes` holds, for some mapped inputs, the relation of the rows that left or came. */
export async function rebuildSlices(
  writer: Writer,
  context: Context,
  model: Model,
  bound: BoundModel,
  changes: ReadonlyMap<string, string>,
  { states, closed }: { states: States; closed: Closed },
): Promise<{ slices: number; change: Staged; rebuilt: Staged; warnings: Problem[] }> {
  const slice = sliceColumns(model, bound.columns);
  const names = namesOf(slice);
  const touched = [...changes].flatMap(([input, rows]) => {
    const find = model.touches?.[input];
    return find
      ? renderSql(
          find(rows, namesOf(known(states, input).columns)),
          context,
          inliningViews(context),
        )
      : selectSlicesOf(context, model, slice, input, rows);
  });
  const all = await writer.stage(selectDistinct(names, `(${unionAll(touched)})`));
  const wanted = await stageLive(writer, all, closed.frozen);
  const output = await buildSlices(writer, context, model, bound, wanted);
  const rebuilt = await stageLive(writer, output, closed.expired);
  const change = await replaceRows(writer, model.name, {
    columns: namesOf(bound.columns),
    ...(await rowsAmong(writer, model.name, names, wanted.table)),
    after: rebuilt,
    identity: unique([...names, ...model.key]),
  });
  const warnings = [
    ...shutOut(model, closed, all.rows - wanted.rows, "slice"),
    ...shutOut(model, closed, output.rows - rebuilt.rows, "row"),
  ];
  return { slices: wanted.rows, change, rebuilt, warnings };
}

async function stageLive(writer: Writer, rows: Staged, horizons: readonly Horizon[]) {
  return horizons.length === 0
    ? rows
    : writer.stage(`select * from ${rows.table} where ${allOf(horizons.map(isLive))}`);
}

/** After a whole build, builds a few slices alone and compares. Gives the number of slices. */
export async function probeSlices(
  writer: Writer,
  context: Context,
  model: Model,
  bound: BoundModel,
  closed: Closed,
): Promise<number> {
  const names = namesOf(sliceColumns(model, bound.columns));
  const slices = await writer.stage(selectDistinct(names, tableName(model.name)));
  const all = await stageLive(writer, slices, closed.frozen);
  if (all.rows < 2 || Object.keys(model.inputs).length === 0) {
    return all.rows;
  }
  // The last slice shows a dependence on earlier ones, and no probe may be the whole table.
  const quoted = names.map(identifier);
  const scattered = Math.min(SLICES_PROBED, Math.floor(all.rows / 2)) - 1;
  const wanted = await writer.stage(`
    (select * from ${all.table} order by ${quoted.map((name) => `${name} desc nulls last`).join(", ")} limit 1)
    union
    (select * from ${all.table} order by ${writer.dialect.hash(quoted)} limit ${scattered})`);
  const output = await buildSlices(writer, context, model, bound, wanted);
  const alone = await stageLive(writer, output, closed.expired);
  const { before } = await rowsAmong(writer, model.name, names, wanted.table);
  await refuseDifference(writer, model, realDifference(bound.columns, before, alone.table));
  return all.rows;
}

async function refuseDifference(reader: Reader, model: Model, sql: string): Promise<void> {
  const differing = await sampleOf(
    reader,
    `select case when _net > 0 then 'alone' else 'whole' end as _built, * from (${sql}) as differing`,
  );
  if (differing.rows.length > 0) {
    const sample = keepColumns(differing, (name) => name !== "_net");
    const cause = `A slice of ${model.name} comes out differently when it is built alone.`;
    throw new BuildFailure([{ place: model.at("inputs"), cause, remedy: MAPPING_REMEDY, sample }]);
  }
}
