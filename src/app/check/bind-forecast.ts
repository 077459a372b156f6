import { selectSeries } from "../../build/forecast/series.js";
import type { Ground } from "../../metrics/scope.js";
import type { Table } from "../../project/project.js";
import type { ForecastFile } from "../../project/schemas/check.js";
import { bracketed } from "../../sql/clauses.js";
import { tableName } from "../../sql/quote.js";
import { renderSql } from "../../sql/render.js";
import { isNumeric } from "../../sql/types.js";
import { usageError } from "../../support/problem.js";

/** An engine binds the cast of any column to a date, and would fail only on the first row. */
export async function bindForecast(
  ground: Ground,
  table: Table,
  forecast: ForecastFile,
): Promise<void> {
  const { reader, context, resolve } = ground;
  const { by, of, metric } = forecast;
  if (metric !== undefined && !context.project.metrics.has(metric)) {
    // Loading has reported that.
    return;
  }
  if (by !== undefined) {
    const sql = `select ${bracketed(by)} as moment from ${tableName(table.name)}`;
    const [moment] = await reader.describe(renderSql(sql, context, resolve));
    if (moment?.kind !== "date" && moment?.kind !== "timestamp") {
      const remedy = "Give by the column that puts a row into a day.";
      throw usageError({ cause: `${by} is not a date or a timestamp.`, remedy });
    }
  }
  const [, figure] = await reader.describe(await selectSeries(ground, table, forecast));
  if (figure && !isNumeric(figure.kind)) {
    const remedy = "Write an aggregate such as sum(amount).";
    throw usageError({ cause: `${of ?? metric} is not a number.`, remedy });
  }
}
