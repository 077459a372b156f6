// A simulated company, built and asked for its headline figures.
import { existsSync, readdirSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { collect } from "../build/findings.js";
import { PRINCIPALS } from "../control/access.js";
import type { Store } from "../control/store.js";
import type { Result } from "../engine/engine.js";
import type { Project } from "../project/project.js";
import { usageError } from "../support/problem.js";
import { addDays, canonicalZone, dayOf, wallClock } from "../support/time.js";
import { removeRecords } from "../warehouse/records.js";
import { createToken } from "./access/principals.js";
import { askMetrics } from "./answers.js";
import { init } from "./init.js";
import { run } from "./run.js";
import type { RunReport } from "./run-report.js";
import { simulate, simulatedPacks } from "./simulate.js";
import { type DemoRun, demoRuns, latestSent } from "./simulate-live/demo-company.js";
import { loadSoundProject, nowIn, WAREHOUSE_FOLDER, type Workspace } from "./workspace.js";

const DAYS_SHOWN = 7;

export interface Demo {
  report: RunReport;
  figures: (Result & { title: string })[];
  /** What `continueCompany` goes on with. */
  runs: DemoRun[];
}

export interface DemoOptions {
  /** Default: all that have a simulator. */
  packs?: readonly string[] | undefined;
  timezone?: string | undefined;
}

/** Running it again in the same folder builds whatever has been changed there. */
export async function demo(
  workspace: Workspace,
  { packs = simulatedPacks(), timezone }: DemoOptions = {},
): Promise<Demo> {
  const folder = resolve(workspace.folder);
  const own = { ...workspace, folder };
  const firstStart = await demoClock(own, { packs, timezone });
  const project = await loadSoundProject(own);
  if (timezone !== undefined && canonicalZone(timezone) !== canonicalZone(project.timezone)) {
    const cause = `This demo keeps the time of ${project.timezone}, which its rows are stamped in.`;
    throw usageError({ place: { file: folder }, cause, remedy: "Name a new folder." });
  }
  const runs = demoRuns(project, firstStart);
  for (const history of runs) {
    await simulate(own, { ...history, filesPer: "period" });
  }
  const clock = (await latestSent(folder, runs)) ?? firstStart;
  const report = await run(own, { asOf: clock });
  const range = { from: dayOf(addDays(clock, -DAYS_SHOWN)), to: dayOf(addDays(clock, -1)) };
  const figures: Demo["figures"] = [];
  for (const { title, metrics, by, recent } of report.ok
    ? project.packs.flatMap((pack) => pack.headlines)
    : []) {
    const result = await askMetrics(
      own,
      { metrics, by, ...(recent ? range : {}) },
      ({ reader, sql }) => collect(reader.stream(sql)),
    );
    figures.push({ ...result, title });
  }
  return { report, figures, runs };
}

/** The visitor's token is shown, so it expires. The company's never leaves this process. */
const TOKENS = {
  visitor: { name: "demo", role: "admin", seconds: 86_400 },
  company: { name: "demo-company", role: "loader" },
} as const;

/** In place of the one from the last start. */
export async function demoToken(
  store: Store,
  project: Project,
  holder: keyof typeof TOKENS,
): Promise<string> {
  const actor = { store, who: "demo", address: null, now: Date.now() };
  await store.write((writer) => removeRecords(writer, PRINCIPALS, [TOKENS[holder].name]));
  return createToken(actor, project, { ...TOKENS[holder], where: {}, policies: [] });
}

/** Simulated rows must never get into a real project, so a demo's folder is marked as one. */
async function demoClock(workspace: Workspace, options: DemoOptions): Promise<string> {
  const { folder } = workspace;
  const marker = join(folder, WAREHOUSE_FOLDER, "demo-clock");
  if (existsSync(marker)) {
    return readFile(marker, "utf8");
  }
  if (existsSync(folder) && readdirSync(folder).length > 0) {
    const cause = "The folder is not empty, and is not a demo.";
    throw usageError({ place: { file: folder }, cause, remedy: "Name a new folder." });
  }
  await init(folder, options);
  const clock = wallClock(nowIn(workspace), (await loadSoundProject({ folder })).timezone);
  await mkdir(join(folder, WAREHOUSE_FOLDER), { recursive: true });
  await writeFile(marker, clock);
  return clock;
}
