// Reads batches from `ods` by the source's present definition.

import { EngineError, type Reader, type Staged, type Writer } from "../../engine/engine.js";
import type { Spelling } from "../../engine/values.js";
import { type Feed, isTableFeed, type Source, type SourceColumn } from "../../project/project.js";
import { selectRows, unionAll } from "../../sql/clauses.js";
import { columnOf } from "../../sql/types.js";
import { groupBy } from "../../support/collections.js";
import { fingerprint } from "../../support/fingerprint.js";
import { failure } from "../../support/problem.js";
import { listed, nearest } from "../../support/words.js";
import {
  type Batch,
  type Hold,
  isStreamed,
  type SettledSpellings,
} from "../../warehouse/batches.js";
import type { Context } from "../../warehouse/context.js";
import type { Horizon } from "../../warehouse/removals.js";
import { feedOf } from "../feeds/feed-of.js";
import { rejectingLate } from "../removal/too-late.js";
import { type Settled, type Survey, settleSpellings } from "../spellings.js";
import { arrivalColumns, declaredColumns } from "../tables.js";
import { mapFor } from "./code-maps.js";
import { type FedPart, headerFor, rawName, type Shape, selectOf } from "./shapes.js";
import { selectTexts } from "./texts.js";
import { selectTyped } from "./typing.js";

export interface Reading {
  /** As `selectTyped` gives them, for each batch without a hold. */
  rows: Staged;
  parts: FedPart[];
  /** Batches that cannot be read as they are. */
  holds: Map<number, Hold>;
}

export function requireFeed(source: Source, batch: Batch): Feed {
  const feed = feedOf(source, batch);
  if (!feed) {
    throw failure({
      place: source.at("from"),
      cause: `Batch ${batch.id} (${batch.file}) came by the feed "${batch.feed}", which is gone.`,
      remedy: `Give the feed that is to read it "name: ${batch.feed}", or run "tallyhouse undo ${batch.id}".`,
    });
  }
  return feed;
}

/** With `isUpdate`, a published batch that has grown is read only from where it had come to. */
export function filledParts(
  source: Source,
  batches: readonly Batch[],
  isUpdate = false,
): FedPart[] {
  return batches.flatMap((batch) => {
    const feed = requireFeed(source, batch);
    const after = isUpdate && batch.standing === "admitted" ? (batch.refined ?? 0) : 0;
    const filled = batch.parts.filter((part) => part.rows > after);
    return filled.map((part) => ({ ...part, batch, feed, after }));
  });
}

export function shapesOf(parts: readonly FedPart[]): Shape[] {
  return groupBy(parts, (part) => [
    part.feed.id,
    part.headers,
    !part.events,
    isStreamed(part.batch),
  ]);
}

export interface ReadingOptions {
  /** As for `filledParts`. */
  isUpdate?: boolean;
  /** Rows for earlier days are rejected. */
  expired?: Horizon | undefined;
}

export async function readBatches(
  writer: Writer,
  context: Context,
  source: Source,
  batches: readonly Batch[],
  { isUpdate = false, expired }: ReadingOptions = {},
): Promise<Reading> {
  const holds = new Map<number, Hold>();
  const isReadable = (part: FedPart) => !holds.has(part.batch.id);
  const filled = filledParts(source, batches, isUpdate);

  const spellings = new Map<number, Record<string, Spelling>>();
  for (const shape of shapesOf(filled)) {
    // Events are not held for what they lack: each is rejected by itself, and a stream goes on.
    const hold = shape[0].events
      ? undefined
      : ((await unboundSql(writer, context, source, shape)) ?? missingColumn(source, shape[0]));
    if (hold) {
      for (const { batch, origin } of shape) {
        holds.set(batch.id, { ...hold, place: { file: origin } });
      }
    }
    const settled = shape.some(isReadable) ? await survey(writer, context, source, shape) : [];
    for (const [id, outcome] of settled) {
      const batch = shape.find((part) => part.id === id)?.batch.id ?? 0;
      if ("spellings" in outcome) {
        spellings.set(id, outcome.spellings);
      } else if (!holds.has(batch)) {
        holds.set(batch, { ...outcome.problem, canAccept: false });
      }
    }
  }

  const parts = filled.filter(isReadable);
  const selects = shapesOf(parts)
    .flatMap((shape) => groupBy(shape, (part) => spellings.get(part.id)))
    .map((alike) => selectTyped(context, source, alike, spellings.get(alike[0].id) ?? {}));
  const typed = selects.length > 0 ? unionAll(selects) : selectNothing(source);
  const rows = await writer.stage(expired ? rejectingLate(context, source, expired, typed) : typed);
  return { rows, parts, holds };
}

/** By part, for those that can be read. A stream's rows are no clues to each other. */
export async function settledSpellings(
  reader: Reader,
  context: Context,
  source: Source,
  batches: readonly Batch[],
): Promise<Map<number, SettledSpellings>> {
  const settled = new Map<number, SettledSpellings>();
  const surveyed = batches.filter((batch) => !isStreamed(batch) && feedOf(source, batch));
  for (const shape of shapesOf(filledParts(source, surveyed))) {
    const stamp = stampOf(context, source, shape);
    const isUnbound = await unboundSql(reader, context, source, shape);
    for (const [id, outcome] of isUnbound ? [] : await survey(reader, context, source, shape)) {
      if ("spellings" in outcome) {
        settled.set(id, { stamp, spellings: outcome.spellings });
      }
    }
  }
  return settled;
}

function selectNothing(source: Source): string {
  const verdict = ["_fate", "_column", "_reason"].map((name) => columnOf(name, { kind: "text" }));
  const arrival = arrivalColumns(source).filter(({ name }) => name !== "_ended_by");
  return selectRows([...arrival, ...declaredColumns(source), ...verdict], []);
}

export function missingColumn(
  source: Source,
  part: Pick<FedPart, "feed" | "headers">,
): Hold | undefined {
  const { feed } = part;
  const absent = source.columns.filter(
    ({ name }) => selectOf(feed, name) === undefined && !headerFor(feed, part, name),
  );
  const needed = absent.find((column) => column.required && column.default === undefined);
  const column = needed ?? (absent.length === source.columns.length ? absent[0] : undefined);
  if (!column) {
    return undefined;
  }
  const wanted = feed.columns[column.name] ?? column.name;
  const used = source.columns.map(({ name }) => headerFor(feed, part, name));
  const spare = part.headers.filter((header) => !used.includes(header)).map(({ header }) => header);
  const near = nearest(wanted, spare) ?? (spare.length === 1 ? spare[0] : undefined);
  const headers = listed(part.headers.map(({ header }) => header));
  const found = near ? `The nearest header is "${near}".` : `Its headers are ${headers}.`;
  return {
    cause: `${needed ? `The required column "${wanted}" is missing.` : "It has none of the source's columns."} ${found}`,
    remedy: `Correct the file, or give its feed "columns: { ${column.name}: ${near ?? "HEADER"} }".`,
    canAccept: false,
  };
}

/** A feed's SQL can be bound only once a file shows which columns there are. */
async function unboundSql(
  reader: Reader,
  context: Context,
  source: Source,
  shape: Shape,
): Promise<Hold | undefined> {
  const [{ feed, headers }] = shape;
  if (Object.keys(feed.select).length === 0 && feed.where === undefined) {
    return undefined;
  }
  try {
    await reader.describe(selectTexts(context, source, shape));
    return undefined;
  } catch (error) {
    if (!(error instanceof EngineError) || error.fault !== "statement") {
      throw error;
    }
    const [message] = error.message.split("\n");
    return {
      cause: `The feed's select or where does not fit the file: ${message} Its headers are ${listed(headers.map(({ header }) => header))}.`,
      remedy: "Correct the file or the feed.",
      canAccept: false,
    };
  }
}

/** A part that has lost rows is spelled as it was, until the source says otherwise. */
async function survey(
  reader: Reader,
  context: Context,
  source: Source,
  shape: Shape,
): Promise<Map<number, Settled>> {
  const stamp = stampOf(context, source, shape);
  const known = shape.flatMap(({ id, settled }): [number, Settled][] =>
    settled?.stamp === stamp ? [[id, { spellings: settled.spellings }]] : [],
  );
  const [first, ...others] = shape.filter(({ settled }) => settled?.stamp !== stamp);
  const found =
    first && (await settleSpellings(reader, surveyOf(context, source, [first, ...others])));
  return new Map([...known, ...(found ?? [])]);
}

function stampOf({ project }: Context, source: Source, [{ feed }]: Shape): string {
  const columns = source.columns.map(({ name, type, round, map }) => [name, type, round, map]);
  const { select, where, maps, timezone, date_format, decimal_mark } = feed;
  const ofFeed = [feed.columns, select, where, maps, timezone, date_format, decimal_mark];
  return fingerprint([columns, ofFeed, project.timezone]);
}

function surveyOf(context: Context, source: Source, shape: Shape): Survey {
  const [{ feed, batch, events }] = shape;
  const { project } = context;
  const zoneOf = ({ name }: SourceColumn) =>
    (typeof feed.timezone === "object" ? feed.timezone[name] : feed.timezone) ?? project.timezone;
  // What a map gives is spelled by the project, not by the file.
  const unmapped = source.columns.filter((column) => !mapFor(project, feed, column));
  const texts = unmapped.map((column) => `, ${rawName(source, column)}`);
  return {
    rows: `
      select _part as _batch${texts.join("")}
      from (${selectTexts(context, source, shape)}) as texts
      where _damage is null and _passes`,
    batches: shape,
    columns: unmapped.map((column) => ({
      ...column,
      text: rawName(source, column),
      timezone: zoneOf(column),
      computed: selectOf(feed, column.name) !== undefined,
    })),
    projectTimezone: project.timezone,
    dateFormat: feed.date_format,
    decimalMark: feed.decimal_mark ?? (isTableFeed(feed) || events ? "." : undefined),
    isStream: isStreamed(batch),
  };
}
