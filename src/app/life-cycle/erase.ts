// Removes a person's rows from every layer, and keeps them out. Each step can be repeated, so after
// a crash the same command finishes the work.
import { relative } from "node:path";
import { hasFrozenRows } from "../../build/frozen.js";
import type { States } from "../../build/plan.js";
import type { Engine, Reader } from "../../engine/engine.js";
import { removeFromFile } from "../../export/archive.js";
import { forgetSamples } from "../../ingest/landing/exposed.js";
import { withDownstream, withUpstream } from "../../project/graph.js";
import { isModel, type Project, type Table } from "../../project/project.js";
import { retainOf } from "../../project/retention.js";
import { isIn } from "../../sql/clauses.js";
import { namesOf } from "../../sql/types.js";
import { unique } from "../../support/collections.js";
import { type Problem, Refused, usageError } from "../../support/problem.js";
import { suggest } from "../../support/words.js";
import type { Context } from "../../warehouse/context.js";
import { exportSubject } from "../../warehouse/exports.js";
import { readRecords } from "../../warehouse/records.js";
import { FAILURES, readStates } from "../../warehouse/state.js";
import { publish } from "../publish.js";
import { selectWork } from "../selector.js";
import { withValidProject } from "../valid-project.js";
import { publishedIn, requireRun, type Workspace } from "../workspace.js";
import { settleArchives } from "./archives.js";
import { tryToCompact } from "./compact.js";
import {
  archivedDays,
  beyondReach,
  exportsAmong,
  removeEmptiedDays,
  type Unreached,
} from "./copies.js";
import { type Found, search } from "./search.js";
import { findTraces } from "./traces.js";
import { asTyped, type Where } from "./wanted.js";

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

/** `name` is a source's, or that of a model with frozen or archived rows. */
export function erase(
  workspace: Workspace,
  name: string,
  { where, dryRun = false }: EraseOptions,
): Promise<ErasureReport> {
  const start = performance.now();
  return withValidProject(workspace, async (engine, project) => {
    const { context, states } = await engine.read(async (reader) => {
      const published = await publishedIn(reader, project);
      requireRun(published);
      return { context: published.context, states: await readStates(reader) };
    });
    const table = findErasable(project, name);
    const typed = asTyped(table.name, columnsOf(table, states), where);
    for (const state of states.values()) {
      await settleArchives(context, state, retainOf(project.tables.get(state.name)));
    }

    workspace.onProgress?.(`Searching ${table.name}`);
    const found = await search(engine, context, table, typed, dryRun);
    const reached = withDownstream(project, [table.name]);
    const archived = found.archived.filter(({ rows }) => rows > 0);
    const unsearched = found.archived.filter(({ condition }) => !condition);
    const report: ErasureReport = {
      ok: true,
      table: table.name,
      rows: found.rows,
      archived: archived.map(({ path, rows }) => ({ file: relative(project.folder, path), rows })),
      below: [...reached].slice(1),
      unreached: await beyondReach(context, states, reached, {
        files: unique(found.files),
        unsearched: unsearched.map(({ path }) => path),
      }),
      warnings: [],
      failures: [],
    };
    const outcome = dryRun ? {} : await carryOut(workspace, engine, context, found, reached, start);
    return { ...report, ...outcome };
  });
}

/** `reached` is the erased table and those below it. */
async function carryOut(
  workspace: Workspace,
  engine: Engine,
  context: Context,
  { archived, wanted }: Found,
  reached: ReadonlySet<string>,
  start: number,
): Promise<Pick<ErasureReport, "ok" | "warnings" | "failures">> {
  const { project, asOf: clock } = context;
  const days = await engine.read((reader) => archivedDays(reader, context, reached));
  await engine.write(async (writer) => {
    for (const { path, condition = "false" } of archived.filter(({ rows }) => rows > 0)) {
      await removeFromFile(writer, path, condition);
    }
    await forgetSamples(writer);
  });
  const publication = { work: selectWork(project, {}), isFull: false, clock, start };
  const { stale } = await publish(workspace, engine, project, publication);
  const failures = await engine.read((reader) => failuresAround(reader, project, reached));
  await engine.read((reader) => removeEmptiedDays(reader, context, reached, days));

  workspace.onProgress?.("Looking for what is left");
  const traces = await engine.write((writer) => findTraces(writer, context, wanted));
  const warnings = [...traces, ...(await tryToCompact(workspace, engine))];
  const ok = failures.length === 0 && !stale.some((name) => reached.has(name));
  return { ok, warnings, failures };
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
  if (!table) {
    const remedy = suggest(name, [...sources.keys()], `"tallyhouse ledger" lists the sources.`);
    throw new Refused("missing", { cause: `There is no source "${typed}".`, remedy });
  }
  return table;
}

/** Refuses a table whose rows all follow from those of others, since they would come back. */
function columnsOf(table: Table, states: States): readonly { name: string }[] {
  if (table.kind === "source") {
    return table.source.columns;
  }
  const state = states.get(table.name);
  const hasOwnRows = hasFrozenRows(table.name, states) || state?.removals?.expired;
  if (table.kind !== "table" || !state || !(hasOwnRows || table.retain)) {
    throw usageError({
      cause: `${table.name} has no frozen or archived rows, only such as follow from other tables.`,
      remedy: isModel(table)
        ? `Erase them from its sources, which "tallyhouse lineage ${table.name}" shows.`
        : `Erase them from ${table.source.name}.`,
    });
  }
  return state.columns;
}
