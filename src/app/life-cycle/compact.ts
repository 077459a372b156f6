// Gives the space of removed rows back to the disk.

import type { Compaction, Engine } from "../../engine/engine.js";
import { type Problem, problemsIn, Stopped } from "../../support/problem.js";
import { sentence } from "../../support/words.js";
import { changing, projectOf, type Workspace } from "../workspace.js";

/** Works even while the project's files have mistakes. */
export async function compact(workspace: Workspace): Promise<Compaction> {
  const { project } = await projectOf(workspace);
  return changing(workspace, project, (engine) => {
    workspace.onProgress?.("Compacting");
    return engine.compact();
  });
}

/** After other work, which stands whether or not this succeeds. Gives the reasons if it does not. */
export async function tryToCompact(workspace: Workspace, engine: Engine): Promise<Problem[]> {
  workspace.onProgress?.("Compacting");
  try {
    await engine.compact();
    return [];
  } catch (error) {
    if (error instanceof Stopped) {
      throw error;
    }
    return problemsIn(error).map(({ cause, remedy }) => ({
      cause: `Removed rows may still be in the warehouse's files. ${sentence(cause)}`,
      remedy,
    }));
  }
}
