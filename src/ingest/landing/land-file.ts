// Appends the tables of one file to `ods`, as one batch.
import { mkdir, rm } from "node:fs/promises";
import type { Writer } from "../../engine/engine.js";
import { isChangeFeed } from "../../project/project.js";
import { sum } from "../../support/collections.js";
import type { Batch, Part, SeenFile } from "../../warehouse/batches.js";
import { isUnchanged } from "../feeds/local-files.js";
import type { Delivery } from "../files/delivery.js";
import { expectedHeaders } from "../refine/shapes.js";
import type { Arrival } from "./arrivals.js";
import { appendToOds } from "./ods.js";
import type { News } from "./repeats.js";

export interface Landing {
  run: number;
  clock: string;
  /** For unpacked copies. It is emptied after each file. */
  scratch: string;
  hashKey: string;
  /** All batches so far, of every source. */
  batches: readonly Batch[];
}

export class StillBeingWritten extends Error {}

/** The batch that a file is about to become, still without its rows. */
export function nextBatch(
  { source, feed, file, content, reading }: Omit<SeenFile, "id" | "stamp">,
  { replaces, rereads }: News,
  { run, clock, batches }: Pick<Landing, "run" | "clock" | "batches">,
): Batch {
  return {
    id: (batches.at(-1)?.id ?? 0) + 1,
    source,
    feed,
    file,
    content,
    reading,
    run,
    landedAt: rereads?.landedAt ?? clock,
    received: 0,
    grownAt: null,
    refined: null,
    parts: [],
    gone: null,
    replaces,
    decision: null,
    standing: "pending",
    hold: null,
  };
}

export function nextPart(batches: readonly Batch[]): number {
  return (batches.findLast(({ parts }) => parts.length > 0)?.parts.at(-1)?.id ?? 0) + 1;
}

/** Gives the batch's record, which belongs in the same commit. */
export async function landFile(
  writer: Writer,
  arrival: Arrival,
  next: Batch,
  landing: Landing,
): Promise<Batch> {
  await mkdir(landing.scratch, { recursive: true, mode: 0o700 });
  try {
    const parts = await appendParts(writer, arrival, next.id, landing);
    if (!(await isUnchanged(arrival))) {
      throw new StillBeingWritten();
    }
    await (await writer.local()).release([]);
    return { ...next, parts, received: sum(parts.map((part) => part.rows)) };
  } finally {
    await rm(landing.scratch, { recursive: true, force: true });
  }
}

async function appendParts(
  writer: Writer,
  { source, feed, file, path }: Arrival,
  batch: number,
  { scratch, hashKey, batches }: Landing,
): Promise<Part[]> {
  const deliveries = readForFeed(writer, { source, feed, file, path }, scratch);
  const parts: Part[] = [];
  for await (const delivery of deliveries) {
    const part = nextPart(batches) + parts.length;
    parts.push(await appendToOds(writer, delivery, { source, feed, file, batch, part, hashKey }));
  }
  return parts;
}

export async function* readForFeed(
  writer: Writer,
  { source, feed, file, path }: Pick<Arrival, "source" | "feed" | "file" | "path">,
  scratch: string,
): AsyncIterable<Delivery> {
  const { readFile } = await import("../files/read-file.js");
  const events = isChangeFeed(feed) ? await import("../events/event-table.js") : undefined;
  yield* readFile(writer, path, {
    origin: file,
    scratch,
    expectedHeaders: expectedHeaders(source, feed),
    encoding: feed.encoding,
    delimiter: feed.delimiter,
    sheet: feed.sheet,
    headerRow: feed.header_row,
    totals: feed.totals,
    tableOfEvents: events && (() => events.createEventTable(source, feed)),
  });
}
