// Hides what was stored before a column was declared personal.
import type { Writer } from "../../engine/engine.js";
import { withDownstream } from "../../project/graph.js";
import type { Project, Source } from "../../project/project.js";
import { isIn } from "../../sql/clauses.js";
import { identifier, tableName } from "../../sql/quote.js";
import { namesOf } from "../../sql/types.js";
import { groupBy } from "../../support/collections.js";
import { BATCHES, type Batch, idsOf, type Part } from "../../warehouse/batches.js";
import { addRecords, putRecords, readRecords } from "../../warehouse/records.js";
import { CHECKS, FAILURES, type Finding, TABLES } from "../../warehouse/state.js";
import { feedOf } from "../feeds/feed-of.js";
import { odsTable } from "../tables.js";
import { storedCell, storedText, withPersonalMarked } from "./personal.js";

/** The tables of `dwd` and below follow when they are next built. */
export async function hideExposed(
  writer: Writer,
  project: Project,
  sources: readonly Source[],
  hashKey: string,
): Promise<void> {
  const batches = await readRecords(writer, BATCHES);
  for (const source of sources) {
    const exposed = batches.filter((batch) => isExposed(source, batch));
    if (exposed.length > 0) {
      const hidden = exposed.map((batch) => marked(source, batch));
      await rewriteOds(writer, source, exposed, hashKey);
      await putRecords(writer, BATCHES, hidden);
      await demandRebuild(writer, `dwd.${source.name}`);
      await forgetSamples(writer, withDownstream(project, [`dwd.${source.name}`]));
    }
  }
}

function isExposed(source: Source, batch: Batch): boolean {
  const isOwn = batch.source === source.name;
  return isOwn && JSON.stringify(marked(source, batch).parts) !== JSON.stringify(batch.parts);
}

function marked(source: Source, batch: Batch): Batch {
  const feed = feedOf(source, batch);
  return { ...batch, parts: batch.parts.map((part) => withPersonalMarked(source, feed, part)) };
}

/** The part's columns, each with the method that has yet to be applied to it, if any. */
function stillToHide(source: Source, batch: Batch, part: Part) {
  const { headers } = withPersonalMarked(source, feedOf(source, batch), part);
  return headers.map(({ column, hidden }, at) => ({
    column,
    method: hidden === part.headers[at]?.hidden ? undefined : hidden,
  }));
}

async function rewriteOds(
  writer: Writer,
  source: Source,
  exposed: readonly Batch[],
  hashKey: string,
): Promise<void> {
  const table = odsTable(source.name);
  const columns = namesOf(await writer.describe(`select * from ${tableName(table)}`));
  const parts = exposed.flatMap((batch) =>
    batch.parts.map((part) => ({ id: part.id, cells: stillToHide(source, batch, part) })),
  );
  for (const alike of groupBy(parts, (part) => part.cells)) {
    const values = columns.map((name) => {
      const cell = alike[0].cells.find(({ column }) => column === name);
      if (cell) {
        return storedCell(writer.dialect, source, identifier(name), cell.method, hashKey);
      }
      return name === "_text" ? storedText(writer.dialect, source) : identifier(name);
    });
    const list = values.map((value, at) => `${value} as v${at}`).join(", ");
    const isAlike = isIn("_part", idsOf(alike));
    const hidden = await writer.stage(`select ${list} from ${tableName(table)} where ${isAlike}`);
    await writer.remove(table, isAlike);
    await writer.append(table, columns, `select * from ${hidden.table}`);
    await writer.discard(hidden);
  }
}

/** The edit alone would not do: it may be taken back before a build succeeds. */
export async function demandRebuild(writer: Writer, table: string): Promise<void> {
  const states = await readRecords(writer, TABLES, isIn("name", [table]));
  const outdated = states.map((state) => ({ ...state, fingerprint: "" }));
  await putRecords(writer, TABLES, outdated);
}

/**
 * The rows that failed checks have kept as examples may show the values too. Without `tables`, it
 * forgets all, also those of tables that the project no longer has.
 */
export async function forgetSamples(writer: Writer, tables?: ReadonlySet<string>): Promise<void> {
  const isAmong = (column: string) => (tables ? isIn(column, [...tables]) : "true");
  const withoutSample = (finding: Finding) => ({ ...finding, sample: undefined });

  const isFailedCheck = `not passed and ${isAmong('"table"')}`;
  const results = (await readRecords(writer, CHECKS, isFailedCheck)).map((result) => ({
    ...result,
    finding: result.finding && withoutSample(result.finding),
  }));
  await writer.remove(CHECKS.name, isFailedCheck);
  await addRecords(writer, CHECKS, results);

  const failures = (await readRecords(writer, FAILURES, isAmong("name"))).map((failure) => ({
    ...failure,
    findings: failure.findings.map(withoutSample),
  }));
  await putRecords(writer, FAILURES, failures);
}
