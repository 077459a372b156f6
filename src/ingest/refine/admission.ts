// Which batches count: not those that are held, undone or replaced.

import type { Reader } from "../../engine/engine.js";
import type { Source } from "../../project/project.js";
import type { Limit } from "../../project/schemas/source.js";
import { groupBy } from "../../support/collections.js";
import type { Problem } from "../../support/problem.js";
import { counted } from "../../support/words.js";
import {
  type Batch,
  cameByCursor,
  type Hold,
  isBlank,
  isStreamed,
} from "../../warehouse/batches.js";
import { objectionToSummary } from "../landing/summary.js";
import { IS_TOO_LATE } from "../removal/too-late.js";
import { hasFate } from "../tables.js";
import { type Reading, requireFeed } from "./reading.js";

export function exceeds(limit: Limit, rows: number, of: number): boolean {
  return rows > limit.rows && rows > limit.share * of;
}

export function isSnapshot(source: Source, batch: Batch): boolean {
  return requireFeed(source, batch).mode === "snapshot";
}

/** The batches that are undone, or replaced by one for which `counts` holds. */
export function withdrawnAmong(batches: readonly Batch[], counts: (batch: Batch) => boolean) {
  const replaced = new Set<number>();
  for (const batch of batches.toReversed()) {
    if (replaced.has(batch.id) || (batch.decision !== "withdrawn" && counts(batch))) {
      for (const id of batch.replaces) {
        replaced.add(id);
      }
    }
  }
  const withdrawn = batches.filter(
    ({ id, decision }) => decision === "withdrawn" || replaced.has(id),
  );
  return new Set(withdrawn.map(({ id }) => id));
}

/** Holds that the batches earn by their own rows. */
export async function holdsByContent(
  reader: Reader,
  source: Source,
  batches: readonly Batch[],
  { rows }: Reading,
): Promise<Map<number, Hold>> {
  const counts = await reader.query<Rejections & { batch: number }>(`
    select
      _batch as batch,
      count(*) as total,
      min_by(coalesce(_column || ': ', '') || _reason, _line) as first
    from ${rows.table}
    where ${hasFate("rejected")} and not ${IS_TOO_LATE}
    group by _batch`);
  const rejections = new Map(counts.map((count) => [count.batch, count]));
  const holds = new Map<number, Hold>();
  for (const batch of batches.filter((one) => one.decision !== "accepted" && !isStreamed(one))) {
    const toSummary = batch.removed
      ? batch.removed.objection
      : await objectionToSummary(reader, requireFeed(source, batch), batch);
    const objection =
      toSummary ??
      tooManyRejects(source, batch, rejections.get(batch.id)) ??
      emptiness(source, batch) ??
      tooManyGone(source, batch);
    if (objection) {
      holds.set(batch.id, { ...objection, place: { file: batch.file }, canAccept: true });
    }
  }
  return new Map([...holds, ...holdsOfTwins(source, batches)]);
}

/** A file that served two feeds would count twice once only one of them is left to read it. */
function holdsOfTwins(source: Source, batches: readonly Batch[]): [number, Hold][] {
  if (source.key.length > 0) {
    return [];
  }
  const feedIdOf = (batch: Batch) => requireFeed(source, batch).id;
  const appended = batches.filter((batch) => !isSnapshot(source, batch) && !cameByCursor(batch));
  const alike = groupBy(appended, (batch) => [feedIdOf(batch), batch.content]);
  const twins = alike.filter((group) => group.some(({ feed }) => feed !== group[0].feed)).flat();
  return twins
    .filter((batch) => batch.feed !== feedIdOf(batch))
    .map(({ id, feed, file }) => {
      const cause = `It came by the feed "${feed}", which is gone, and the feed that is left has this file already. To retire a feed, keep it with "where: false".`;
      return [id, { place: { file }, cause, remedy: "Put the feed back.", canAccept: false }];
    });
}

interface Rejections {
  total: number;
  /** The reason of the first. */
  first: string;
}

function tooManyRejects(
  source: Source,
  batch: Batch,
  rejections: Rejections | undefined,
): Problem | undefined {
  if (!rejections || !exceeds(source.max_rejects, rejections.total, batch.received)) {
    return undefined;
  }
  const extent = `${rejections.total.toLocaleString("en-US")} of ${counted(batch.received, "row")}`;
  const risk = isSnapshot(source, batch)
    ? " Accepting it deletes the rows whose key it does not show readably."
    : "";
  return {
    cause: `It would reject ${extent}, more than max_rejects allows (first: ${rejections.first}).`,
    remedy: `Correct the file, the source or its maps; "tallyhouse rejects ${source.name}" lists the rows.${risk}`,
  };
}

function emptiness(source: Source, batch: Batch): Problem | undefined {
  if (batch.received > 0 || batch.standing === "admitted") {
    return undefined;
  }
  const remedy = "Have it sent again.";
  if (isSnapshot(source, batch)) {
    return { cause: "The snapshot is empty, which would delete every row.", remedy };
  }
  if (isBlank(batch) && batch.replaces.length > 0) {
    const replaced = batch.replaces.join(", ");
    return { cause: `It has not even a header, yet would replace batch ${replaced}.`, remedy };
  }
  return undefined;
}

function tooManyGone(source: Source, batch: Batch): Problem | undefined {
  const { gone, standing } = batch;
  const isApplied = gone && requireFeed(source, batch).hard_deletes !== "ignore";
  if (!isApplied || gone.left === null || standing === "admitted") {
    return undefined;
  }
  const total = gone.rows + gone.left;
  return exceeds(source.max_deletes, gone.rows, total)
    ? {
        cause: `${gone.rows.toLocaleString("en-US")} of ${counted(total, "row")} have left the table, more than max_deletes allows.`,
        remedy: 'If the table is only cleared of old rows, give the feed "hard_deletes: ignore".',
      }
    : undefined;
}
