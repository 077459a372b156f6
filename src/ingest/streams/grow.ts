// Appends a stream's next rows to its open batch, or begins another.
import type { Writer } from "../../engine/engine.js";
import type { Feed, Source } from "../../project/project.js";
import { literal } from "../../sql/quote.js";
import type { Problem } from "../../support/problem.js";
import { BATCHES, type Batch, type Part } from "../../warehouse/batches.js";
import { putRecords, readRecords } from "../../warehouse/records.js";
import type { Delivery } from "../files/delivery.js";
import { type Landing, nextBatch, nextPart } from "../landing/land-file.js";
import { appendToOds } from "../landing/ods.js";
import { fitToOds } from "./width.js";

/** Each publish counts the whole batch again, for the ledger. */
const MOST_ROWS = 1_000_000;

export interface Inflow extends Pick<Landing, "run" | "clock" | "hashKey"> {
  source: Source;
  feed: Feed;
  /** As batches and messages name the stream. */
  file: string;
}

/** A batch without rows, and the id of its first part. */
export async function beginBatch(writer: Writer, inflow: Inflow): Promise<[Batch, number]> {
  const { source, feed, file } = inflow;
  const batches = await readRecords(writer, BATCHES, "true", 1);
  const withParts = batches[0]?.parts.length
    ? batches
    : await readRecords(writer, BATCHES, "parts <> '[]'", 1);
  const seen = { source: source.name, feed: feed.id, file, content: "", reading: "" };
  const batch = nextBatch(seen, { kind: "news", replaces: [] }, { ...inflow, batches });
  return [batch, nextPart(withParts)];
}

/** A later file or table must stay later than all of the stream's rows before it, so it ends the batch. */
async function openBatch(writer: Writer, { source, feed, clock }: Inflow) {
  const isRival = `source = ${literal(source.name)} and (refined is null or feed = ${literal(feed.id)})`;
  const [last] = await readRecords(writer, BATCHES, isRival, 1);
  const hourOf = (time: string) => time.slice(0, 13);
  const isOpen =
    last !== undefined &&
    last.refined !== null &&
    last.decision === null &&
    last.received < MOST_ROWS &&
    hourOf(last.landedAt) === hourOf(clock);
  return isOpen ? last : undefined;
}

/** Gives the batch, and the part as if it had only these rows. */
export async function appendToStream(
  writer: Writer,
  delivery: Delivery,
  inflow: Inflow,
): Promise<{ batch: Batch; added: Part; warnings: Problem[] }> {
  const { fitting, warnings } = await fitToOds(writer, delivery, inflow);
  // A history dates a truncation by the start of its batch.
  const open = delivery.events?.truncations.length ? undefined : await openBatch(writer, inflow);
  const [before] = open?.parts ?? [];
  const [start, part] = open && before ? [open, before.id] : await beginBatch(writer, inflow);
  const destination = { ...inflow, batch: start.id, part, linesBefore: start.received };
  const added = await appendToOds(writer, fitting, destination);
  const grown = before ? joined(before, added) : added;
  const batch = {
    ...start,
    run: inflow.run,
    grownAt: inflow.clock,
    received: grown.rows,
    refined: start.refined ?? 0,
    parts: [grown],
  };
  await putRecords(writer, BATCHES, [batch]);
  return { batch, added, warnings };
}

/** The earlier rows simply have no value under a new header. */
function joined(before: Part, added: Part): Part {
  const columns = new Set(before.headers.map(({ column }) => column));
  const headers = [
    ...before.headers,
    ...added.headers.filter(({ column }) => !columns.has(column)),
  ];
  return { ...before, headers, rows: before.rows + added.rows };
}
