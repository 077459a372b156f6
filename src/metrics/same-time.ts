// Keeps a morning from being compared with a whole day. The clock cannot tell how much of its day is
// known, since after a nightly load it moves on without rows, so each table's last row does.
import { timestampLiteral } from "../sql/quote.js";
import { known } from "../support/collections.js";
import { addDays, addSeconds, latest, secondsBetween } from "../support/time.js";
import { type Member, timesOf } from "./parts.js";
import { midnight, type Window } from "./periods.js";
import type { Question } from "./request.js";
import type { Ground } from "./scope.js";
import type { Windows } from "./windows.js";

const WITHOUT_TIMES = {
  unfinished: "day",
  cause: "The rows of the clock's day have no time of day, so they are compared with a whole day.",
  remedy: "To leave that day out, end on the day before.",
} as const;

/** The earlier windows of each flow. They do not depend on what else is asked, nor on any filter. */
export async function earlierFlows(
  { reader, context, onWarning }: Ground,
  { sameTime, compare }: Question,
  members: readonly Member[],
  { earlierFlow, underWay }: Windows,
): Promise<(member: Member) => Window[]> {
  const cutShort = earlierFlow[underWay];
  if (!sameTime || !compare || !cutShort) {
    return () => earlierFlow;
  }
  const [start, end] = [midnight(context.asOf), addDays(midnight(context.asOf), 1)];
  function selectLast({ scope }: Member): string {
    const { time = "" } = timesOf(scope);
    return `
      select max(${time}) as last from ${scope.from(time)}
      where ${time} >= ${timestampLiteral(start)} and ${time} < ${timestampLiteral(end)}`;
  }

  const windows = new Map<string, Window[]>();
  const flows = members.filter(({ scope }) => scope.metric.timing.kind === "flow");
  for (const sql of new Set(flows.map(selectLast))) {
    const [row] = await reader.query<{ last: string | null }>(sql);
    if (row?.last === start) {
      onWarning?.(WITHOUT_TIMES);
    }
    const unknownSeconds = secondsBetween(row?.last ? addSeconds(row.last, 1) : start, end);
    const cut = latest(cutShort.start, addSeconds(cutShort.end, -unknownSeconds));
    windows.set(sql, earlierFlow.with(underWay, { ...cutShort, end: cut }));
  }
  return (member) => known(windows, selectLast(member));
}
