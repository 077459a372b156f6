// A file that a person hands in. It is a delivery of one of the source's feeds, like any other.
import { rm } from "node:fs/promises";
import { basename, dirname } from "node:path";
import picomatch from "picomatch";
import { EngineError, type Writer } from "../../engine/engine.js";
import type { Feed, Source } from "../../project/project.js";
import { unique } from "../../support/collections.js";
import { type Problem, usageError } from "../../support/problem.js";
import { suggest } from "../../support/words.js";
import type { Batch } from "../../warehouse/batches.js";
import { ofFeed } from "../feeds/feed-of.js";
import { listFiles } from "../feeds/local-files.js";
import { type Arrival, type Inspection, inspectArrival } from "./arrivals.js";
import { counted, type Landing, nextBatch, startLanding } from "./land-file.js";
import { noticesFor } from "./notices.js";
import { type News, uploadedAs } from "./repeats.js";

export interface Upload {
  source: Source;
  /** The file's own name, without a folder. */
  name: string;
  /** Where its bytes lie for now. */
  path: string;
  /** Default: the first whose pattern fits the name. */
  feed: string | undefined;
}

export interface InspectedUpload extends Inspection {
  arrival: Arrival;
}

/** A source that has no feed of files reads one as it reads loads. */
export function feedsForUploads({ feeds, loads }: Source): [Feed, ...Feed[]] {
  const [first = loads, ...others] = feeds.filter(({ files }) => files !== undefined);
  return [first, ...others];
}

function chooseFeed({ source, name, feed: wanted }: Upload): Feed {
  const feeds = feedsForUploads(source);
  if (wanted === undefined) {
    const fits = ({ files }: Feed) =>
      files !== undefined && picomatch.isMatch(name, basename(files), { nocase: true });
    return feeds.find(fits) ?? feeds[0];
  }
  const feed = feeds.find(({ id }) => id === wanted);
  if (!feed) {
    const ids = feeds.map(({ id }) => id);
    throw usageError({
      cause: `${source.name} has no feed of files "${wanted}".`,
      remedy: suggest(wanted, ids, `Choose among ${ids.join(", ")}.`),
    });
  }
  return feed;
}

/** A file with the name of one earlier file is its new edition, and so can correct a held batch. */
function storedName(name: string, earlier: readonly Batch[]): string {
  const files = unique(earlier.map(({ file }) => file));
  const [namesake, ...others] = files.filter((file) => basename(file) === name);
  return namesake !== undefined && others.length === 0 ? namesake : uploadedAs(name);
}

/** What the feed would do with the file, after these batches. Throws if it cannot take it. */
export async function inspectUpload(
  upload: Upload,
  batches: readonly Batch[],
): Promise<InspectedUpload> {
  const { source, name, path } = upload;
  const feed = chooseFeed(upload);
  const [listed] = await listFiles(dirname(path), basename(path));
  if (!listed) {
    throw new Error("The upload's file is gone");
  }
  const file = storedName(name, ofFeed(source, feed, batches));
  const unseen = { before: undefined, known: [], present: new Set<string>() };
  const arrival = { ...listed, ...unseen, file, source, feed };
  return { arrival, ...(await inspectArrival(arrival, [], batches)) };
}

/** Gives the batch's record, which belongs in the same commit. */
export async function landUpload(
  writer: Writer,
  { arrival, seen, earlier }: InspectedUpload,
  news: News,
  landing: Landing,
): Promise<{ batch: Batch; warnings: Problem[] }> {
  const { source, feed, file } = arrival;
  try {
    const started = await startLanding(writer, arrival, nextBatch(seen, news, landing), landing);
    const [batch = started] = await counted(writer, [started]);
    return { batch, warnings: noticesFor(source, feed, batch, earlier) };
  } catch (error) {
    if (error instanceof EngineError && error.fault === "statement") {
      const cause = `The file cannot be read (${error.message}).`;
      throw usageError({ place: { file }, cause, remedy: "Correct it." });
    }
    throw error;
  } finally {
    await rm(landing.scratch, { recursive: true, force: true });
  }
}
