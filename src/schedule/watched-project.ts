// Keeps the last version of the project that had no mistakes.
import { stat } from "node:fs/promises";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { validate } from "../app/check/check.js";
import { entriesOf } from "../catalog/search/entries.js";
import { definitionsIn, PROJECT_FILE } from "../project/folders.js";
import { loadProject } from "../project/load.js";
import { PACK_FILE } from "../project/packs.js";
import type { Project } from "../project/project.js";
import { fingerprint } from "../support/fingerprint.js";
import { describeProblem, type Problem, problemsIn, usageError } from "../support/problem.js";
import { createTurns } from "../support/turns.js";
import type { Service } from "./service.js";

export type WatchedProject = Pick<Service, "project" | "mistakes" | "refresh">;

/** Throws if the first version has mistakes. */
export async function watchProject(folder: string, log: Service["log"]): Promise<WatchedProject> {
  let folders = [folder];
  let seen = "";
  let mistakes: Problem[] = [];
  const inTurn = createTurns(1);

  /** Undefined if the files changed meanwhile, as in a checkout: those read may never have stood together. */
  async function load(): Promise<Project | undefined> {
    seen = await stampOf(folders);
    const loaded = await loadProject(folder);
    const packs = loaded.project.packs.filter(({ isBuiltIn }) => !isBuiltIn);
    folders = [folder, ...packs.map((pack) => pack.folder)];
    await validate({ folder }, loaded);
    // So that the first reader of the lineage or the search does not wait for them.
    entriesOf(loaded.project);
    return (await stampOf(folders)) === seen ? loaded.project : undefined;
  }

  let first: Project | undefined;
  while (!first) {
    first = await load();
  }
  let project = first;

  async function refresh(): Promise<void> {
    if ((await stampOf(folders)) === seen) {
      return;
    }
    try {
      const next = await load();
      if (next) {
        requireSameFooting(project, next);
        [project, mistakes] = [next, []];
        log("info", "Took up the changed project files.");
      }
    } catch (error) {
      mistakes = problemsIn(error);
      const told = mistakes.map(describeProblem).join(" ");
      log(
        "error",
        `The changed project files are not used, and the last good version runs on. ${told}`,
      );
    }
  }
  return { project: () => project, mistakes: () => mistakes, refresh: () => inTurn(refresh) };
}

/** Looked at, not watched: notifications of changes get lost on network shares and in containers. */
async function stampOf(folders: readonly string[]): Promise<string> {
  const stamps = folders.map(async (folder) => {
    const names = [PROJECT_FILE, PACK_FILE, ".env", ...(await definitionsIn(folder))];
    const described = names.map(async (name) => {
      const status = await stat(join(folder, name)).catch(() => undefined);
      return [name, status?.size, status?.mtimeMs, status?.ctimeMs];
    });
    return Promise.all(described);
  });
  return fingerprint(await Promise.all(stamps));
}

function requireSameFooting(running: Project, next: Project): void {
  const footingOf = ({ engine, server: { host, port, proxies } }: Project) =>
    Object.entries({ engine, "server.host": host, "server.port": port, "server.proxies": proxies });
  const before = footingOf(running);
  const changed = footingOf(next).find((entry, at) => !isDeepStrictEqual(entry, before[at]));
  if (changed) {
    throw usageError({
      place: { file: PROJECT_FILE },
      cause: `${changed[0]} cannot change while the server runs.`,
      remedy: "Restart it.",
    });
  }
}
