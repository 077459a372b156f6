// Walks through a series, and judges each day by the days before it. Nothing else is kept or read.
import type { JudgedDay } from "../../warehouse/forecasts.js";
import { type Scale, type Verdict, verdictOn } from "./band.js";
import { type CalendarDay, isOrdinary } from "./days.js";
import { expectationOf, type Precedent, usualOn } from "./expectation.js";
import {
  firstRoutine,
  levelOf,
  type Outlook,
  outlookOf,
  type Routine,
  type Sample,
  withDay,
} from "./routine.js";

/** After so many red days in a row, one that agrees with them shows a new level. */
const DAYS_TO_NEW_LEVEL = 3;
/** After so many, the next teach nothing, or a dead feed would become a week of days off. */
const DAYS_TO_OUTAGE = 5;

export interface Observed extends CalendarDay {
  value: number;
}

export interface Demands {
  tolerance: Scale["tolerance"];
  /** Days that a person has found to be right. */
  accept: readonly string[];
}

type Rules = Demands & Scale;

interface OrdinaryDay extends Sample {
  isAccepted: boolean;
}

interface Memory {
  /** The ordinary days so far, while there is no routine. */
  learning: Sample[];
  routine: Routine | undefined;
  precedents: Precedent[];
  /** The ordinary days that were red since the last green one. */
  strays: OrdinaryDay[];
  /** By weekday: its last figure as a multiple of the level, if that was red and accepted. */
  accepted: (number | undefined)[];
}

/** `series` has every day, the oldest first. */
export function judgeDays(series: readonly Observed[], demands: Demands): JudgedDay[] {
  const rules = { ...demands, isCount: series.every(({ value }) => Number.isInteger(value)) };
  const memory: Memory = {
    learning: [],
    routine: undefined,
    precedents: [],
    strays: [],
    accepted: [],
  };
  return series.map((observed) => ({
    day: observed.day,
    actual: observed.value,
    ...judgeAndLearn(memory, observed, rules),
    occasion: (observed.promotion ?? observed.holiday)?.name ?? null,
  }));
}

function judgeAndLearn(memory: Memory, day: Observed, rules: Rules): Verdict {
  const { value, weekday } = day;
  const { routine } = memory;
  const outlook = routine && outlookOf(routine);
  if (!routine || !outlook || outlook.level <= 0) {
    if (isOrdinary(day)) {
      memory.learning.push({ weekday, value });
      memory.routine = firstRoutine(memory.learning);
    }
    return { expected: null, low: null, high: null, light: "amber", ground: "learning" };
  }
  memory.learning = [];
  const isAccepted = rules.accept.includes(day.day);
  const verdict = isOrdinary(day)
    ? judgeOrdinary(memory, routine, { weekday, value, isAccepted }, rules)
    : verdictOn(value, expectationOf(day, outlook, memory.precedents), outlook, rules);
  const isRed = verdict.light === "red";
  if ((day.holiday || day.promotion) && (!isRed || isAccepted)) {
    memory.precedents.push({ ...day, value, level: outlook.level, usual: usualOn(day, outlook) });
  }
  if (isRed && isAccepted) {
    return { ...verdict, light: "amber", ground: "accepted" };
  }
  return isBlind(verdict, rules) ? { ...verdict, light: "amber", ground: "erratic" } : verdict;
}

/** Green must not stand for a day that would have passed with half of it missing. */
function isBlind({ light, ground, expected, low }: Verdict, { tolerance }: Rules): boolean {
  const half = (expected ?? 0) / 2;
  const isOpen = half > 0 && (low ?? 0) <= half && tolerance < 0.5;
  return isOpen && light === "green" && ground === "weekday";
}

function judgeOrdinary(memory: Memory, routine: Routine, day: OrdinaryDay, rules: Rules): Verdict {
  const { weekday, value, isAccepted } = day;
  function tried(own: Routine) {
    const outlook = outlookOf(own);
    const figures = [usualOn(day, outlook)];
    const verdict = verdictOn(value, { ground: "weekday", figures }, outlook, rules);
    return { outlook, verdict, learned: withDay(own, outlook, day, verdict.light !== "red") };
  }
  const { outlook, verdict, learned } = tried(routine);
  const isRed = verdict.light === "red";
  const changes = isRed ? changedRoutines(memory, routine, outlook, weekday).map(tried) : [];
  const change = changes.find((one) => one.verdict.light !== "red");

  const isOutage = isRed && memory.strays.length >= DAYS_TO_OUTAGE;
  memory.routine = change?.learned ?? (isOutage ? routine : learned);
  memory.accepted[weekday] = isRed && isAccepted && !change ? value / outlook.level : undefined;
  if (change || (verdict.light === "green" && verdict.expected !== 0)) {
    memory.strays = [];
  } else if (isRed) {
    memory.strays.push(day);
  }
  return change ? { ...change.verdict, light: "amber", ground: "new_level" } : verdict;
}

/** What the routine would be if the last red days were the start of a lasting change. */
function changedRoutines(
  { strays, accepted }: Memory,
  routine: Routine,
  { shares }: Outlook,
  weekday: number,
): Routine[] {
  const changed: Routine[] = [];
  const recent = strays.slice(-DAYS_TO_NEW_LEVEL);
  const isEnough = recent.length === DAYS_TO_NEW_LEVEL || recent.some((one) => one.isAccepted);
  // A feed that has died is no new level.
  if (isEnough && levelOf(recent, shares) > 0) {
    changed.push({ ...routine, recent });
  }
  const multiple = accepted[weekday];
  if (multiple !== undefined) {
    // This weekday's earlier figures no longer tell the level.
    const others = routine.recent.filter((one) => one.weekday !== weekday);
    changed.push({
      ...routine,
      recent: others,
      multiples: routine.multiples.with(weekday, [multiple]),
    });
  }
  return changed;
}
