// Who wrote a definition decides what can be done about it.
import { relative } from "node:path";
import {
  isGenerated,
  isModel,
  type Model,
  type Pack,
  type Project,
} from "../../project/project.js";
import type { Locate } from "../../project/yaml-file.js";

interface Defined {
  at: Locate;
}

/** A pack's file that the project adapts or replaces is the project's. */
export function packOf({ packs, folder }: Project, { at }: Defined): Pack | undefined {
  const { file } = at();
  return packs.find((pack) =>
    file.startsWith(pack.isBuiltIn ? `(${pack.name} pack) ` : `${relative(folder, pack.folder)}/`),
  );
}

export function isOwn(project: Project, defined: Defined): boolean {
  return !packOf(project, defined) && !defined.at().file.startsWith("(built in) ");
}

/** The stored models whose SQL is the company's to change: its own, and those of its own packs. */
export function editableModels(project: Project): Model[] {
  return [...project.tables.values()]
    .filter(isModel)
    .filter((model) => model.kind === "table" && !isGenerated(model))
    .filter((model) => isOwn(project, model) || packOf(project, model)?.isBuiltIn === false);
}
