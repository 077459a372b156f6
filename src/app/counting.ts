// Notes reads and builds in the daybook. None of this waits for anything, or can fail its caller.
import { join } from "node:path";
import type { BuiltTable } from "../build/pass.js";
import {
  type Entries,
  type Named,
  ofBuild,
  ofLanding,
  ofPresence,
  ofRead,
} from "../catalog/use/entries-of.js";
import { daybookFolder, enter, noteMove, writeAndTidy } from "../control/daybook.js";
import { type ReaderKind, tableKey } from "../control/entries.js";
import type { Export, Project } from "../project/project.js";
import { dayOf, wallClock } from "../support/time.js";
import type { Batch } from "../warehouse/batches.js";
import { nowIn, WAREHOUSE_FOLDER, type Workspace } from "./workspace.js";

/** By the machine's clock, whatever a run's own is set to. */
export function daybookOf(workspace: Workspace, { timezone }: Project) {
  return {
    folder: daybookFolder(join(workspace.folder, WAREHOUSE_FOLDER)),
    today: dayOf(wallClock(nowIn(workspace), timezone)),
  };
}

function count(workspace: Workspace, project: Project, entries: Entries): void {
  if (entries.length > 0) {
    const { folder, today } = daybookOf(workspace, project);
    enter(folder, today, entries);
  }
}

/** `start` is of `performance.now()`. */
function secondsSince(start: number): number {
  return Math.round(performance.now() - start) / 1000;
}

export function countRead(
  workspace: Workspace,
  project: Project,
  { by = "people", start, ...named }: Named & { by?: ReaderKind | undefined; start?: number },
): void {
  const seconds = start === undefined ? 0 : secondsSince(start);
  count(workspace, project, ofRead(project, by, named, seconds));
}

export function countLanding(
  workspace: Workspace,
  project: Project,
  batches: readonly Batch[],
  start: number,
): void {
  count(workspace, project, ofLanding(batches, secondsSince(start)));
}

export function countBuilds(workspace: Workspace, project: Project, built: readonly BuiltTable[]) {
  const entries = built.flatMap((table) => ofBuild(project, table));
  count(workspace, project, entries);
}

/** A table keeps its counts under its new name. */
export async function countRename(
  workspace: Workspace,
  project: Project,
  names: ReadonlyMap<string, string>,
): Promise<void> {
  const { folder, today } = daybookOf(workspace, project);
  for (const [from, to] of names) {
    await noteMove(folder, today, tableKey(from), tableKey(to)).catch(() => {});
  }
}

/** An export counts even if its target was up to date. */
export function countRun(
  workspace: Workspace,
  project: Project,
  built: readonly BuiltTable[],
  exports: readonly Export[],
): Promise<void> {
  count(workspace, project, ofPresence(project));
  countBuilds(workspace, project, built);
  for (const { model, metrics } of exports) {
    countRead(workspace, project, { by: "exports", metrics, tables: model ? [model] : [] });
  }
  return writeAndTidy();
}
