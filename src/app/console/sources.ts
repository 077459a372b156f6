// The sources as they are declared, and what they have received.
import { feedsForUploads } from "../../ingest/landing/upload.js";
import { type Counts, countBatches } from "../../ingest/ledger.js";
import { refinedTable } from "../../ingest/tables.js";
import type { Feed, Project, Source, SourceColumn } from "../../project/project.js";
import { allOf } from "../../sql/clauses.js";
import { literal } from "../../sql/quote.js";
import { columnOf } from "../../sql/types.js";
import { Refused } from "../../support/problem.js";
import { suggest } from "../../support/words.js";
import { BATCHES, type Batch, type Hold } from "../../warehouse/batches.js";
import { readRecords } from "../../warehouse/records.js";
import type { Published } from "../workspace.js";

export const FEED_KINDS = ["files", "topic", "api", "load", "table"] as const;

export interface DeclaredColumn {
  name: string;
  type: string;
  required: boolean;
  personal: "mask" | "hash" | "drop" | null;
  map: string | null;
}

export interface SourceEntry {
  name: string;
  description?: string | undefined;
  key: string[];
  columns: DeclaredColumn[];
  feeds: { id: string; kind: (typeof FEED_KINDS)[number]; mode: Feed["mode"] }[];
  /** The feeds that can read a file that is handed in. */
  uploadFeeds: string[];
  batches: number;
  held: number;
  lastLandedAt: string | null;
}

export interface BatchEntry extends Pick<Batch, "id" | "feed" | "file" | "landedAt" | "standing"> {
  hold: Hold | null;
  counts: Counts;
}

export interface BatchFilter {
  standing?: Batch["standing"] | undefined;
  /** Only those with a lower number. */
  before?: number | undefined;
  limit: number;
}

export function sourceNamed({ sources }: Project, name: string): Source {
  const source = sources.get(name);
  if (!source) {
    const remedy = suggest(name, [...sources.keys()], "Declare it under sources/ first.");
    throw new Refused("missing", { cause: `There is no source "${name}".`, remedy });
  }
  return source;
}

export function describeColumn(column: SourceColumn): DeclaredColumn {
  const { name, type, required, personal = null, map = null } = column;
  return { name, type: columnOf(name, type).type, required, personal, map };
}

function kindOf({ files, topic, path, load }: Feed): SourceEntry["feeds"][number]["kind"] {
  if (files !== undefined) {
    return "files";
  }
  if (topic !== undefined) {
    return "topic";
  }
  if (path !== undefined) {
    return "api";
  }
  return load ? "load" : "table";
}

export async function sourceCatalog({ reader, context }: Published): Promise<SourceEntry[]> {
  const totals = await reader.query<{ source: string; batches: number; held: number; at: string }>(`
    select
      source,
      count(*) as batches,
      count(case when standing = 'held' then 1 end) as held,
      max(landed_at) as "at"
    from ${BATCHES.name}
    group by source`);
  return [...context.project.sources.values()].map((source) => {
    const { name, description, key } = source;
    const total = totals.find((one) => one.source === name);
    return {
      ...{ name, description, key },
      columns: source.columns.map(describeColumn),
      feeds: source.feeds.map((feed) => ({ id: feed.id, kind: kindOf(feed), mode: feed.mode })),
      uploadFeeds: feedsForUploads(source).map(({ id }) => id),
      batches: total?.batches ?? 0,
      held: total?.held ?? 0,
      lastLandedAt: total?.at ?? null,
    };
  });
}

/** Newest first, each with its line of the ledger. */
export async function listBatches(
  { reader }: Published,
  source: Source,
  { standing, before, limit }: BatchFilter,
): Promise<{ batches: BatchEntry[]; more: boolean }> {
  const condition = allOf([
    `source = ${literal(source.name)}`,
    ...(standing === undefined ? [] : [`standing = ${literal(standing)}`]),
    ...(before === undefined ? [] : [`id < ${before}`]),
  ]);
  const found = await readRecords(reader, BATCHES, condition, limit + 1);
  const page = found.slice(0, limit);
  // Counting only some batches needs the refined table, which a source's first build makes.
  const isBuilt = (await reader.tables()).includes(refinedTable(source.name));
  const counted = await countBatches(reader, source, isBuilt ? page : undefined);
  const batches = page.flatMap(({ id, feed, file, landedAt, standing: own, hold }) => {
    const counts = counted.find(({ batch }) => batch.id === id)?.counts;
    return counts ? [{ id, feed, file, landedAt, standing: own, hold, counts }] : [];
  });
  return { batches, more: found.length > limit };
}
