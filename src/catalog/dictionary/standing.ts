// Whether a metric is approved. Only a digest can show that nothing has changed, so the word
// `approved` in a file that can be edited approves nothing.
import { PROJECT_FILE } from "../../project/folders.js";
import { loadProject } from "../../project/load.js";
import type { Metric, Project } from "../../project/project.js";
import type { Status } from "../../project/schemas/approval.js";
import { decisionsAbout, isDeprecated } from "./deprecation.js";
import { changesSince, type Ingredients, ingredientsOf } from "./ingredients.js";

export interface Event {
  status: Status;
  by: string;
  /** A built-in pack's approval has none. */
  at?: string | undefined;
  note?: string | undefined;
  instead?: string | undefined;
  /** Of an approval: what had changed since the one before. */
  changed: string[];
}

export interface Standing {
  status: Status;
  /** What has changed since its approval, which has therefore lapsed. */
  lapsedBy: string[];
  /** Its file says `approved`, but nobody has given an approval. */
  isUnsigned: boolean;
  /** Newest first. */
  history: Event[];
}

type Entry = Omit<Event, "changed"> & { covers?: Ingredients | undefined };

const shippedProjects = new WeakMap<Project, Promise<Project>>();

/** Every page of the web app asks for all of them. Each loaded project has metrics of its own. */
const standings = new WeakMap<Metric, Standing>();

export async function standingOf(project: Project, metric: Metric): Promise<Standing> {
  const standing = standings.get(metric) ?? (await findStanding(project, metric));
  standings.set(metric, standing);
  return standing;
}

async function findStanding(project: Project, metric: Metric): Promise<Standing> {
  const entries: Entry[] = [
    ...(await approvalByPack(project, metric)),
    ...decisionsAbout(project, metric),
  ];
  const now = entries.length > 0 ? ingredientsOf(project, metric) : {};
  const last = entries.at(-1);
  const history = historyOf(entries, now);
  if (isDeprecated(project, metric)) {
    return { status: "deprecated", lapsedBy: [], isUnsigned: false, history };
  }
  if (last?.status !== "approved") {
    const isUnsigned = !last && metric.status === "approved";
    return { status: "draft", lapsedBy: [], isUnsigned, history };
  }
  const lapsedBy = changesSince(last.covers ?? {}, now);
  const status = lapsedBy.length === 0 ? "approved" : "draft";
  return { status, lapsedBy, isUnsigned: false, history };
}

/** One approval may cover many metrics, so only what this one rests on is compared. */
function historyOf(entries: readonly Entry[], now: Ingredients): Event[] {
  const events = entries.map(({ status, by, at, note, instead, covers }, index) => {
    const earlier = entries.slice(0, index).findLast((entry) => entry.covers)?.covers;
    const differs = (name: string) => earlier && covers && earlier[name] !== covers[name];
    return { status, by, at, note, instead, changed: Object.keys(now).filter(differs) };
  });
  return events.toReversed();
}

/** A built-in pack approves what it ships, and nothing that a project has laid over that. */
async function approvalByPack(project: Project, { name, status }: Metric): Promise<Entry[]> {
  if (status !== "approved" || !project.packs.some(({ isBuiltIn }) => isBuiltIn)) {
    return [];
  }
  const loading = shippedProjects.get(project) ?? loadShipped(project);
  shippedProjects.set(project, loading);
  const shipped = await loading;
  const original = shipped.metrics.get(name);
  if (original?.status !== "approved") {
    return [];
  }
  const { pack } = shipped.files.find(({ label }) => label === original.at().file) ?? {};
  return [{ status, by: `pack ${pack?.name}`, covers: ingredientsOf(shipped, original) }];
}

/** The built-in packs alone, with their own settings. */
async function loadShipped({ folder, files, packs, timezone }: Project): Promise<Project> {
  const own = files.filter(({ pack }) => !pack);
  const edits = new Map<string, string | null>(own.map(({ path }) => [path, null]));
  const builtIn = packs.filter(({ isBuiltIn }) => isBuiltIn).map(({ name }) => name);
  edits.set(PROJECT_FILE, JSON.stringify({ timezone, packs: builtIn }));
  return (await loadProject(folder, edits)).project;
}
