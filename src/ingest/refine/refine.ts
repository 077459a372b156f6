// Decides the fate of a source's rows. It only stages; `store.ts` writes the outcome.

import type { Staged, Writer } from "../../engine/engine.js";
import { MANY_ROWS } from "../../engine/many-rows.js";
import { canLoseRows, LOADS, type Source, takesDeletions } from "../../project/project.js";
import { isIn, unionAll } from "../../sql/clauses.js";
import { identifiers, tableName } from "../../sql/quote.js";
import { namesOf } from "../../sql/types.js";
import { failure } from "../../support/problem.js";
import { type Batch, type Hold, hasGrown, idsOf } from "../../warehouse/batches.js";
import { isAmong, lookupBy } from "../../warehouse/changes.js";
import type { Context } from "../../warehouse/context.js";
import type { Horizon } from "../../warehouse/removals.js";
import { pinnedEndings } from "../removal/pins.js";
import {
  arrivalColumns,
  contenderList,
  hasFate,
  isContender,
  keyOf,
  ROW_ID,
  refinedTable,
} from "../tables.js";
import { holdsByContent, isSnapshot, withdrawnAmong } from "./admission.js";
import { cameAsAlias } from "./aliases.js";
import { endsRows, findGone } from "./images.js";
import { canRankInPlace, rankInPlace, selectRanked } from "./ranking.js";
import { type Reading, readBatches, requireFeed } from "./reading.js";
import { type Endings, endedBy, findEndings } from "./snapshots.js";
import { findTruncated, truncates } from "./truncations.js";

export interface Refinement {
  /** All of the source's batches, as they stand afterwards. */
  batches: Batch[];
  /** Those that were read, and their rows. */
  read: Batch[];
  reading: Reading;
  /** Selects refined rows, in place of those in `before`. */
  after: string;
  /** Absent if they take the place of the whole table. */
  before?: Published;
}

export interface Published extends Staged {
  /** What `Writer.find` gave for them. */
  within: string;
}

/** The batches that must be read to bring the published table up to date. */
function waitingAmong(batches: readonly Batch[], isWhole: boolean): Batch[] {
  const withdrawn = withdrawnAmong(batches, (batch) => batch.standing === "admitted");
  const isWaiting = (batch: Batch) =>
    batch.standing === "pending" || batch.standing === "withdrawn" || hasGrown(batch);
  return batches.filter((batch) => !withdrawn.has(batch.id) && (isWhole || isWaiting(batch)));
}

export function hasNews(batches: readonly Batch[]): boolean {
  const isBeingUndone = ({ decision, standing }: Batch) =>
    decision === "withdrawn" && standing !== "withdrawn";
  return batches.some(
    (batch) => batch.standing === "pending" || hasGrown(batch) || isBeingUndone(batch),
  );
}

/** What a snapshot deletes depends on those before it, so a change in their midst replays them. */
export function disturbsSnapshots(source: Source, batches: readonly Batch[]): boolean {
  if (!canLoseRows(source)) {
    return false;
  }
  const waiting = waitingAmong(batches, false);
  const atRisk = withdrawnAmong(
    batches,
    (batch) => batch.standing === "admitted" || waiting.includes(batch),
  );
  // A batch grows only at the end of its feed's rows, so it comes beneath nothing that ends them.
  const firstWaiting = waiting.find((batch) => !hasGrown(batch))?.id ?? Infinity;
  const firstSnapshot = waiting.find((batch) => isSnapshot(source, batch))?.id ?? Infinity;
  const endsEarlier = (batch: Batch) =>
    (batch.id > firstSnapshot && isSnapshot(source, batch)) ||
    (batch.id > firstWaiting && truncates(batch)) ||
    (batch.id > firstWaiting && endsRows(source, requireFeed(source, batch)));
  return batches.some(
    (batch) => batch.standing === "admitted" && (atRisk.has(batch.id) || endsEarlier(batch)),
  );
}

/** `isWhole` reads every batch again. Otherwise only the keys of waiting batches are looked at. */
export async function refine(
  writer: Writer,
  context: Context,
  source: Source,
  known: readonly Batch[],
  isWhole: boolean,
  expired?: Horizon,
): Promise<Refinement> {
  const read = waitingAmong(known, isWhole);
  const reading = await readBatches(writer, context, source, read, { isUpdate: !isWhole, expired });
  const holds = new Map([
    ...(await holdsByContent(writer, source, read, reading)),
    ...reading.holds,
  ]);

  let batches: Batch[];
  let endings: Endings[];
  let holdsBefore: number;
  // A snapshot that turns out to be held replaces nothing, which can bring an earlier one back.
  do {
    holdsBefore = holds.size;
    batches = withStandings(known, read, holds);
    const admitted = new Set(idsOf(batches.filter(({ standing }) => standing === "admitted")));
    const counting = known.filter(({ id }) => admitted.has(id));
    endings = await allEndings(writer, source, counting, read, reading, holds, isWhole);
  } while (holds.size > holdsBefore);
  refuseToHoldPublished(source, known, batches);

  const standsAs = (standing: Batch["standing"], among: readonly Batch[]) => {
    const ids = new Set(idsOf(among));
    return idsOf(batches.filter((batch) => batch.standing === standing && ids.has(batch.id)));
  };
  const arrived = `(
    select *, cast(null as bigint) as _ended_by
    from ${reading.rows.table}
    where ${isIn("_batch", standsAs("admitted", read))}
  )`;
  const admitted = batches.filter(({ standing }) => standing === "admitted");
  if (isWhole) {
    const contenders = contendersOf(context, source, admitted, arrived, [], endings);
    const ranked =
      reading.rows.rows >= MANY_ROWS && canRankInPlace(source)
        ? await rankInPlace(writer, context, source, contenders)
        : selectRanked(context, source, contenders);
    return { batches, read, reading, after: withUnsound(source, ranked, arrived) };
  }
  const leaving = standsAs(
    "withdrawn",
    known.filter(({ standing }) => standing === "admitted"),
  );
  const before = await stageTouched(
    writer,
    source,
    arrived,
    endings,
    leaving,
    isInPlay(source, admitted, leaving.length > 0),
  );
  const staying = `
    select ${contenderList(source)} from ${before.table}
    where ${isContender(source)} and not ${isIn("_batch", leaving)}`;
  const contenders = contendersOf(context, source, admitted, arrived, [staying], endings);
  const after = withUnsound(source, selectRanked(context, source, contenders), arrived);
  return { batches, read, reading, before, after };
}

function withStandings(
  known: readonly Batch[],
  read: readonly Batch[],
  holds: ReadonlyMap<number, Hold>,
): Batch[] {
  const wasRead = new Set(idsOf(read));
  const judged = known.map((batch): Batch => {
    const hold = holds.get(batch.id) ?? null;
    const refined = batch.refined === null ? null : batch.received;
    const standing = hold ? "held" : "admitted";
    return wasRead.has(batch.id) ? { ...batch, hold, refined, standing } : batch;
  });
  const withdrawn = withdrawnAmong(judged, ({ standing }) => standing === "admitted");
  return judged.map((batch) =>
    withdrawn.has(batch.id) ? { ...batch, standing: "withdrawn", hold: null } : batch,
  );
}

/** Holding a batch that readers already see would make its rows vanish over an edit. */
function refuseToHoldPublished(
  source: Source,
  before: readonly Batch[],
  after: readonly Batch[],
): void {
  const lost = after.find(({ hold }, at) => hold && before[at]?.standing === "admitted");
  if (lost?.hold) {
    const { cause, canAccept } = lost.hold;
    const command = `tallyhouse ${canAccept ? "accept" : "undo"} ${lost.id}`;
    throw failure({
      place: source.at(),
      cause: `As ${source.name} is now defined, the published batch ${lost.id} (${lost.file}) cannot be taken. ${cause}`,
      remedy: `Correct the source, or run "${command}".`,
    });
  }
}

/** The published rows that can still win their key, or that its history or merging depends on. */
function isInPlay(source: Source, counting: readonly Batch[], isAnyLeaving: boolean): string {
  const [feed] = source.feeds;
  const otherFeed = source.feeds.length > 1 || counting.some((batch) => batch.feed === LOADS);
  const endsTogether =
    !canLoseRows(source) || (!otherFeed && feed?.mode === "snapshot" && feed.scope.length === 0);
  const losersStayLost =
    source.keep === "latest" &&
    !source.history &&
    !takesDeletions(source) &&
    endsTogether &&
    !isAnyLeaving;
  return losersStayLost ? hasFate("kept", "deleted") : `not ${hasFate("rejected", "filtered")}`;
}

async function allEndings(
  writer: Writer,
  source: Source,
  counting: readonly Batch[],
  read: readonly Batch[],
  reading: Reading,
  holds: Map<number, Hold>,
  isWhole: boolean,
): Promise<Endings[]> {
  const truncated = await findTruncated(writer, source, counting, reading.parts);
  const endings = [...(truncated ? [truncated] : []), ...pinnedEndings(source, counting, read)];
  const table = tableName(refinedTable(source.name));
  const publishedRows = isWhole
    ? undefined
    : `(select * from ${table} where ${isInPlay(source, counting, false)})`;
  for (const feed of source.feeds.filter(({ mode, cursor }) => mode === "snapshot" || cursor)) {
    const own = counting.filter((batch) => requireFeed(source, batch) === feed);
    const arriving = own.filter((batch) => read.includes(batch));
    const published = own.filter((batch) => !read.includes(batch));
    const walk = { source, feed, published, publishedRows, arriving, arrivingRows: reading.rows };
    if (arriving.length === 0) {
      continue;
    }
    const found = await (feed.cursor === undefined
      ? findEndings(writer, walk, holds)
      : findGone(writer, walk));
    endings.push(...(found ? [found] : []));
  }
  return endings;
}

/** The published rows whose fate may change. */
async function stageTouched(
  writer: Writer,
  source: Source,
  arrived: string,
  endings: readonly Endings[],
  leaving: readonly number[],
  inPlay: string,
): Promise<Published> {
  const name = refinedTable(source.name);
  const table = tableName(name);
  const key = keyOf(source);
  const list = identifiers(key);
  const keys = endings.map((ending) =>
    ending.key === ROW_ID && key !== ROW_ID
      ? `select ${list} from ${table} where ${isAmong(writer.dialect, ROW_ID, ending.rows)}`
      : `select ${list} from ${ending.rows} as ending`,
  );
  const isLeaving = isIn("_batch", leaving);
  if (source.key.length > 0) {
    keys.push(`select ${list} from ${arrived} as arrived where _fate is null`);
  }
  if (leaving.length > 0) {
    keys.push(`select ${list} from ${table} where ${isLeaving}`);
  }
  const { rows, within } =
    keys.length > 0
      ? await writer.find(name, [lookupBy(key, `(${unionAll(keys)})`)])
      : { rows: `select * from ${table} where false`, within: "false" };
  const touched = `select * from (${rows}) as found where ${isLeaving} or ${inPlay}`;
  return { ...(await writer.stage(touched)), within };
}

function contendersOf(
  context: Context,
  source: Source,
  admitted: readonly Batch[],
  arrived: string,
  staying: readonly string[],
  endings: readonly Endings[],
): string {
  const list = contenderList(source);
  const sound = unionAll([
    `select ${list} from ${arrived} as arrived where _fate is null`,
    ...staying,
  ]);
  const isAlias = cameAsAlias(context, source, admitted) ?? "false";
  const asArrived = namesOf(arrivalColumns(source)).filter((name) => name !== "_ended_by");
  return `(
    select ${asArrived.join(", ")}, ${endedBy(endings, "sound")} as _ended_by,
      ${isAlias} as _is_alias, ${identifiers(namesOf(source.columns))}
    from (${sound}) as sound
  )`;
}

function withUnsound(source: Source, ranked: string, arrived: string): string {
  return unionAll([
    `select * from (${ranked}) as ranked`,
    `select ${contenderList(source)}, _fate from ${arrived} as arrived where _fate is not null`,
  ]);
}
