// A server, or a command that waited for its turn, may hold the project as it was before a rename.
// Its next build would drop the renamed table as abandoned.
import { existsSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Project } from "../../project/project.js";
import { JOURNAL_FILE, UNFINISHED_RENAME } from "../../project/renaming.js";
import { Refused } from "../../support/problem.js";

/** In the warehouse's folder. Holds the time of the last rename, in epoch milliseconds. */
const MARK = "renamed";

export async function markRename(directory: string): Promise<void> {
  await mkdir(directory, { recursive: true });
  await writeFile(join(directory, MARK), String(Date.now()));
}

export async function refuseSuperseded({ folder, readAt }: Project, directory: string) {
  if (existsSync(join(folder, JOURNAL_FILE))) {
    throw new Refused("busy", UNFINISHED_RENAME);
  }
  const renamedAt = Number(await readFile(join(directory, MARK), "utf8").catch(() => 0));
  // A mark in the future is from a clock that has been set back, and would refuse all work.
  if (readAt < renamedAt && renamedAt <= Date.now()) {
    const cause = "A table has been renamed since the project's files were read.";
    throw new Refused("busy", { cause, remedy: "Try again in a moment." });
  }
}
