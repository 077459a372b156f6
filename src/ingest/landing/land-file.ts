// Appends the tables of one file to `ods`, as one batch.
import { mkdir } from "node:fs/promises";
import type { FileScanner, Writer } from "../../engine/engine.js";
import { isChangeFeed } from "../../project/project.js";
import { groupBy, sum } from "../../support/collections.js";
import type { Batch, Part, SeenFile } from "../../warehouse/batches.js";
import type { Delivery } from "../files/delivery.js";
import { expectedHeaders } from "../refine/shapes.js";
import type { Arrival } from "./arrivals.js";
import { appendToOdsLater, countParts, isUncounted } from "./ods.js";
import type { News } from "./repeats.js";

export interface Landing {
  run: number;
  clock: string;
  /** For unpacked copies. It is emptied once their rows are stored. */
  scratch: string;
  hashKey: string;
  /** All batches so far, of every source. */
  batches: readonly Batch[];
}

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

/** The file and the scratch folder must stay as they are until the batch has been `counted`. */
export async function startLanding(
  writer: Writer,
  arrival: Arrival,
  next: Batch,
  { scratch, hashKey, batches }: Landing,
): Promise<Batch> {
  const { source, feed, file } = arrival;
  await mkdir(scratch, { recursive: true, mode: 0o700 });
  const parts: Part[] = [];
  for (const delivery of await readForFeed(await writer.local(), arrival, scratch)) {
    const place = { batch: next.id, part: nextPart(batches) + parts.length };
    parts.push(await appendToOdsLater(writer, delivery, { source, feed, file, ...place, hashKey }));
  }
  return { ...next, parts };
}

export function isWaiting({ parts }: Batch): boolean {
  return parts.some(isUncounted);
}

/** The same batches, with the numbers of their rows. */
export async function counted(writer: Writer, started: readonly Batch[]): Promise<Batch[]> {
  const counts = new Map<number, number>();
  for (const alike of groupBy(started.filter(isWaiting), ({ source }) => source)) {
    const parts = alike.flatMap((batch) => batch.parts).filter(isUncounted);
    for (const [id, rows] of await countParts(writer, alike[0].source, parts)) {
      counts.set(id, rows);
    }
  }
  return started.map((batch) => {
    const parts = batch.parts.map((part) =>
      isUncounted(part) ? { ...part, rows: counts.get(part.id) ?? 0 } : part,
    );
    return { ...batch, parts, received: sum(parts.map((part) => part.rows)) };
  });
}

export async function readForFeed(
  scanner: FileScanner,
  { source, feed, file, path }: Pick<Arrival, "source" | "feed" | "file" | "path">,
  scratch: string,
): Promise<Delivery[]> {
  const { readFile } = await import("../files/read-file.js");
  const events = isChangeFeed(feed) ? await import("../events/event-table.js") : undefined;
  return readFile(scanner, path, {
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
