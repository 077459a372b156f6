// How a file would be read. The real reading is done, but in a warehouse of its own that is thrown away.
import { randomBytes } from "node:crypto";
import { join } from "node:path";
import type { Reader, Result, Writer } from "../../engine/engine.js";
import { embeddedConfig } from "../../engine/open.js";
import type { Arrival } from "../../ingest/landing/arrivals.js";
import { createOds } from "../../ingest/landing/ods.js";
import { inspectUpload, landUpload, type Upload } from "../../ingest/landing/upload.js";
import { type Counts, totalOf } from "../../ingest/ledger.js";
import { refine } from "../../ingest/refine/refine.js";
import { storeRejects } from "../../ingest/refine/rejects.js";
import { headerFor, selectOf } from "../../ingest/refine/shapes.js";
import { hasFate } from "../../ingest/tables.js";
import type { Feed, Project, Source } from "../../project/project.js";
import { identifiers } from "../../sql/quote.js";
import { namesOf } from "../../sql/types.js";
import type { Problem } from "../../support/problem.js";
import { wallClock } from "../../support/time.js";
import { BATCHES, type Batch, type Hold, type Part, REJECTS } from "../../warehouse/batches.js";
import { type Context, contextOf } from "../../warehouse/context.js";
import { readRecords } from "../../warehouse/records.js";
import { changing, nowIn, reading, type Workspace } from "../workspace.js";
import { type Rejections, rejectionsOf } from "./rejections.js";
import { type DeclaredColumn, describeColumn } from "./sources.js";

const MOST_ROWS_SHOWN = 50;

type NamedBatch = Pick<Batch, "id" | "file">;

interface Judgement extends Rejections {
  /** Of the file alone: a row that is kept here may lose to one that the warehouse has. */
  counts: Counts;
  hold: Hold | null;
  sample: Result;
  rejects: Result;
}

export interface FilePreview extends Judgement {
  /** As its batch would be named. */
  file: string;
  feed: string;
  mode: Feed["mode"];
  /** The batch that has this content already, so that nothing would be loaded. */
  repeats: NamedBatch | null;
  replaces: NamedBatch[];
  parts: Pick<Part, "origin" | "delimiter" | "rows">[];
  /** Each comes from a header of the file, from the feed's SQL, or from neither. */
  columns: (DeclaredColumn & { header: string | null; select: string | null })[];
  warnings: Problem[];
}

/** `folder` is an empty one, which the caller removes. */
export async function previewFile(
  workspace: Workspace,
  project: Project,
  upload: Upload,
  folder: string,
): Promise<FilePreview> {
  const batches = await reading(workspace, project, ({ reader }) => readRecords(reader, BATCHES));
  const inspected = await inspectUpload(upload, batches);
  const { arrival, verdict } = inspected;
  const news = verdict.kind === "news" ? verdict : { kind: "news" as const, replaces: [] };
  const clock = wallClock(nowIn(workspace), project.timezone);
  // With the real key, the preview would tell the stored hash of any guess.
  const hashKey = randomBytes(32).toString("hex");
  const landing = { run: 0, clock, scratch: join(folder, "unpacked"), hashKey, batches };
  const aside = { ...project, folder, engine: embeddedConfig(project.engine) };
  const named = ({ id, file }: Batch) => ({ id, file });

  return changing({ folder, signal: workspace.signal }, aside, (engine) =>
    engine.write(async (writer) => {
      await createOds(writer, upload.source);
      const { batch, warnings } = await landUpload(writer, inspected, news, landing);
      const context = contextOf(aside, writer.dialect, clock);
      return {
        ...(await judge(writer, context, upload.source, batch)),
        file: arrival.file,
        feed: arrival.feed.id,
        mode: arrival.feed.mode,
        repeats: "of" in verdict ? named(verdict.of) : null,
        replaces: batches.filter(({ id }) => batch.replaces.includes(id)).map(named),
        parts: batch.parts.map(({ origin, delimiter, rows }) => ({ origin, delimiter, rows })),
        columns: originsOfColumns(arrival, batch),
        warnings,
      };
    }),
  );
}

function originsOfColumns({ source, feed }: Arrival, { parts }: Batch): FilePreview["columns"] {
  const headers = parts.flatMap((part) => part.headers);
  return source.columns.map((column) => ({
    ...describeColumn(column),
    header: headerFor(feed, { headers }, column.name)?.header ?? null,
    select: selectOf(feed, column.name) ?? null,
  }));
}

async function judge(
  writer: Writer,
  context: Context,
  source: Source,
  batch: Batch,
): Promise<Judgement> {
  const first = await refine(writer, context, source, [batch], true);
  const hold = first.batches[0]?.hold ?? null;
  // A held batch gives no rows, but its sender wants to see what accepting it would bring.
  const refinement = hold?.canAccept
    ? await refine(writer, context, source, [{ ...batch, decision: "accepted" }], true)
    : first;
  await storeRejects(writer, source, refinement);
  const { table } = await writer.stage(refinement.after);
  const fates = await writer.query<{ fate: keyof Counts; total: number }>(
    `select _fate as fate, count(*) as total from ${table} where not ${hasFate("merged")} group by 1`,
  );
  const counts = { ...totalOf([]), received: batch.received };
  for (const { fate, total } of fates) {
    counts[fate] = total;
  }
  const kept = `
    select _line, ${identifiers(namesOf(source.columns))}
    from ${table} where ${hasFate("kept")} order by _part, _line`;
  const rejected = `select origin, line, "column", reason, raw from ${REJECTS.name} order by 1, 2`;
  return {
    counts,
    hold,
    sample: await firstRows(writer, kept),
    rejects: await firstRows(writer, rejected),
    ...(await rejectionsOf(writer, source.name)),
  };
}

async function firstRows(reader: Reader, sql: string): Promise<Result> {
  const limited = `${sql} limit ${MOST_ROWS_SHOWN}`;
  return { columns: await reader.describe(limited), rows: await reader.query(limited) };
}
