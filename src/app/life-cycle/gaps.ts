// Says so when a question reaches back to days whose rows have expired.
import type { States } from "../../build/plan.js";
import { type Question, tablesOf } from "../../metrics/request.js";
import { storedBehind, withUpstream } from "../../project/graph.js";
import type { BaseMetric, Project } from "../../project/project.js";
import { sparesLaterDays } from "../../project/retention.js";
import { groupBy } from "../../support/collections.js";
import type { Problem } from "../../support/problem.js";
import { addDays, dayOf, secondsBetween } from "../../support/time.js";
import type { Context } from "../../warehouse/context.js";

const LONGEST_DAYS = { hour: 1, day: 1, week: 7, month: 31, quarter: 92, year: 366 };
/** The same ISO week can lie this far back. */
const YEAR_BEFORE_DAYS = 371;

export function gapsIn({ project, asOf }: Context, states: States, question: Question): Problem[] {
  const first = firstDayRead(question, asOf);
  const causes = question.bases.flatMap((metric) => causesFor(project, states, metric, first));
  return groupBy(causes, (cause) => cause).map(([cause]) => ({
    cause,
    remedy:
      "Ask for later days, or for a metric of a model that is sliced by day and has the earlier ones.",
  }));
}

function causesFor(
  project: Project,
  states: States,
  metric: BaseMetric,
  first: string | undefined,
): string[] {
  const tables = tablesOf(metric);
  // Any other metric adds up rows of all days, whichever it is asked for.
  const isFlow = metric.timing.kind === "flow";
  const reaches = (day: string) => !isFlow || first === undefined || first < day;

  const expired = storedBehind(project, tables).flatMap((name) => {
    const horizon = states.get(name)?.removals?.expired;
    if (!horizon) {
      return [];
    }
    const { by, before } = horizon;
    const rows = `rows of ${name} whose ${by} is before ${before}, which have expired`;
    if (!sparesLaterDays(project, metric, name, by)) {
      return [`These figures may lack the ${rows}.`];
    }
    return reaches(before) ? [`These figures lack the ${rows}.`] : [];
  });
  const unbuilt = [...withUpstream(project, tables)].flatMap((name) => {
    const day = states.get(name)?.removals?.startsOn;
    return day !== undefined && reaches(day)
      ? [`These figures may be low before ${day}: those days had expired when ${name} was defined.`]
      : [];
  });
  return [...expired, ...unbuilt];
}

/** Errs on the early side. Undefined if the question has no first day. */
function firstDayRead({ from, to, compare, grain }: Question, clock: string): string | undefined {
  if (from === undefined || compare === undefined) {
    return from;
  }
  const ownDays = secondsBetween(from, to ?? dayOf(clock)) / 86_400 + 1;
  const periodDays = grain ? LONGEST_DAYS[grain] : Math.ceil(ownDays * (31 / 28));
  return dayOf(addDays(from, compare === "yoy" ? -YEAR_BEFORE_DAYS : -periodDays));
}
