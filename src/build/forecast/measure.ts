// Finds out how a check that learns stands, and which of its red days fail it.
import type { Reader } from "../../engine/engine.js";
import type { Check, Table } from "../../project/project.js";
import type { ForecastFile } from "../../project/schemas/check.js";
import { selectRows } from "../../sql/clauses.js";
import { literal } from "../../sql/quote.js";
import { latest } from "../../support/time.js";
import type { JudgedDay } from "../../warehouse/forecasts.js";
import { readRecords } from "../../warehouse/records.js";
import { CHECKS, type CheckResult } from "../../warehouse/state.js";
import { sampleOf } from "../findings.js";
import type { Measured } from "../measure.js";
import type { Surroundings } from "../steps.js";
import { dayAfter } from "./days.js";
import { judgeDays } from "./judge.js";
import { lastCompleteDay, readSeries, subjectOf } from "./series.js";

/** A day can still be delivered again, or lose rows, after it has been published. */
const WATCHED_DAYS = 7;
const SHOWN_DAYS = 56;
const FIGURES = ["actual", "expected", "low", "high"] as const;

async function lastResult(reader: Reader, table: Table, check: Check, condition = "true") {
  const isOwn = `"table" = ${literal(table.name)} and name = ${literal(check.name)}`;
  const [result] = await readRecords(reader, CHECKS, `${isOwn} and ${condition}`, 1);
  return result;
}

/**
 * All but its tables' rows that calls for a new result. A block does, or the light would stay red
 * after an `undo` that leaves the table as it was published.
 */
export async function forecastDefinition(
  { writer, context }: Surroundings,
  table: Table,
  check: Check,
  forecast: ForecastFile,
): Promise<unknown[]> {
  const lastBlock = await lastResult(writer, table, check, "severity = 'block' and not passed");
  return [context.project.fingerprint, lastCompleteDay(context, forecast), lastBlock?.run];
}

export async function measureForecast(
  { writer, context }: Surroundings,
  table: Table,
  check: Check,
  forecast: ForecastFile,
): Promise<Measured> {
  const series = await readSeries({ reader: writer, context, columns: new Map() }, table, forecast);
  const days = judgeDays(series, forecast);
  const lastDay = lastCompleteDay(context, forecast);
  const watchedFrom = watchedAfter(await lastResult(writer, table, check)) ?? lastDay;
  // The clock may have been set back to before the watched days.
  const watched = days.filter(({ day }) => day >= watchedFrom || day === lastDay);
  const failing = watched.filter(({ light }) => light === "red");
  const deciding = failing.at(-1) ?? days.at(-1);
  return {
    failingRows: failing.length,
    figures: [],
    sample: () => sampleOf(writer, selectDays(failing)),
    failingDays: failing.map(({ day }) => day),
    forecast: deciding && {
      subject: subjectOf(forecast),
      watchedFrom,
      deciding,
      days: days.slice(-SHOWN_DAYS),
    },
  };
}

/** The watched days move on only with a publish, so a day that blocks is never waited out. */
function watchedAfter(result: CheckResult | undefined): string | undefined {
  const lastDay = result?.forecast?.days.at(-1)?.day;
  if (!result?.forecast || lastDay === undefined) {
    return undefined;
  }
  const { watchedFrom } = result.forecast;
  const hasBlocked = !result.passed && result.severity === "block";
  return hasBlocked ? watchedFrom : latest(watchedFrom, dayAfter(lastDay, 1 - WATCHED_DAYS));
}

function selectDays(days: readonly JudgedDay[]): string {
  const columns = [
    { name: "day", type: "date" },
    ...FIGURES.map((name) => ({ name, type: "double" })),
  ];
  const rows = days.map((one) => [one.day, ...FIGURES.map((name) => one[name])]);
  return selectRows(columns, rows);
}
