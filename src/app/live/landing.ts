// One commit of rows that have come between runs.
import type { Writer } from "../../engine/engine.js";
import type { Landing } from "../../ingest/landing/land-file.js";
import { prepareOds } from "../../ingest/landing/prepare.js";
import type { Project } from "../../project/project.js";
import { wallClock } from "../../support/time.js";
import { lastRun, nextRunId, readFact } from "../../warehouse/state.js";
import { changing, nowIn, type Workspace } from "../workspace.js";

/** Preparing reads every batch's record, so it is done once per edit or restore. */
const prepared = new WeakMap<Project, { restored: string | undefined; hashKey: string }>();

export function landLive<Outcome>(
  workspace: Workspace,
  project: Project,
  { scratch, onTurn }: { scratch: string; onTurn?: () => void },
  work: (writer: Writer, landing: Omit<Landing, "batches">) => Promise<Outcome>,
): Promise<Outcome> {
  return changing(workspace, project, async (engine) => {
    onTurn?.();
    const { restored, last } = await engine.read(async (reader) => ({
      restored: await readFact(reader, "restored"),
      last: await lastRun(reader),
    }));
    const before = prepared.get(project);
    const hashKey =
      before && before.restored === restored
        ? before.hashKey
        : await prepareOds(engine, project, [...project.sources.values()]);
    prepared.set(project, { restored, hashKey });
    const clock = wallClock(nowIn(workspace), project.timezone);
    const run = nextRunId(last);
    return engine.write((writer) => work(writer, { run, clock, scratch, hashKey }));
  });
}
