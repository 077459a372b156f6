// Every received row is in exactly one column of the ledger. `received` is counted on landing and
// the others from the tables that hold the rows, so their agreement is evidence, not arithmetic.
// Rows that have left for good were counted in `ods` as they left.
import type { Reader } from "../engine/engine.js";
import type { Source } from "../project/project.js";
import { isIn, unionAll } from "../sql/clauses.js";
import { literal, tableName } from "../sql/quote.js";
import { sum } from "../support/collections.js";
import { failure, type Problem } from "../support/problem.js";
import { BATCHES, type Batch, hasGrown, idsOf, REJECTS } from "../warehouse/batches.js";
import { readRecords } from "../warehouse/records.js";
import type { Refinement } from "./refine/refine.js";
import { hasFate, odsTable, refinedTable } from "./tables.js";

/** `pending` rows are in a batch that is held, or that no run has published yet. */
export const STANDINGS = [
  "kept",
  "duplicate",
  "rejected",
  "deleted",
  "filtered",
  "withdrawn",
  "expired",
  "erased",
  "pending",
] as const;

export type Counts = Record<"received" | (typeof STANDINGS)[number], number>;

export interface BatchCounts {
  batch: Batch;
  counts: Counts;
}

/** What refining added to the ledger. */
export type Tally = Pick<Counts, "received" | "duplicate" | "rejected">;

export function totalOf(all: readonly Counts[]): Counts {
  const names = ["received", ...STANDINGS] as const;
  return Object.fromEntries(
    names.map((name) => [name, sum(all.map((counts) => counts[name]))]),
  ) as Counts;
}

/** `only` limits the counting to some of the source's batches. */
export async function countBatches(
  reader: Reader,
  source: Source,
  only?: readonly Batch[],
): Promise<BatchCounts[]> {
  const batches = only ?? (await readRecords(reader, BATCHES, `source = ${literal(source.name)}`));
  if (batches.length === 0) {
    return [];
  }
  const standing = (...wanted: Batch["standing"][]) =>
    idsOf(batches.filter((batch) => wanted.includes(batch.standing)));
  const count = (name: string, table: string, condition: string) =>
    `select _batch as batch, ${name} as standing, count(*) as total from ${table} where ${condition} group by 1, 2`;
  const ods = tableName(odsTable(source.name));
  const rejects = `(select batch as _batch from ${REJECTS.name}) as rejects`;
  const selects = [
    count("'withdrawn'", ods, isIn("_batch", standing("withdrawn"))),
    count("'pending'", ods, isIn("_batch", standing("pending", "held"))),
    ...batches
      .filter(hasGrown)
      .map(({ id, refined }) => count("'pending'", ods, `_batch = ${id} and _line > ${refined}`)),
    count("'rejected'", rejects, isIn("_batch", standing("admitted"))),
  ];
  if (only || (await reader.tables()).includes(refinedTable(source.name))) {
    const isAsked = only ? isIn("_batch", idsOf(only)) : "true";
    const isCounted = `not ${hasFate("merged", "rejected")} and ${isAsked}`;
    selects.push(count("_fate", tableName(refinedTable(source.name)), isCounted));
  }
  const rows = await reader.query<{ batch: number; standing: keyof Counts; total: number }>(
    unionAll(selects),
  );
  const all = new Map(
    batches.map((batch) => {
      const { expired = 0, erased = 0 } = batch.removed ?? {};
      const counts = { ...totalOf([]), received: batch.received, expired, erased };
      return [batch.id, { batch, counts }];
    }),
  );
  for (const row of rows) {
    const counts = all.get(row.batch)?.counts;
    if (counts) {
      counts[row.standing] += row.total;
    }
  }
  return [...all.values()];
}

export function imbalanceIn({ batch, counts }: BatchCounts): Problem | undefined {
  const accounted = sum(STANDINGS.map((standing) => counts[standing]));
  if (accounted === counts.received) {
    return undefined;
  }
  return {
    place: { file: batch.file },
    cause: `Batch ${batch.id} of ${batch.source} brought ${counts.received} rows, but the ledger accounts for ${accounted}.`,
    remedy: `Run "tallyhouse run --full". If that does not mend it, ods was changed from outside: restore a backup.`,
  };
}

/** Recounts the batches that a refinement touched. `written` holds the rows that it wrote. */
export async function auditRefinement(
  reader: Reader,
  source: Source,
  { batches, read, reading, before }: Refinement,
  written: string,
): Promise<Tally> {
  const countsIn = (table: string, sign: number) => `
    select
      _batch as batch,
      ${sign} * count(case when ${hasFate("duplicate")} then 1 end) as duplicates,
      ${sign} * count(case when ${hasFate("rejected")} then 1 end) as rejects
    from ${table}
    group by 1`;
  const rows = await reader.query<{ batch: number; duplicates: number; rejects: number }>(
    unionAll([countsIn(written, 1), ...(before ? [countsIn(before.table, -1)] : [])]),
  );
  const wasRead = new Set(idsOf(read));
  const touched = new Set([...wasRead, ...rows.map(({ batch }) => batch)]);
  const counted = await countBatches(
    reader,
    source,
    batches.filter(({ id }) => touched.has(id)),
  );
  const imbalance = counted.map(imbalanceIn).find((problem) => problem !== undefined);
  if (imbalance) {
    throw failure(imbalance);
  }
  const admitted = new Set(idsOf(batches.filter(({ standing }) => standing === "admitted")));
  const parts = reading.parts.filter(({ batch }) => admitted.has(batch.id));
  const received = sum(parts.map(({ rows, after }) => rows - after));
  const rejected = sum(rows.map(({ rejects }) => Math.max(0, rejects)));
  // A withdrawal can turn more duplicates into winners than the new rows make.
  return { received, rejected, duplicate: Math.max(0, sum(rows.map((row) => row.duplicates))) };
}
