// Lineage and search. Both read only the project's files, so they work before the first run.
import { graphOf } from "../catalog/lineage/graph.js";
import { type Lineage, type LineageOptions, lineageOf } from "../catalog/lineage/lineage.js";
import { type SearchOptions, type SearchResult, search } from "../catalog/search/search.js";
import { loadSoundProject, type Workspace } from "./workspace.js";

export async function lineage(
  workspace: Workspace,
  name: string,
  options?: LineageOptions,
): Promise<Lineage> {
  return lineageOf(graphOf(await loadSoundProject(workspace)), name, options);
}

export async function searchProject(
  workspace: Workspace,
  words: string,
  options?: SearchOptions,
): Promise<SearchResult> {
  return search(await loadSoundProject(workspace), words, options);
}
