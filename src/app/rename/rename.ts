// Gives a model another name, in the files and in the warehouse.
import type { Renaming } from "../../catalog/rename/sql.js";
import type { Engine } from "../../engine/engine.js";
import type { Project } from "../../project/project.js";
import { type Problem, TallyhouseError } from "../../support/problem.js";
import { readStates } from "../../warehouse/state.js";
import { check, validate } from "../check/check.js";
import { countRename } from "../counting.js";
import { warehouseFolderOf } from "../stored.js";
import {
  changing,
  inTurn,
  loadSoundProject,
  reading,
  soundOnly,
  type Workspace,
  withEngine,
} from "../workspace.js";
import { changeFiles, readJournal, refuseEdited, removeJournal, writeJournal } from "./journal.js";
import { leftoversOf } from "./leftovers.js";
import { type Move, moveTables, prepareMove } from "./move.js";
import { loadAs, noSuchTable, type Plan, planRename, wouldBreak } from "./plan.js";
import { markRename } from "./superseded.js";

export interface RenameOptions {
  /** Only tells what would be done. */
  dryRun?: boolean | undefined;
}

export interface RenameReport extends Renaming {
  files: { path: string; change: "added" | "removed" | "edited" }[];
  /** Whether the warehouse had the table under its old name. */
  isMoved: boolean;
  warnings: Problem[];
}

export async function rename(
  given: Workspace,
  from: string,
  to: string,
  { dryRun }: RenameOptions = {},
): Promise<RenameReport> {
  // A server's last good version may not be what the files say, and those are what is edited.
  const workspace = { ...given, project: undefined };
  const project = await loadSoundProject(workspace);
  const isInFiles = !project.tables.has(from) && project.tables.has(to);
  const plan = await (isInFiles ? planCatchingUp : planChecked)(workspace, project, { from, to });
  if (dryRun) {
    return reportOf(
      plan,
      await reading(workspace, project, ({ reader }) => prepareMove(reader, plan)),
    );
  }
  return changing(workspace, project, (engine) => carryOut(workspace, engine, plan));
}

/** Completes a rename that was cut short, wherever that was. */
export async function finishRename(workspace: Workspace): Promise<RenameReport> {
  const { folder } = workspace;
  const journal = await readJournal(folder);
  const soundAs = async (side: "before" | "after") =>
    soundOnly(await loadAs(side, folder, journal.files));
  const plan = { ...journal, before: await soundAs("before"), after: await soundAs("after") };
  return inTurn(workspace, () =>
    withEngine(workspace, plan.after, "write", (engine) => carryOut(workspace, engine, plan)),
  );
}

async function planChecked(workspace: Workspace, project: Project, renaming: Renaming) {
  const plan = await planRename(project, renaming);
  workspace.onProgress?.("Checking the project");
  const problems: Problem[] = [];
  plan.after.readFixtures(problems);
  await validate(workspace, { project: plan.after, problems }).catch(async (error: unknown) => {
    // Mistakes that were there before are told as they are.
    await check(workspace);
    throw error instanceof TallyhouseError ? wouldBreak(renaming, error.problems) : error;
  });
  return plan;
}

/** The files were renamed in another checkout, and this warehouse is yet to follow. */
async function planCatchingUp(workspace: Workspace, project: Project, { from, to }: Renaming) {
  const states = await reading(workspace, project, ({ reader }) => readStates(reader));
  if (!states.has(from)) {
    throw noSuchTable(project, from);
  }
  await validate(workspace, { project, problems: [] });
  const back = await planRename(project, { from: to, to: from });
  return { from, to, before: back.after, after: project, files: [] };
}

/** The journal is written just before the commit, so an error until then leaves nothing behind. */
async function carryOut(workspace: Workspace, engine: Engine, plan: Plan): Promise<RenameReport> {
  const { folder, onProgress } = workspace;
  const { from, to, files } = plan;
  const move = await engine.write(async (writer) => {
    const prepared = await prepareMove(writer, plan);
    if (prepared) {
      onProgress?.(`Moving ${from}`);
      await moveTables(writer, plan, prepared);
    }
    if (files.length > 0) {
      await refuseEdited(folder, files);
      await writeJournal(folder, { from, to, files });
    }
    onProgress?.("Publishing");
    return prepared;
  });
  await countRename(workspace, plan.after, move?.names ?? new Map());
  if (files.length > 0) {
    onProgress?.("Rewriting the files");
    await changeFiles(folder, files);
    await markRename(warehouseFolderOf(workspace));
    await removeJournal(folder);
  }
  return reportOf(plan, move);
}

function reportOf(plan: Plan, move: Move | undefined): RenameReport {
  const files = plan.files.map(({ path, before, after }) => ({
    path,
    change: changeOf(before, after),
  }));
  const { from, to } = plan;
  return { from, to, files, isMoved: move !== undefined, warnings: leftoversOf(plan) };
}

function changeOf(before: string | null, after: string | null) {
  if (before === null) {
    return "added" as const;
  }
  return after === null ? ("removed" as const) : ("edited" as const);
}
