import { existsSync } from "node:fs";
import { join } from "node:path";
import { builtInPacks } from "../project/packs.js";
import type { Project } from "../project/project.js";
import { runSimulator, type Simulation, type Simulator, type Written } from "../simulate/index.js";
import { PACKAGE_FOLDER } from "../support/package.js";
import { usageError } from "../support/problem.js";
import { dayOf } from "../support/time.js";
import { suggest } from "../support/words.js";
import { clockFor } from "./run-clock.js";
import { loadSoundProject, nowIn, type Workspace } from "./workspace.js";

export interface SimulateRequest {
  pack: string;
  /** About how many rows of the pack's main source. */
  rows: number;
  days?: number | undefined;
  seed?: number | undefined;
  /** When the simulated days end. Default: last midnight, so that a seed gives the same files all day. */
  until?: string | undefined;
  /** For how long the company goes on after `until`, in rows that are not written. */
  daysAfter?: number | undefined;
  filesPer?: "day" | "period" | undefined;
}

export function simulatedPacks(): string[] {
  return builtInPacks().filter((name) =>
    existsSync(join(PACKAGE_FOLDER, "dist/packs", name, "simulator")),
  );
}

export async function simulate(workspace: Workspace, request: SimulateRequest): Promise<Written[]> {
  const project = await loadSoundProject(workspace);
  const simulator = await simulatorOf(project, request.pack);
  const simulation = simulationOf(workspace, project, request);
  workspace.onProgress?.(`Simulating ${request.pack}`);
  return runSimulator(simulator, {
    ...simulation,
    inbox: join(project.folder, "inbox"),
    filesPer: request.filesPer ?? "day",
  });
}

export async function simulatorOf(project: Project, pack: string): Promise<Simulator> {
  if (!simulatedPacks().includes(pack)) {
    throw usageError({
      cause: `There is no simulator for "${pack}".`,
      remedy: suggest(pack, simulatedPacks(), ""),
    });
  }
  if (!project.packs.some(({ name }) => name === pack)) {
    throw usageError({
      cause: `The project does not use the ${pack} pack.`,
      remedy: "Add it under packs in tallyhouse.yaml.",
    });
  }
  const module = (await import(`../../packs/${pack}/simulator/index.js`)) as {
    simulate: Simulator;
  };
  return module.simulate;
}

/** The request with its defaults filled in. */
export function simulationOf(
  workspace: Workspace,
  project: Project,
  { rows, days = 30, seed = 1, until, daysAfter }: SimulateRequest,
): Simulation {
  const clock = clockFor(project, until, undefined, nowIn(workspace));
  const end = until === undefined ? `${dayOf(clock)} 00:00:00` : clock;
  return { rows, days, seed, until: end, daysAfter };
}
