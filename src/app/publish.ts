import { buildAndPublish } from "../build/publish.js";
import type { Engine } from "../engine/engine.js";
import { exportsOf, runExports } from "../export/exports.js";
import type { Landed } from "../ingest/landing/land.js";
import { odsTable } from "../ingest/tables.js";
import type { Project } from "../project/project.js";
import { namesOf } from "../sql/types.js";
import { sum } from "../support/collections.js";
import { wallClock } from "../support/time.js";
import { BATCHES } from "../warehouse/batches.js";
import { contextOf } from "../warehouse/context.js";
import { exportSubject } from "../warehouse/exports.js";
import { addRecords, putRecords, readRecords, removeRecords } from "../warehouse/records.js";
import { FAILURES, type Finding, lastRun, nextRunId, RUNS } from "../warehouse/state.js";
import { countRun } from "./counting.js";
import { expire } from "./life-cycle/expire.js";
import { holdFinding, suspects, withNextSteps } from "./remedies.js";
import { type RunReport, reportOf } from "./run-report.js";
import { sourcesAmong, type Work } from "./selector.js";
import { findUnread } from "./unread.js";
import { noteProject } from "./valid-project.js";
import type { Workspace } from "./workspace.js";

export interface Publication {
  work: Work;
  /** Further tables to build, for which no files were looked for. */
  outdated?: readonly string[];
  isFull: boolean;
  clock: string;
  /** Absent if no files were looked for. */
  landed?: Landed;
  start: number;
}

export async function publish(
  workspace: Workspace,
  engine: Engine,
  project: Project,
  { work, outdated = [], isFull, clock, landed, start }: Publication,
): Promise<RunReport> {
  const id = nextRunId(await engine.read(lastRun));
  const elapsed = () => (performance.now() - start) / 1000;
  const startedAt = wallClock(new Date(performance.timeOrigin + start), project.timezone);
  const sources = namesOf(sourcesAmong(project, work.tables));
  const selected = new Set([...work.tables, ...outdated]);
  const context = contextOf(project, engine.dialect, clock);
  const onStart = (table: string) => workspace.onProgress?.(`Building ${table}`);
  const refusals = [...(landed?.refusals ?? [])];
  let failures: Finding[] = [];

  const options = { run: id, selected, isFull, isGauged: true, onStart };
  const published = await buildAndPublish(engine, context, options, async (writer, outcome) => {
    const held = await readRecords(writer, BATCHES, "standing = 'held'");
    failures = [
      ...refusals.flatMap(([, problems]) => problems),
      ...held
        .filter(({ source }) => sources.includes(source))
        .flatMap((batch) => holdFinding(batch) ?? []),
      ...withNextSteps(project, outcome.failures, await suspects(writer)),
    ];
    if (landed) {
      await removeRecords(writer, FAILURES, sources.map(odsTable));
      await putRecords(
        writer,
        FAILURES,
        refusals.map(([name, findings]) => ({ name: odsTable(name), run: id, findings })),
      );
    }
    const standing = await readRecords(writer, FAILURES, `name not like '${exportSubject("%")}'`);
    await addRecords(writer, RUNS, [
      {
        id,
        startedAt,
        clock,
        seconds: elapsed(),
        succeeded: failures.length === 0,
        isInterim: false,
        isClean: failures.length + standing.length === 0,
      },
    ]);
    await noteProject(writer, project);
    workspace.onProgress?.("Publishing");
  });

  const stale = [...published.failures.keys(), ...published.blocked];
  const current = new Set([...work.tables].filter((name) => !stale.includes(name)));
  const due = exportsOf(project, current).filter((own) => work.exports.includes(own));
  const sent = await runExports(engine, context, {
    run: id,
    due,
    isFull,
    onStart: (subject) => workspace.onProgress?.(`Sending the ${subject}`),
  });
  await countRun(workspace, project, published.built, work.exports);
  // A decision or an erasure changes nothing but what it is about.
  const expiry = await expire(workspace, engine, context, {
    tables: landed ? current : new Set(),
    exports: namesOf(due),
  });
  failures.push(...sent.failures, ...expiry.failures);

  const batches = await engine.read((reader) => readRecords(reader, BATCHES));
  const unread = (await findUnread(project, batches)).map(({ finding }) => finding);
  return {
    ...reportOf(published, clock, start),
    ok: failures.length === 0,
    received: sum(landed?.batches.map((batch) => batch.received) ?? []),
    exported: sent.exported,
    expired: expiry.expired,
    failures,
    warnings: [
      ...(landed?.warnings ?? []),
      ...published.warnings,
      ...sent.warnings,
      ...expiry.warnings,
      ...unread,
    ],
  };
}
