// Finds the smallest summary from which a metric's answer is exact.
import { joinedName, modelAlias, namesIn } from "../project/metric-sql.js";
import type { Summary } from "../project/project.js";
import { DAY, splitTable, storedName } from "../project/summary-layout.js";
import { selectSummary } from "../project/summary-sql.js";
import { allOf, bracketed, nested, select, unionAll } from "../sql/clauses.js";
import { dateLiteral, identifier, tableName, timestampLiteral } from "../sql/quote.js";
import { renderSql } from "../sql/render.js";
import { dayOf } from "../support/time.js";
import { type Member, timesOf } from "./parts.js";
import { midnight, type Window } from "./periods.js";
import type { Question } from "./request.js";
import { dimensionSql, type Ground, type Join, type Scope } from "./scope.js";

/** A member as a summary has it. */
export interface Summarised extends Member {
  summary: Summary;
  /** The `from` clause, in which the member's rendered SQL means what it does over the detail. */
  from(sql: string): string;
}

export async function summarised(
  ground: Ground,
  question: Question,
  member: Member,
  windows: readonly Window[] | undefined,
): Promise<Summarised | undefined> {
  const { scope, conditions } = member;
  const cut = cutIn(windows ?? []);
  if (question.grain === "hour" || cut === "ambiguous") {
    return undefined;
  }
  const asked = [...conditions, ...question.dimensions.map((name) => dimensionSql(scope, name))];
  const fitting = ground.context.project.summaries.filter(
    (summary) =>
      summary.metrics.includes(scope.metric) && asked.every((sql) => canRead(summary, scope, sql)),
  );
  for (const summary of (await ground.currentSummaries?.(fitting)) ?? []) {
    if (!(await splitsEntity(ground, question, summary, windows))) {
      const rows = rowsOf(ground, summary, scope, cut);
      const joins = scope.joins.filter((join) => canJoin(summary, scope, join));
      return { ...member, summary, from: (sql) => scope.from(sql, rows, joins) };
    }
  }
  return undefined;
}

/** Whether the summary keeps each column that the rendered SQL names, or the key that leads to it. */
function canRead(summary: Summary, scope: Scope, sql: string): boolean {
  return namesIn(sql).every((name) => {
    const join = joinGiving(scope, name);
    const isColumn = join !== undefined || scope.ownColumns.includes(name);
    return !isColumn || summary.by.includes(name) || (join && canJoin(summary, scope, join));
  });
}

function joinGiving({ joins }: Scope, name: string): Join | undefined {
  return joins.find(({ alias, columns }) => columns.some((own) => joinedName(alias, own) === name));
}

/** A table whose columns are kept is not joined again, which would give them twice. */
function canJoin(summary: Summary, scope: Scope, join: Join): boolean {
  const isKept = summary.by.some((column) => joinGiving(scope, column) === join);
  return !isKept && canRead(summary, scope, join.on);
}

/** The time within a day at which a window ends, as one of `--same-time` does. */
function cutIn(windows: readonly Window[]): string | "ambiguous" | undefined {
  const cut = windows.find(({ end }) => end !== midnight(end))?.end;
  if (cut === undefined) {
    return undefined;
  }
  // 28 February can stand for two days, and be needed both whole and in part.
  const holders = windows.filter(({ start, end }) => start < cut && end > midnight(cut));
  return holders.length > 1 ? "ambiguous" : cut;
}

/** The summary under the detail's names. Of a day that is cut, the part is summarised afresh. */
function rowsOf({ context }: Ground, summary: Summary, scope: Scope, cut: string | undefined) {
  const renamed = summary.by
    .filter((column) => column !== storedName(column))
    .map((column) => `${identifier(storedName(column))} as ${identifier(column)}`);
  let rows = `${tableName(summary.name)} as summary`;
  if (cut !== undefined) {
    const { time } = timesOf({ metric: scope.metric, render: (sql) => sql });
    const morning = selectSummary(context.project, summary, [
      `${time} >= ${timestampLiteral(midnight(cut))}`,
      `${time} < ${timestampLiteral(cut)}`,
    ]);
    const otherDays = `select * from ${rows} where ${DAY} <> ${dateLiteral(dayOf(cut))}`;
    rows = nested(unionAll([otherDays, bracketed(renderSql(morning, context))]), "summary");
  }
  const alias = modelAlias(scope.metric);
  return `(select ${["summary.*", ...renamed].join(", ")} from ${rows}) as ${alias}`;
}

/** Entities can be added up over the summary's rows only if none of those asked about is in two. */
async function splitsEntity(
  { reader }: Ground,
  { from, to }: Question,
  summary: Summary,
  windows: readonly Window[] | undefined,
): Promise<boolean> {
  if (summary.entity.length === 0) {
    return false;
  }
  const times = windows?.flatMap(({ start, end }) => [start, end]).sort();
  const [first, last] = times ? [times[0], times.at(-1)] : [from, to];
  const overlaps = allOf([
    ...(first ? [`last_day >= ${dateLiteral(dayOf(first))}`] : []),
    ...(last ? [`first_day <= ${dateLiteral(dayOf(last))}`] : []),
  ]);
  const sql = select(["1 as found"], tableName(splitTable(summary)), `where ${overlaps} limit 1`);
  return (await reader.query(sql)).length > 0;
}
