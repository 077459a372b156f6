import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { fingerprint } from "../support/fingerprint.js";
import { VERSION } from "../support/package.js";
import { type Problem, TallyhouseError, usageError } from "../support/problem.js";
import { APPROVALS_FILE, loadDecisions } from "./approvals.js";
import { loadBoards } from "./boards.js";
import { calendarModel, loadCalendar } from "./calendar.js";
import { linkMetricChecks } from "./checks.js";
import { loadConnections } from "./connections.js";
import { type Edits, ownFile, withEdits } from "./edits.js";
import { readVariables, type Unset, withVariables } from "./environment.js";
import { loadExports } from "./exports.js";
import { loadFixtures } from "./fixtures.js";
import { PROJECT_FILE, readFolder, readText } from "./folders.js";
import type { Loading } from "./loading.js";
import { loadMaps } from "./maps.js";
import { loadMetrics } from "./metrics.js";
import { loadPacks } from "./packs.js";
import type { Project } from "./project.js";
import { JOURNAL_FILE, UNFINISHED_RENAME } from "./renaming.js";
import { type ProjectFile, projectSchema } from "./schemas/project.js";
import { loadServing } from "./serving.js";
import { resolveSettings } from "./settings.js";
import { loadTables } from "./tables.js";
import { loadWords } from "./words.js";
import { parseYaml, validate } from "./yaml-file.js";

export interface LoadedProject {
  /** Without the parts that have problems. */
  project: Project;
  problems: Problem[];
}

/** Reads a project and its packs. Throws only if it cannot even tell which files belong to it. */
export async function loadProject(
  folder: string,
  edits: Edits = new Map(),
): Promise<LoadedProject> {
  const readAt = Date.now();
  if (!edits.has(JOURNAL_FILE) && existsSync(join(folder, JOURNAL_FILE))) {
    throw usageError(UNFINISHED_RENAME);
  }
  const problems: Problem[] = [];
  const text =
    edits.get(PROJECT_FILE) ?? (await readText(join(folder, PROJECT_FILE), PROJECT_FILE, problems));
  const parsed = parseYaml(text, { file: PROJECT_FILE, line: 1 }, problems);
  const yaml = parsed && withVariables(parsed, await readVariables(folder));
  const isUnreadable = !yaml || problems.length > 0;
  const unset = yaml?.unset ?? [];
  problems.push(...unset.map(({ problem }) => problem));
  if (isUnreadable || unset.some(({ path }) => path[0] === "engine")) {
    throw new TallyhouseError("usage", problems);
  }
  // A wrong value elsewhere in the file need not hide the mistakes of the other files.
  const config = validate(projectSchema, yaml, problems) ?? soundPartOf(yaml.data, problems);

  const beforePacks = problems.length;
  const wanted = config.packs.map((name, index) => ({ name, place: yaml.at("packs", index) }));
  const packs = await loadPacks(folder, wanted, problems);
  if (problems.length > beforePacks) {
    throw new TallyhouseError("usage", problems);
  }
  const files = [
    ...packs.flatMap((pack) => pack.files),
    ...withEdits(await readFolder(folder, "", undefined, problems), edits),
  ];
  const under = (start: string) => files.filter(({ path }) => path.toLowerCase().startsWith(start));

  const settings = resolveSettings(packs, config.settings, yaml.at, problems);
  const maps = loadMaps(under("maps/"), problems);
  const connections = loadConnections(config.connections, folder, yaml.at, problems);
  const loading: Loading = {
    problems,
    settings,
    connections,
    connectionNames: Object.keys(config.connections),
    mapNames: [...maps.keys()],
    tableNames: new Set(),
  };
  const days = loadCalendar(config.holidays, under, problems, config.timezone);
  const calendar = calendarModel(days);
  const { sources, tables } = loadTables(loading, under("sources/"), [
    calendar,
    ...under("models/"),
  ]);
  const project: Project = {
    name: config.name ?? basename(folder),
    folder,
    timezone: config.timezone,
    currency: config.currency,
    engine: config.engine,
    connections,
    packs: packs.map(({ pack }) => pack),
    settings,
    maps,
    calendar: days,
    sources,
    ...loadMetrics(loading, under("metrics/"), tables),
    decisions: loadDecisions(under(APPROVALS_FILE), problems),
    boards: loadBoards(loading, under("boards/")),
    words: loadWords(under("words.yaml"), problems),
    exports: loadExports(loading, under("exports/")),
    ...loadServing(loading, config, yaml.at, {
      alerts: under("alerts/"),
      reports: under("reports/"),
    }),
    readFixtures: (found) => loadFixtures({ ...loading, problems: found }, packs, under("tests/")),
    files: [ownFile(PROJECT_FILE, text), ...files],
    readAt,
    fingerprint: fingerprint([
      VERSION,
      text,
      config.engine.type,
      [...settings],
      [calendar, ...files].map((file) => [file.label, file.text]),
    ]),
  };
  linkMetricChecks(loading, project);
  return { project, problems: problems.filter((problem) => !isEcho(problem, unset)) };
}

/** A value that lacks its variable is likely to be refused as well, which says nothing new. */
function isEcho(problem: Problem, unset: readonly Unset[]): boolean {
  const own = unset.map((one) => one.problem);
  return !own.includes(problem) && own.some(({ place }) => isDeepStrictEqual(place, problem.place));
}

function soundPartOf(data: unknown, problems: Problem[]): ProjectFile {
  const entries = Object.entries(typeof data === "object" && data !== null ? data : {});
  const isSound = ([key, value]: [string, unknown]) =>
    projectSchema.safeParse({ [key]: value }).success;
  // The default engine in place of the one that was meant would be another warehouse.
  if (entries.some((entry) => entry[0] === "engine" && !isSound(entry))) {
    throw new TallyhouseError("usage", problems);
  }
  return projectSchema.parse(Object.fromEntries(entries.filter(isSound)));
}
