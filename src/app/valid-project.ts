import type { Engine, Writer } from "../engine/engine.js";
import type { Project } from "../project/project.js";
import { readFact, writeFact } from "../warehouse/state.js";
import { validate } from "./check/check.js";
import { changing, projectOf, type Workspace } from "./workspace.js";

/** Binding all SQL takes longer than a run with nothing to do, so it is done once per edit. */
export async function withValidProject<Outcome>(
  workspace: Workspace,
  work: (engine: Engine, project: Project) => Promise<Outcome>,
): Promise<Outcome> {
  const loaded = await projectOf(workspace);
  const { project, problems } = loaded;
  if (problems.length > 0) {
    await validate(workspace, loaded);
  }
  return changing(workspace, project, async (engine) => {
    const checked = await engine.read((reader) => readFact(reader, "checked_project"));
    if (!workspace.project && checked !== project.fingerprint) {
      workspace.onProgress?.("Checking the project");
      await validate(workspace, loaded);
    }
    return work(engine, project);
  });
}

/** The metrics are kept so that `diff` can tell what an edit of one does. */
export async function noteProject(writer: Writer, project: Project): Promise<void> {
  if ((await readFact(writer, "checked_project")) !== project.fingerprint) {
    await writeFact(writer, "checked_project", project.fingerprint);
    await writeFact(
      writer,
      "metrics",
      JSON.stringify({ metrics: [...project.metrics], settings: [...project.settings] }),
    );
  }
}
