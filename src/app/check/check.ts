import { type LoadedProject, loadProject } from "../../project/load.js";
import type { Project } from "../../project/project.js";
import { groupBy } from "../../support/collections.js";
import { type Problem, TallyhouseError } from "../../support/problem.js";
import { wallClock } from "../../support/time.js";
import { contextOf } from "../../warehouse/context.js";
import { type Workspace, withEngine } from "../workspace.js";
import { bindBoards } from "./bind-boards.js";
import { bindProject } from "./bind-project.js";
import { bindRetention } from "./bind-retention.js";
import { bindServing } from "./bind-serving.js";
import { withReaders } from "./side-by-side.js";

export interface CheckReport {
  sources: number;
  models: number;
  metrics: number;
  warnings: Problem[];
}

/** Throws every mistake of the project's files and SQL at once. Gives each table's columns. */
export async function validate(workspace: Workspace, { project, problems }: LoadedProject) {
  const now = wallClock(new Date(), project.timezone);
  const binding = await withEngine(workspace, project, "scratch", (engine) =>
    withReaders(engine, async (readers) => {
      const bound = await bindProject(readers, contextOf(project, engine.dialect, now));
      if (problems.length + bound.problems.length === 0) {
        bindRetention(bound);
        await bindServing(bound);
        await bindBoards(bound);
      }
      return bound;
    }),
  );
  const all = [...problems, ...binding.problems];
  if (all.length > 0) {
    throw new TallyhouseError(
      "usage",
      groupBy(all, (problem) => problem).map(([first]) => first),
    );
  }
  return binding.columns;
}

/** Needs no data, and does not touch the warehouse. */
export async function check(workspace: Workspace): Promise<CheckReport> {
  const loaded = await loadProject(workspace.folder);
  const { project, problems } = loaded;
  project.readFixtures(problems);
  await validate(workspace, loaded);
  const models = [...project.tables.values()].filter(
    ({ kind }) => kind === "table" || kind === "view",
  );
  return {
    sources: project.sources.size,
    models: models.length,
    metrics: project.metrics.size,
    warnings: doubtsAbout(project),
  };
}

/** What is valid but probably not meant. */
export function doubtsAbout(project: Project): Problem[] {
  const frozen = [...project.sources.values()].filter(
    ({ keep, feeds }) => keep === "earliest" && feeds.some(({ mode }) => mode === "snapshot"),
  );
  return frozen.map((source) => ({
    place: source.at("from"),
    cause: `${source.name} keeps each key's earliest row, so what changes in later snapshots is ignored.`,
    remedy: `If its rows change in place, set "keep: latest".`,
  }));
}
