// Takes the body of one HTTP load into `ods`, in one commit with its label.

import type { Writer } from "../../engine/engine.js";
import { type Feed, isChangeFeed, type Source } from "../../project/project.js";
import { literal } from "../../sql/quote.js";
import { sum, unique } from "../../support/collections.js";
import { type Problem, usageError } from "../../support/problem.js";
import { addDays, dayOf } from "../../support/time.js";
import { BATCHES, type Batch, type Part } from "../../warehouse/batches.js";
import { addRecords, readRecords } from "../../warehouse/records.js";
import { LABELS } from "../../warehouse/streams.js";
import type { Delivery } from "../files/delivery.js";
import { type Landing, readForFeed } from "../landing/land-file.js";
import { noticesFor } from "../landing/notices.js";
import { appendToOds } from "../landing/ods.js";
import { refuseUnknownTable } from "../landing/personal.js";
import { missingColumn } from "../refine/reading.js";
import { appendToStream, beginBatch, type Inflow } from "./grow.js";

/** Long after any sender has given up retrying. */
const LABEL_DAYS = 7;

export interface Load {
  source: Source;
  label: string | undefined;
  path: string;
  /** A digest of the bytes. */
  content: string;
}

export interface Receipt {
  label: string | null;
  /** NULL if it had no rows. */
  batch: number | null;
  received: number;
  /** The label was known, so nothing was loaded now. */
  repeated: boolean;
  warnings: Problem[];
}

export async function landLoad(
  writer: Writer,
  load: Load,
  landing: Omit<Landing, "batches">,
): Promise<Receipt> {
  const { source, label, path, content } = load;
  const repeat = await receiptOfRepeat(writer, load);
  if (repeat) {
    return repeat;
  }
  const feed = source.loads;
  const file = label === undefined ? "load" : `load ${label}`;
  const deliveries = await readForFeed(
    await writer.local(),
    { source, feed, file, path },
    landing.scratch,
  );
  const inflow = { ...landing, source, feed, file };
  const { batch, warnings } = deliveries.every((delivery) => canJoinStream(source, delivery))
    ? await joinStream(writer, deliveries, inflow, label)
    : { batch: await landAlone(writer, deliveries, inflow), warnings: [] };
  for (const part of isChangeFeed(feed) ? [] : (batch?.parts ?? [])) {
    refuseUnfit(inflow, part);
  }

  const taken = { batch: batch?.id ?? null, received: batch?.received ?? 0 };
  if (label !== undefined) {
    const record = { ...taken, label, source: source.name, content, landedAt: landing.clock };
    const cutoff = addDays(dayOf(landing.clock), -LABEL_DAYS);
    await writer.remove(LABELS.name, `landed_at < timestamp ${literal(cutoff)}`);
    await addRecords(writer, LABELS, [record]);
  }
  const notices = batch ? [...noticesFor(source, feed, batch, []), ...bypassed(source)] : [];
  return { ...taken, label: label ?? null, repeated: false, warnings: [...warnings, ...notices] };
}

function settingsThatChangeRows({ select, maps, where, timezone }: Feed): string[] {
  const isSet = {
    select: Object.keys(select).length > 0,
    maps: Object.keys(maps).length > 0,
    where: where !== undefined,
    timezone: timezone !== undefined,
  };
  return Object.entries(isSet).flatMap(([setting, has]) => (has ? [setting] : []));
}

/** Where no feed takes rows as they are, a load in a feed's form would give other figures unnoticed. */
function bypassed({ name, feeds, at }: Source): Problem[] {
  const byFeed = feeds.map(settingsThatChangeRows);
  if (feeds.some(({ load }) => load) || byFeed.some(({ length }) => length === 0)) {
    return [];
  }
  return unique(byFeed.flat()).map((setting) => ({
    place: at("from"),
    cause: `The load was read without the "${setting}" of the feeds of ${name}.`,
    remedy: `Add a feed with "load: true", and the settings that loads need, if any.`,
  }));
}

async function receiptOfRepeat(writer: Writer, { source, label, content }: Load) {
  if (label === undefined) {
    return undefined;
  }
  const isSame = `label = ${literal(label)} and source = ${literal(source.name)}`;
  const [first] = await readRecords(writer, LABELS, isSame);
  if (!first) {
    return undefined;
  }
  const differing = {
    cause: `The label was used at ${first.landedAt} for other content, so this was not loaded.`,
    remedy: "If these are new rows, send them under a new label.",
  };
  const warnings = first.content === content ? [] : [differing];
  return { label, batch: first.batch, received: first.received, repeated: true, warnings };
}

/**
 * A stream's numbers have decimal points, which a table with another separator does not promise.
 * And a history without a version dates its rows by their batch.
 */
function canJoinStream({ history, version }: Source, { delimiter }: Delivery): boolean {
  return (delimiter ?? ",") === "," && !(history && version === undefined);
}

/** Gives the batch as if it had only these rows. */
async function joinStream(
  writer: Writer,
  deliveries: readonly Delivery[],
  inflow: Inflow,
  label: string | undefined,
): Promise<{ batch: Batch | undefined; warnings: Problem[] }> {
  const parts: Part[] = [];
  const warnings: Problem[] = [];
  let last: Batch | undefined;
  for (const delivery of deliveries) {
    const rows = asEvents(delivery, label ?? null);
    const grown = await appendToStream(writer, rows, { ...inflow, file: "loads" });
    parts.push({ ...grown.added, origin: inflow.file, skipped: delivery.skipped });
    warnings.push(...grown.warnings);
    last = grown.batch;
  }
  return { batch: last && { ...last, ...partsAndSize(parts), file: inflow.file }, warnings };
}

function asEvents(delivery: Delivery, label: string | null): Delivery {
  const none = "cast(null as varchar)";
  const ofChange = delivery.events
    ? "_op, _table, _changed_at, _unchanged, _encoding, _offset"
    : `'insert' as _op, ${none} as _table, ${none} as _changed_at, ${none} as _unchanged,
      ${none} as _encoding, cast(given._line as bigint) as _offset`;
  const cells = delivery.headers.map((_, at) => `, c${at}`).join("");
  const sql = `
    select
      row_number() over (order by given._line) as _line, _damage, _text, ${ofChange},
      cast(${literal(label)} as varchar) as _place${cells}
    from (${delivery.sql}) as given`;
  const events = delivery.events ?? { truncations: [] };
  return { ...delivery, sql, events, member: null, sheet: null, skipped: [] };
}

async function landAlone(writer: Writer, deliveries: readonly Delivery[], inflow: Inflow) {
  const [start, firstPart] = await beginBatch(writer, inflow);
  const parts: Part[] = [];
  for (const delivery of deliveries) {
    const part = firstPart + parts.length;
    parts.push(await appendToOds(writer, delivery, { ...inflow, batch: start.id, part }));
  }
  const batch = { ...start, ...partsAndSize(parts) };
  await addRecords(writer, BATCHES, [batch]);
  return batch;
}

function partsAndSize(parts: Part[]): Pick<Batch, "parts" | "received"> {
  return { parts, received: sum(parts.map(({ rows }) => rows)) };
}

/** The sender is there to be told, so a load that could only be rejected whole is not stored. */
function refuseUnfit({ source, feed }: Inflow, part: Part): void {
  refuseUnknownTable(source, feed, part);
  const missing = missingColumn(source, { ...part, feed });
  if (missing) {
    const remedy = `Send CSV with a header, or JSON Lines, under the names of the source's columns.`;
    const cause = part.headers.length === 0 ? "None of its lines can be read." : missing.cause;
    throw usageError({ cause: `${cause} Nothing was loaded.`, remedy });
  }
}
