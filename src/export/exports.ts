// Brings each export's target up to the published tables. One that fails stops no other.
import { findingsOf } from "../build/findings.js";
import { type Databases, withDatabases } from "../connections/database.js";
import { type Engine, EngineError } from "../engine/engine.js";
import { storedBehind, withUpstream } from "../project/graph.js";
import type { Export, Project } from "../project/project.js";
import { namesOf } from "../sql/types.js";
import { fingerprint } from "../support/fingerprint.js";
import { messageOf, type Problem, TallyhouseError } from "../support/problem.js";
import { sentence } from "../support/words.js";
import type { Context } from "../warehouse/context.js";
import {
  EXPORTS,
  type ExportState,
  exportSubject,
  newExportState,
  sentTable,
} from "../warehouse/exports.js";
import { putRecords, readRecords, removeRecords } from "../warehouse/records.js";
import { lastOf } from "../warehouse/removals.js";
import { FAILURES, type Failure, readStates } from "../warehouse/state.js";
import { contentOf, tablesOfExport } from "./content.js";
import { archive, exportToFile } from "./files.js";
import { type Exported, type Job, saveState } from "./job.js";
import { exportToTable } from "./table/export-to-table.js";

export interface ExportOptions {
  run: number;
  /** Those whose tables this run has brought up to date. The others wait. */
  due: readonly Export[];
  isFull: boolean;
  onStart(subject: string): void;
}

export interface ExportOutcome {
  exported: Exported[];
  failures: Problem[];
  warnings: Problem[];
}

export function exportsOf(project: Project, tables: ReadonlySet<string>): Export[] {
  const all = [...project.exports.values()];
  return all.filter((own) => tablesOfExport(project, own).every((name) => tables.has(name)));
}

export async function runExports(
  engine: Engine,
  context: Context,
  options: ExportOptions,
): Promise<ExportOutcome> {
  const { project } = context;
  const { due } = options;
  const states = await engine.read((reader) => readRecords(reader, EXPORTS));
  const exported: Exported[] = [];
  const failed: Failure[] = [];
  const warnings: Problem[] = [];

  async function runOne(own: Export, databases: Databases): Promise<void> {
    const start = performance.now();
    const stored =
      states.find(({ name }) => name === own.name) ??
      (await saveState({ engine }, newExportState(own.name)));
    const job = {
      ...(await describeExport(engine, context, own)),
      ...{ engine, project, own, clock: context.asOf, isFull: options.isFull },
      warn: (warning: Problem) => warnings.push(warning),
    };
    const state = await archive(job, stored);
    const sent = await ("file" in own.to
      ? exportToFile(job, own.to.file, state)
      : exportToTable(job, await databases(own.to.connection), own.to.table, state));
    if (sent) {
      exported.push({ ...sent, name: own.name, seconds: (performance.now() - start) / 1000 });
    }
  }

  await withDatabases(project.connections, async (databases) => {
    for (const own of due) {
      const name = exportSubject(own.name);
      options.onStart(name);
      await runOne(own, databases).catch((error: unknown) => {
        failed.push({ name, run: options.run, findings: problemsOf(error, own) });
      });
    }
  });
  if (project.exports.size + states.length > 0) {
    await record(engine, project, namesOf(due), states, failed);
  }
  return { exported, failures: failed.flatMap(({ findings }) => findings), warnings };
}

function describeExport(
  engine: Engine,
  context: Context,
  own: Export,
): Promise<Pick<Job, "content" | "stamp" | "expiredBefore">> {
  const { project } = context;
  return engine.read(async (reader) => {
    const content = await contentOf({ reader, context, columns: new Map() }, own);
    const states = await readStates(reader);
    const tables = [...withUpstream(project, tablesOfExport(project, own))].map((name) =>
      states.get(name),
    );
    const versions = tables.map((state) => [state?.fingerprint, state?.version, state?.removals]);
    const horizons = storedBehind(project, tablesOfExport(project, own)).flatMap(
      (name) => states.get(name)?.removals?.expired ?? [],
    );
    const expiredBefore = horizons.length > 0 ? lastOf(horizons) : undefined;
    return { content, stamp: fingerprint([content, own.retain, versions]), expiredBefore };
  });
}

function problemsOf(error: unknown, { name, at }: Export): Problem[] {
  if (error instanceof TallyhouseError || error instanceof EngineError) {
    return findingsOf(error, at(), `The export ${name} cannot be computed`);
  }
  return [
    {
      place: at("to"),
      cause: `The export ${name} failed: ${sentence(messageOf(error))}`,
      remedy: "The warehouse is published all the same, and the next run catches up.",
    },
  ];
}

/** Also forgets the exports whose files are gone. Their targets stay as they are. */
function record(
  engine: Engine,
  { exports }: Project,
  tried: readonly string[],
  states: readonly ExportState[],
  failed: readonly Failure[],
): Promise<void> {
  return engine.write(async (writer) => {
    const gone = namesOf(states).filter((name) => !exports.has(name));
    for (const name of gone) {
      await writer.drop(sentTable(name));
    }
    await removeRecords(writer, EXPORTS, gone);
    const waiting = [...exports.keys()].filter((name) => !tried.includes(name)).map(exportSubject);
    const earlier = await readRecords(writer, FAILURES, `name like '${exportSubject("%")}'`);
    await removeRecords(
      writer,
      FAILURES,
      namesOf(earlier).filter((name) => !waiting.includes(name)),
    );
    await putRecords(writer, FAILURES, failed);
  });
}
