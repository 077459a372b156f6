// Takes some files into `ods` within one commit, with the records that they were read.
import { rm } from "node:fs/promises";
import { EngineError, type Writer } from "../../engine/engine.js";
import type { Problem } from "../../support/problem.js";
import { BATCHES, type Batch, FILES, type SeenFile } from "../../warehouse/batches.js";
import { addRecords, putRecords } from "../../warehouse/records.js";
import { ofFeed } from "../feeds/feed-of.js";
import { isUnchanged } from "../feeds/local-files.js";
import { type Arrival, inspectArrival } from "./arrivals.js";
import { counted, isWaiting, type Landing, nextBatch, startLanding } from "./land-file.js";
import { noticesFor, skipNotices } from "./notices.js";

export interface Errand extends Landing {
  /** All of this run's. */
  arrivals: readonly Arrival[];
  /** The paths of those that something is still writing. */
  unfinished: ReadonlySet<string>;
  onStart(file: string): void;
}

export class StillBeingWritten extends Error {}

/** One of the suspects cannot be taken, for the reason in `cause`. */
export class BadFile extends Error {
  readonly suspects: readonly [Arrival, ...Arrival[]];

  constructor(suspects: BadFile["suspects"], cause: unknown) {
    super("A file cannot be taken.", { cause });
    this.suspects = suspects;
  }
}

/** A file that has been read. The engine may still be storing its rows. */
interface Started {
  arrival: Arrival;
  /** Absent if the file was skipped. */
  batch?: Batch;
  warnings: Problem[];
}

export async function takeFiles(writer: Writer, files: readonly Arrival[], errand: Errand) {
  const batches: Batch[] = [];
  const warnings: Problem[] = [];
  const seenFiles: SeenFile[] = [];
  let started: Started[] = [];
  const uncounted = () => started.flatMap(({ batch }) => batch ?? []);

  async function start(listed: Arrival): Promise<void> {
    errand.onStart(listed.file);
    const stamp = listed.download ? await listed.download() : listed.stamp;
    if (stamp === undefined || errand.unfinished.has(listed.path)) {
      throw new StillBeingWritten();
    }
    const landing = { ...errand, batches: [...errand.batches, ...batches, ...uncounted()] };
    const arrival = { ...listed, stamp };
    const { seen, verdict } = await inspectArrival(arrival, errand.arrivals, landing.batches);
    seenFiles.push(seen);
    if (verdict.kind === "news") {
      const batch = await startLanding(writer, arrival, nextBatch(seen, verdict, landing), landing);
      started.push({ arrival: listed, batch, warnings: [] });
    } else {
      started.push({ arrival: listed, warnings: skipNotices(arrival, verdict) });
    }
  }

  async function finish(): Promise<void> {
    const done = await blaming([], () => counted(writer, uncounted()));
    for (const { arrival, batch: begun, warnings: own } of started) {
      const { source, feed } = arrival;
      const batch = done.find(({ id }) => id === begun?.id);
      warnings.push(...own);
      if (batch && !(await isUnchanged(arrival))) {
        throw new BadFile([arrival], new StillBeingWritten());
      }
      if (batch) {
        const earlier = ofFeed(source, feed, [...errand.batches, ...batches]);
        warnings.push(...noticesFor(source, feed, batch, earlier));
        batches.push(batch);
      }
      await (arrival.download && rm(arrival.path));
    }
    started = [];
    await rm(errand.scratch, { recursive: true, force: true });
  }

  /** An earlier file that the engine could not store spoils the reading of this one, in any way. */
  async function blaming<Outcome>(current: readonly Arrival[], work: () => Promise<Outcome>) {
    try {
      return await work();
    } catch (error) {
      const isSpoiled = await counted(writer, uncounted()).then(
        () => false,
        (own: unknown) => own instanceof EngineError && own.fault === "statement",
      );
      const waiting = isSpoiled ? started.filter(({ batch }) => batch && isWaiting(batch)) : [];
      const [first, ...others] = [...waiting.map(({ arrival }) => arrival), ...current];
      throw first ? new BadFile([first, ...others], error) : error;
    }
  }

  try {
    for (const arrival of files) {
      // What becomes of a changed file depends on how many rows its earlier edition had.
      if (uncounted().some(({ content }) => content === arrival.before?.content)) {
        await finish();
      }
      await blaming([arrival], () => start(arrival));
    }
    await finish();
  } finally {
    await rm(errand.scratch, { recursive: true, force: true });
  }
  await addRecords(writer, BATCHES, batches);
  await putRecords(writer, FILES, seenFiles);
  return { batches, warnings };
}
