// Decides whether a file is news to its feed, and what it replaces.
import { basename } from "node:path";
import { type Feed, isChangeFeed, type Source } from "../../project/project.js";
import { fingerprint } from "../../support/fingerprint.js";
import { failure } from "../../support/problem.js";
import { type Batch, idsOf, type SeenFile } from "../../warehouse/batches.js";
import { withdrawnAmong } from "../refine/admission.js";

export interface News {
  kind: "news";
  replaces: number[];
  /** The same delivery, which is to be read with other settings. */
  rereads?: Batch;
}

export type Verdict =
  | News
  /** The feed has seen this content under this name. */
  | { kind: "untouched" }
  | { kind: "repeat"; of: Batch }
  /** Reading it with other settings would put it after `later`, which cannot follow it. */
  | { kind: "settled"; of: Batch; later: Batch };

export interface FeedHistory {
  source: Source;
  feed: Feed;
  /** The feed's own, oldest first. */
  batches: readonly Batch[];
  /** Whether a batch's file is still there to be read again. */
  isAtHand(batch: Batch): boolean;
  /** The names of the files that the feed has now. The feed of a table has none. */
  present?: ReadonlySet<string>;
}

export function readingOf(feed: Feed): string {
  const { encoding, delimiter, sheet, header_row, totals, format, table } = feed;
  const ofEvents = isChangeFeed(feed) && [format, table];
  return fingerprint([encoding, delimiter, sheet, header_row, totals === "keep", ofEvents]);
}

/** Those that are neither undone nor replaced. Undoing a replacement brings the earlier one back. */
export function standingAmong(batches: readonly Batch[]): Batch[] {
  const withdrawn = withdrawnAmong(batches, () => true);
  return batches.filter(({ id }) => !withdrawn.has(id));
}

/** `before` is how the feed last saw this file. */
export function judgeFile(
  history: FeedHistory,
  now: SeenFile,
  before: SeenFile | undefined,
): Verdict {
  const standing = standingAmong(history.batches);
  const editions = editionsOf(history, now.file, before).filter((one) => standing.includes(one));
  const isUntouched = before?.content === now.content;
  const original = isUntouched
    ? batchBehind(history.batches, now)
    : repeatable(history, standing, editions).findLast(({ content }) => content === now.content);

  if (original && original.reading !== now.reading && standing.includes(original)) {
    return judgeRereading(history, standing, original);
  }
  if (isUntouched) {
    return { kind: "untouched" };
  }
  return original
    ? { kind: "repeat", of: original }
    : { kind: "news", replaces: idsOf(replacedAmong(history, editions, now.file)) };
}

/** The batch that holds a file's rows. It came under another name if the file was a repeat. */
function batchBehind(batches: readonly Batch[], { file, content }: SeenFile): Batch | undefined {
  const alike = batches.filter((batch) => batch.content === content);
  return alike.findLast((batch) => batch.file === file) ?? alike.at(-1);
}

/** The name under which a file is stored that a person has handed in. */
export function uploadedAs(name: string): string {
  return `upload/${name}`;
}

/** The batches that came under this name, also by hand, and the one whose content was last seen under it. */
function editionsOf(
  { feed, batches, present }: FeedHistory,
  file: string,
  before: SeenFile | undefined,
): Batch[] {
  const last = before && batchBehind(batches, before);
  // A copy is no renaming: editing it must not withdraw the rows of a file that is still there.
  const isAnothers = last && feed.on_change === "replace" && present?.has(last.file);
  const names = [file, uploadedAs(basename(file))];
  return batches.filter((batch) => names.includes(batch.file) || (batch === last && !isAnothers));
}

/** Where a delivery states how things are, going back to an earlier state is news. */
function repeatable(
  { feed, batches }: FeedHistory,
  standing: readonly Batch[],
  editions: readonly Batch[],
): readonly Batch[] {
  if (feed.mode === "snapshot") {
    return standing.slice(-1);
  }
  if (feed.on_change !== "replace") {
    return batches;
  }
  // A new edition must withdraw the old one, even if another file happens to read the same.
  return editions.length > 0 ? editions.slice(-1) : standing;
}

/** A batch that is read again arrives anew, which must not let old rows win over later ones. */
function judgeRereading(
  history: FeedHistory,
  standing: readonly Batch[],
  original: Batch,
): Verdict {
  const { source, feed, isAtHand } = history;
  const doesOrderMatter = feed.mode === "snapshot" || (source.key.length > 0 && !source.version);
  const later = standing.find((batch) => batch.id > original.id && !isAtHand(batch));
  return later && doesOrderMatter && original.standing !== "held"
    ? { kind: "settled", of: original, later }
    : { kind: "news", replaces: [original.id], rereads: original };
}

function replacedAmong({ source, feed }: FeedHistory, editions: Batch[], file: string): Batch[] {
  if (feed.on_change === "replace") {
    return editions;
  }
  if (feed.on_change === "append" || feed.since) {
    return [];
  }
  const isLoaded = editions.some((batch) => batch.standing !== "held" && batch.received > 0);
  if (isLoaded && source.key.length === 0 && feed.mode === "append") {
    throw failure({
      place: { file },
      cause: `The file has changed since it was loaded, and ${source.name} has no key to tell old rows from new ones.`,
      remedy: `In sources/${source.name}.yaml, write "from: { files: ${feed.files}, on_change: replace }" if the file is a new edition, or "on_change: append" if all its rows are new.`,
    });
  }
  // Sending a held file again is how it gets fixed.
  return editions.filter((batch) => batch.standing === "held");
}
