// The figure of each day, from a table or from a metric.
import { compileMetrics } from "../../metrics/compile.js";
import { toQuestion } from "../../metrics/request.js";
import type { Ground } from "../../metrics/scope.js";
import type { Table } from "../../project/project.js";
import type { ForecastFile } from "../../project/schemas/check.js";
import { bracketed } from "../../sql/clauses.js";
import { dateLiteral, identifier, tableName } from "../../sql/quote.js";
import { renderSql } from "../../sql/render.js";
import { addSeconds, dayOf, earliest } from "../../support/time.js";
import type { Context } from "../../warehouse/context.js";
import { calendarDays, dayAfter } from "./days.js";
import type { Observed } from "./judge.js";

/** Enough to have seen a yearly promotion twice, with the weeks that lead up to it. */
const HISTORY_DAYS = 800;

export function subjectOf({ metric, of }: ForecastFile): string {
  return metric ?? of ?? "count(*)";
}

export function lastCompleteDay({ asOf }: Context, { after }: ForecastFile): string {
  return dayAfter(dayOf(addSeconds(asOf, -after)), -1);
}

/** Gives `day` and `figure`. A metric is read from its detail, since summaries may be built later. */
export async function selectSeries(
  ground: Ground,
  table: Table,
  forecast: ForecastFile,
): Promise<string> {
  const { context } = ground;
  const { metric, where, by = "" } = forecast;
  const to = lastCompleteDay(context, forecast);
  const from = dayAfter(to, -HISTORY_DAYS);
  if (metric !== undefined) {
    const request = { metrics: [metric], by: ["day"], from, to, where };
    const answer = await compileMetrics(ground, toQuestion(context.project, request));
    return `select day, ${identifier(metric)} as figure from ${bracketed(answer)} as answer`;
  }
  const day = `cast(${bracketed(by)} as date)`;
  const sql = `
    select ${day} as day, ${bracketed(subjectOf(forecast))} as figure
    from ${tableName(table.name)}
    where ${day} between ${dateLiteral(from)} and ${dateLiteral(to)}
    group by 1`;
  return renderSql(sql, context, ground.resolve);
}

/** Every day from the first one with a figure. A day without one counts as 0, so that it is missed. */
export async function readSeries(
  ground: Ground,
  table: Table,
  forecast: ForecastFile,
): Promise<Observed[]> {
  const { reader, context } = ground;
  const sql = await selectSeries(ground, table, forecast);
  const rows = await reader.query<{ day: string; figure: number | string | null }>(sql);
  const figures = new Map(rows.map(({ day, figure }) => [day, Number(figure)]));
  const last = lastCompleteDay(context, forecast);
  const first = [...figures.keys()].reduce(earliest, last);
  return calendarDays(context.project.calendar, first, last).map((day) => {
    const figure = figures.get(day.day) ?? 0;
    return { ...day, value: Number.isFinite(figure) ? figure : 0 };
  });
}
