// What is read and what it costs, and what to do about it.
import { hasFrozenRows } from "../build/frozen.js";
import { needOf } from "../build/plan.js";
import {
  type Advice,
  type Facts,
  type Measured,
  RECENT_DAYS,
  ranked,
  type Timetable,
} from "../catalog/advice/advice.js";
import { deadlines, RUNS_COMPARED } from "../catalog/advice/deadlines.js";
import { joins } from "../catalog/advice/joins.js";
import { memory } from "../catalog/advice/memory.js";
import { skew } from "../catalog/advice/skew.js";
import { snapshots } from "../catalog/advice/snapshots.js";
import { unused, WATCHED_DAYS } from "../catalog/advice/unused.js";
import { views } from "../catalog/advice/views.js";
import { wholeRebuilds } from "../catalog/advice/whole-rebuilds.js";
import { definitionOf } from "../catalog/use/entries-of.js";
import { storageOf } from "../catalog/use/storage.js";
import { totalOver, type Use, usageOf } from "../catalog/use/usage.js";
import { readDaybook } from "../control/daybook.js";
import { tableKey } from "../control/entries.js";
import { JOBS } from "../control/jobs.js";
import { hasStore } from "../control/store.js";
import { isInFiles } from "../engine/open.js";
import type { Project } from "../project/project.js";
import { literal } from "../sql/quote.js";
import { namesOf } from "../sql/types.js";
import { known } from "../support/collections.js";
import { BATCHES } from "../warehouse/batches.js";
import { readRecords } from "../warehouse/records.js";
import { FAILURES, readStates } from "../warehouse/state.js";
import { daybookOf } from "./counting.js";
import { selectTables } from "./selector.js";
import { warehouseFolderOf, withStore } from "./stored.js";
import {
  loadSoundProject,
  nowIn,
  type Published,
  reading,
  requireRun,
  type Workspace,
} from "./workspace.js";

export interface AdviceReport {
  /** What saves most comes first. */
  advice: Advice[];
  /** For how long use has been counted. */
  watchedDays: number;
  /** From how many days on something is named as unused. */
  unusedAfter: number;
  /** What this engine cannot tell. */
  unmeasured: Advice["kind"][];
}

async function survey(workspace: Workspace, published: Published) {
  requireRun(published);
  const { reader, context } = published;
  const { project } = context;
  const { folder, today } = daybookOf(workspace, project);
  const daybook = await readDaybook(folder, today);
  const states = await readStates(reader);
  const storage = await storageOf(reader, project, states);
  return { daybook, today, states, storage, usage: usageOf(project, daybook, storage, today) };
}

export async function usage(workspace: Workspace): Promise<Use[]> {
  const project = await loadSoundProject(workspace);
  return (await reading(workspace, project, (published) => survey(workspace, published))).usage;
}

export async function advise(workspace: Workspace): Promise<AdviceReport> {
  const project = await loadSoundProject(workspace);
  const timetables = await timetablesOf(workspace, project);
  return reading(workspace, project, async (published) => {
    const { reader, context } = published;
    const { daybook, today, states, storage, usage } = await survey(workspace, published);
    const recent = totalOver(daybook, RECENT_DAYS, today);
    const measured = new Map<string, Measured>();
    for (const use of usage.filter(({ name, kind }) => kind !== "metric" && storage.has(name))) {
      const { work } = recent.get(tableKey(use.name)) ?? {};
      const isPresent = work?.definition === definitionOf(project, known(project.tables, use.name));
      measured.set(use.name, {
        ...known(storage, use.name),
        use,
        work: isPresent ? work : undefined,
        hasFrozenRows: hasFrozenRows(use.name, states),
      });
    }
    const batches = await readRecords(reader, BATCHES);
    const facts: Facts = { project, now: nowIn(workspace), usage, measured, batches, timetables };

    // The keys of a table that failed, or was edited since, may not fit the rows.
    const failed = namesOf(await readRecords(reader, FAILURES));
    const isSound = (name: string) =>
      measured.has(name) &&
      !failed.includes(name) &&
      needOf(context, known(project.tables, name), states, []).kind !== "whole";
    const sound = new Map([...states].filter(([name]) => isSound(name)));

    const advisers = [deadlines, unused, snapshots, views, wholeRebuilds, joins, memory];
    const found = advisers.flatMap((adviser) => adviser(facts));
    found.push(...(await skew(facts, reader, context, sound)));
    return {
      advice: ranked(withoutMoot(found), usage),
      watchedDays: Math.max(0, ...usage.map(({ watchedDays }) => watchedDays)),
      unusedAfter: WATCHED_DAYS,
      unmeasured: isInFiles(project.engine) ? [] : ["join", "memory"],
    };
  });
}

/** A table that is to go, or to become a view, need not be built better. */
function withoutMoot(found: readonly Advice[]): Advice[] {
  const endings = found.filter(({ kind }) => kind === "unused" || kind === "view");
  return found.filter((advice) => {
    const ending = endings.find(({ subject }) => subject === advice.subject);
    return !ending || ending === advice || advice.kind === "unused" || advice.kind === "deadline";
  });
}

/** Only a server has run schedules. */
async function timetablesOf(workspace: Workspace, project: Project): Promise<Timetable[]> {
  const schedules = project.schedules.filter(({ deadline }) => deadline !== undefined);
  if (schedules.length === 0 || !hasStore(warehouseFolderOf(workspace))) {
    return [];
  }
  return withStore(workspace, (store) =>
    store.read(async (reader) => {
      const timetables: Timetable[] = [];
      for (const schedule of schedules) {
        const areGood = `schedule = ${literal(schedule.name)} and state = 'succeeded'`;
        const runs = await readRecords(reader, JOBS, areGood, RUNS_COMPARED);
        timetables.push({ schedule, tables: selectTables(project, schedule.select), runs });
      }
      return timetables;
    }),
  );
}
