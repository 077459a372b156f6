// Removes a person's rows from every layer, and keeps them out. Each step can be repeated, so after
// a crash the same command finishes the work.
import { randomUUID } from "node:crypto";
import { relative } from "node:path";
import { commitIf } from "../../engine/commit-if.js";
import type { Engine, Reader, Writer } from "../../engine/engine.js";
import { removeFromFile } from "../../export/archive.js";
import { forgetSamples } from "../../ingest/landing/exposed.js";
import { hashKeyOf, storedHashKey } from "../../ingest/landing/hash-key.js";
import { prepareOds } from "../../ingest/landing/prepare.js";
import { withDownstream, withUpstream } from "../../project/graph.js";
import { isModel, type Project, type Table } from "../../project/project.js";
import { retainOf } from "../../project/retention.js";
import { isIn } from "../../sql/clauses.js";
import { namesOf } from "../../sql/types.js";
import { sum, unique } from "../../support/collections.js";
import { type Problem, Refused, usageError } from "../../support/problem.js";
import { suggest } from "../../support/words.js";
import type { Context } from "../../warehouse/context.js";
import { exportSubject } from "../../warehouse/exports.js";
import { readRecords } from "../../warehouse/records.js";
import { FAILURES, readStates } from "../../warehouse/state.js";
import { publish, withValidProject } from "../run.js";
import { selectWork } from "../selector.js";
import { publishedIn, requireRun, type Workspace } from "../workspace.js";
import { type ArchivedRows, archivesIn, findArchived, settleArchives } from "./archives.js";
import { tryToCompact } from "./compact.js";
import {
  archivedDays,
  beyondReach,
  exportsAmong,
  removeEmptiedDays,
  type Unreached,
} from "./copies.js";
import { type Marked, markInModel, markInSource } from "./mark.js";
import { findTraces } from "./traces.js";
import { asStored, asTyped, type Wanted, type Where } from "./wanted.js";

export interface EraseOptions {
  where: Where;
  /** Only counts. */
  dryRun?: boolean | undefined;
}

export interface ErasureReport {
  /** False if a table or an export failed, and so may still have the rows. */
  ok: boolean;
  table: string;
  /** Received rows of a source, or frozen rows of a model. */
  rows: number;
  archived: { file: string; rows: number }[];
  /** The tables that are made from it. */
  below: string[];
  unreached: Unreached[];
  /** Where the values were still found afterwards, and what else is left to do. */
  warnings: Problem[];
  failures: Problem[];
}

interface Found extends Marked {
  wanted: Wanted[];
  archived: ArchivedRows[];
}

/** `name` is a source's, or that of a model with frozen or archived rows. */
export function erase(
  workspace: Workspace,
  name: string,
  { where, dryRun }: EraseOptions,
): Promise<ErasureReport> {
  const start = performance.now();
  return withValidProject(workspace, async (engine, project) => {
    const table = findErasable(project, name);
    const { context, states } = await engine.read(async (reader) => {
      const published = await publishedIn(reader, project);
      requireRun(published);
      return { context: published.context, states: await readStates(reader) };
    });
    const state = states.get(table.name);
    const columns = isModel(table) ? state?.columns : table.source.columns;
    if (!columns) {
      throw usageError({ cause: `${table.name} has not been built.`, remedy: "Name a source." });
    }
    const typed = asTyped(table.name, columns, where);
    for (const one of states.values()) {
      await settleArchives(context, one, retainOf(project.tables.get(one.name)));
    }
    await prepareOds(engine, project, [...project.sources.values()]);

    workspace.onProgress?.(`Searching ${table.name}`);
    const found = await search(engine, context, table, typed, dryRun ?? false);
    const reached = withDownstream(project, [table.name]);
    const archived = found.archived.filter(({ rows }) => rows > 0);
    const report: ErasureReport = {
      ok: true,
      table: table.name,
      rows: found.rows,
      archived: archived.map(({ path, rows }) => ({ file: relative(project.folder, path), rows })),
      below: [...reached].slice(1),
      unreached: await beyondReach(context, states, reached, {
        files: unique(found.files),
        unsearched: found.archived.filter(({ condition }) => !condition).map(({ path }) => path),
      }),
      warnings: [],
      failures: [],
    };
    if (dryRun) {
      return report;
    }

    const days = await engine.read((reader) => archivedDays(reader, context, reached));
    await engine.write(async (writer) => {
      for (const { path, condition = "false" } of archived) {
        await removeFromFile(writer, path, condition);
      }
      await forgetSamples(writer, new Set(project.tables.keys()));
    });
    const publication = {
      work: selectWork(project, {}),
      isFull: false,
      clock: context.asOf,
      start,
    };
    const { stale } = await publish(workspace, engine, project, publication);
    const failures = await engine.read((reader) => failuresAround(reader, project, reached));
    await engine.read((reader) => removeEmptiedDays(reader, context, reached, days));
    workspace.onProgress?.("Looking for what is left");
    const traces = await engine.write((writer) => findTraces(writer, context, found.wanted));
    const warnings = [...traces, ...(await tryToCompact(workspace, engine))];
    const ok = failures.length === 0 && !stale.some((one) => reached.has(one));
    return { ...report, ok, warnings, failures };
  });
}

/** A held batch, or trouble in tables that never had the rows, does not keep them from leaving. */
async function failuresAround(
  reader: Reader,
  project: Project,
  reached: ReadonlySet<string>,
): Promise<Problem[]> {
  const exports = namesOf(exportsAmong(project, reached)).map(exportSubject);
  const subjects = [...withUpstream(project, reached), ...exports];
  const failed = await readRecords(reader, FAILURES, isIn("name", subjects));
  const findings = failed.flatMap((one) => one.findings);
  return findings.map(({ place, cause, remedy }) => ({ place, cause, remedy }));
}

function findErasable({ sources, tables }: Project, typed: string): Table {
  const name = typed.replace(/^(ods|dwd)\./, "");
  const table = tables.get(sources.has(name) ? `dwd.${name}` : typed);
  if (table?.kind !== "source" && table?.kind !== "table") {
    const remedy = suggest(name, [...sources.keys()], `"tallyhouse ledger" lists the sources.`);
    throw new Refused("missing", { cause: `There is no source "${typed}".`, remedy });
  }
  return table;
}

async function search(
  engine: Engine,
  context: Context,
  table: Table,
  typed: Wanted[],
  isDryRun: boolean,
): Promise<Found> {
  const { folder } = context.project;
  // Any key will do for counting, where none has been made yet.
  const hashKey =
    isDryRun || isModel(table)
      ? ((await engine.read((reader) => storedHashKey(reader, folder))) ?? randomUUID())
      : await hashKeyOf(engine, folder);
  // Values are remembered only if something is found, so that a mistyped one bars nobody.
  return commitIf(
    engine,
    (writer) => mark(writer, context, table, typed, hashKey),
    ({ rows, archived }) => !isDryRun && rows + sum(archived.map((file) => file.rows)) > 0,
  );
}

async function mark(
  writer: Writer,
  context: Context,
  table: Table,
  typed: Wanted[],
  hashKey: string,
): Promise<Found> {
  const states = await readStates(writer);
  const wanted = isModel(table)
    ? typed
    : await asStored(writer, context, table.source, typed, hashKey);
  const archived: ArchivedRows[] = [];
  for (const archive of archivesIn(context, states).filter((one) => one.table === table.name)) {
    archived.push(...(await findArchived(writer, archive, wanted)));
  }
  const marked = isModel(table)
    ? await markInModel(writer, context, table, wanted, states)
    : await markInSource(writer, context, { source: table.source, hashKey }, wanted, {
        states,
        archived,
      });
  return { ...marked, wanted, archived };
}
