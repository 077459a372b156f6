// Schedules whose runs take most of the time that their deadline leaves.
import { Cron } from "croner";
import { tableKey } from "../../control/entries.js";
import type { Job, Step } from "../../control/jobs.js";
import { isModel, type Project } from "../../project/project.js";
import { lapse } from "../../support/amounts.js";
import { sum } from "../../support/collections.js";
import { wallClock } from "../../support/time.js";
import { keysOf } from "../use/entries-of.js";
import type { Advice, Facts, Timetable } from "./advice.js";

/** A run is expected to take as long as the longest of so many good ones. */
export const RUNS_COMPARED = 5;
const MOST_SHARE_OF_THE_TIME = 0.8;

interface Window {
  start: Date;
  end: Date;
  /** The source whose `fresh_by` is the start, if that is after the tick. */
  awaited?: string;
}

export function deadlines(facts: Facts): Advice[] {
  return facts.timetables.flatMap((timetable) => aboutSchedule(facts, timetable));
}

function aboutSchedule({ project, now }: Facts, timetable: Timetable): Advice[] {
  const { schedule, runs } = timetable;
  const [run] = runs.toSorted((one, other) => secondsOf(other) - secondsOf(one));
  const window = windowOf(project, timetable, now);
  const room = window ? (window.end.getTime() - window.start.getTime()) / 1000 : 0;
  if (!run || !window || secondsOf(run) <= room * MOST_SHARE_OF_THE_TIME) {
    return [];
  }
  const start = wallClock(window.start, project.timezone).slice(11, 16);
  const [startEn, startZh] = window.awaited
    ? [`${window.awaited} is promised by ${start}`, `${window.awaited} 约定 ${start} 到齐`]
    : [`It starts at ${start}`, `它在 ${start} 开始`];
  const path = criticalPath(project, run.steps);
  const chain = path.map(({ name, seconds }) => `${name} (${lapse(seconds)})`).join(" → ") || "–";
  const [taken, left] = [lapse(secondsOf(run)), lapse(room)];
  const rest = lapse(Math.max(0, secondsOf(run) - secondsIn(run.steps)));
  const advice: Advice = {
    kind: "deadline",
    subject: schedule.name,
    place: schedule.at("deadline"),
    evidence: {
      en: `${startEn}, which leaves ${left} until ${schedule.deadline}, and run ${run.id} took ${taken}. Its critical path is ${chain}; reading and checking took ${rest}.`,
      zh: `${startZh}，距 ${schedule.deadline} 只有 ${left}，而运行 ${run.id} 用了 ${taken}。关键路径：${chain}；读取和检查用了 ${rest}。`,
    },
    fix: {
      en: `${window.awaited ? "Have that source delivered" : "Start it"} earlier, shorten the longest of these steps, or select only what the deadline is for.`,
      zh: `${window.awaited ? "让该数据源提前交付" : "提前开始"}，缩短其中最慢的步骤，或只选择截止时间所需的表。`,
    },
    saves: { seconds: 0, bytes: 0 },
  };
  return [advice];
}

function secondsOf({ startedAt, endedAt }: Job): number {
  return ((endedAt ?? 0) - (startedAt ?? 0)) / 1000;
}

function secondsIn(steps: readonly Step[]): number {
  return sum(steps.map(({ seconds }) => seconds));
}

/** From the last tick before the next deadline, or from when the last source is promised after that. */
function windowOf(
  project: Project,
  { schedule, tables }: Timetable,
  now: Date,
): Window | undefined {
  const { timezone } = project;
  function nextAt(time: string | undefined, after: Date | null | undefined) {
    const [hour, minute] = time?.split(":") ?? [];
    return time && after && new Cron(`${minute} ${hour} * * *`, { timezone }).nextRun(after);
  }
  const ticks = schedule.cron === undefined ? undefined : new Cron(schedule.cron, { timezone });
  const end = nextAt(schedule.deadline, ticks ? ticks.nextRun(now) : now);
  if (!end) {
    return undefined;
  }
  const [tick] = ticks?.previousRuns(1, end) ?? [];
  const dayBefore = new Date(end.getTime() - 86_400_000);
  const windows: Window[] = tick ? [{ start: tick, end }] : [];
  for (const table of project.tables.values()) {
    const isAwaited = tables.has(table.name) && !isModel(table);
    const start = isAwaited && nextAt(table.source.fresh_by, dayBefore);
    windows.push(...(start && start < end ? [{ start, end, awaited: table.source.name }] : []));
  }
  return windows.toSorted((one, other) => other.start.getTime() - one.start.getTime())[0];
}

/** The slowest chain of steps of which each needs the one before. */
export function criticalPath(project: Project, steps: readonly Step[]): Step[] {
  const paths = new Map<string, Step[]>();
  const slowestOf = (some: Iterable<Step[] | undefined>) =>
    [...some].reduce<Step[]>(
      (best, path = []) => (secondsIn(path) > secondsIn(best) ? path : best),
      [],
    );
  const leadingTo = (keys: string[]) => slowestOf(keys.map((key) => paths.get(key)));
  for (const { name, reads } of project.tables.values()) {
    const own = steps.filter((step) => step.kind === "table" && step.name === name);
    paths.set(tableKey(name), [...leadingTo(reads.map(tableKey)), ...own]);
  }
  const sendings = steps
    .filter(({ kind }) => kind === "export")
    .map((step) => {
      const { model, metrics } = project.exports.get(step.name) ?? {};
      return [...leadingTo(keysOf(project, { metrics, tables: model ? [model] : [] })), step];
    });
  return slowestOf([...paths.values(), ...sendings]);
}
