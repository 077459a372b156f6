// Works out what a rename does to the files, and changes nothing.
import { renameInApprovals } from "../../catalog/rename/approvals.js";
import { renameInFile } from "../../catalog/rename/files.js";
import { type Renaming, shortName } from "../../catalog/rename/sql.js";
import { APPROVALS_FILE } from "../../project/approvals.js";
import { type LoadedProject, loadProject } from "../../project/load.js";
import { isModel, type Model, type Project } from "../../project/project.js";
import { JOURNAL_FILE } from "../../project/renaming.js";
import { type Problem, TallyhouseError, usageError } from "../../support/problem.js";
import { suggest } from "../../support/words.js";
import type { FileChange } from "./journal.js";

const MODEL_NAME = /^(dim|dwd|dws|ads)\.[\p{Ll}\p{Lo}][\p{Ll}\p{Lo}\d_]*$/u;

/** The ends of the names of the tables that summaries keep beside another. */
const GENERATED_ENDINGS = ["_split", "_summarised"];

export interface Plan extends Renaming {
  before: Project;
  after: Project;
  /** Those that are yet to be changed. */
  files: FileChange[];
}

export async function planRename(before: Project, renaming: Renaming): Promise<Plan> {
  const model = modelToRename(before, renaming);
  const files = before.files.flatMap((file): FileChange[] => {
    const { path, text, pack } = file;
    const renamed = pack ? text : renameInFile(before, file, renaming);
    if (!model.isGenerated && file.label === model.at().file) {
      return [
        { path: movedPath(path, renaming), before: null, after: renamed },
        { path, before: text, after: null },
      ];
    }
    return renamed === text ? [] : [{ path, before: text, after: renamed }];
  });
  const loaded = await loadAs("after", before.folder, files);
  refuseBreaking(before, loaded, renaming);

  const approvals = before.files.find(({ path, pack }) => !pack && path === APPROVALS_FILE)?.text;
  const carried = approvals && renameInApprovals(approvals, renaming, before, loaded.project);
  if (approvals && carried && carried !== approvals) {
    files.push({ path: APPROVALS_FILE, before: approvals, after: carried });
  }
  const { project: after } = await loadAs("after", before.folder, files);
  return { ...renaming, before, after, files };
}

/** The project on one side of these changes, however many of them have been made. */
export function loadAs(side: "before" | "after", folder: string, files: readonly FileChange[]) {
  const edits = new Map(files.map((file) => [file.path, file[side]]));
  return loadProject(folder, edits.set(JOURNAL_FILE, null));
}

/** From old names to new: the table's, and those of the generated tables that are called after it. */
export function movesOf(before: Project, { from, to }: Renaming): Map<string, string> {
  const endings = GENERATED_ENDINGS.filter((ending) => {
    const table = before.tables.get(from + ending);
    return table && isModel(table) && table.isGenerated;
  });
  return new Map(["", ...endings].map((ending) => [from + ending, to + ending]));
}

/** A file in a sub-folder of its layer goes into the same one of the new layer. */
function movedPath(path: string, { to }: Renaming): string {
  const [models, , ...rest] = path.split("/");
  return [models, to.split(".")[0], ...rest.slice(0, -1), `${shortName(to)}.sql`].join("/");
}

function modelToRename(project: Project, { from, to }: Renaming): Model {
  const refusal = (cause: string, remedy: string) => usageError({ cause, remedy });
  const table = project.tables.get(from);
  const inAView = `Add the model ${to} with "kind: view", and select from ${from} there.`;
  if (!table) {
    throw noSuchTable(project, from);
  }
  if (!MODEL_NAME.test(to)) {
    throw refusal(
      `"${to}" cannot name a model.`,
      "Write dim, dwd, dws or ads, a dot, and lower-case letters, digits and _, such as dws.sales.",
    );
  }
  if (project.tables.has(to)) {
    throw refusal(`There is a table ${to} already.`, "Choose another name.");
  }
  if (!isModel(table) || table.standsInFor) {
    throw refusal(`${from} is named after a source, which its senders know by that name.`, inAView);
  }
  if (!project.files.some(({ label, pack }) => !pack && label === table.at().file)) {
    throw refusal(
      `${from} comes with a pack or with Tallyhouse, which knows it by that name.`,
      inAView,
    );
  }
  if (table.isGenerated && !project.summaries.some(({ name }) => name === from)) {
    throw refusal(`${from} is called after another table.`, "Rename that one.");
  }
  if (table.isGenerated && !to.startsWith("dws.")) {
    throw refusal(`${from} is a summary, and those lie in dws.`, `Choose dws.${shortName(to)}.`);
  }
  return table;
}

export function noSuchTable({ tables }: Project, name: string): TallyhouseError {
  const remedy = suggest(name, [...tables.keys()], "Name one in full, such as dws.sales.");
  return usageError({ cause: `There is no table "${name}".`, remedy });
}

/** The project must have the same tables as before, under their new names. */
function refuseBreaking(before: Project, { project, problems }: LoadedProject, renaming: Renaming) {
  const { from } = renaming;
  if (project.tables.has(from)) {
    throw usageError({
      cause: `${from} replaces a table of a pack or of Tallyhouse, which would come back.`,
      remedy: "Keep its name, and add a view with the new one.",
    });
  }
  const moves = movesOf(before, renaming);
  const lost = [...before.tables.values()]
    .filter(({ name }) => !project.tables.has(moves.get(name) ?? name))
    .map(({ name, at }) => ({ place: at(), cause: `${name} would be lost.`, remedy: "" }));
  if (problems.length + lost.length > 0) {
    throw wouldBreak(renaming, problems.length > 0 ? problems : lost);
  }
}

export function wouldBreak({ from, to }: Renaming, problems: readonly Problem[]): TallyhouseError {
  const summary = {
    cause: `With ${from} renamed to ${to}, the project would have mistakes. Nothing was changed.`,
    remedy: "Reword the places below, or choose another name.",
  };
  return new TallyhouseError("usage", [summary, ...problems]);
}
