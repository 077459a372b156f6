// How many bad days a forecast check catches, and how many good ones it stops.
// node dist/bench/forecast.js [FOLDER], where FOLDER has the files of examples/teddy-vending.
import { cp, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { calendarDays } from "../src/build/forecast/days.js";
import { openProject, type Warehouse } from "../src/index.js";
import { loadCalendar } from "../src/project/calendar.js";
import { type Outcome, shareOf, trial } from "./forecast/trial.js";
import { BUSINESSES, daysOfYear, simulatedYear } from "./forecast/years.js";

/** Choose no constant by these. */
const SEEDS = Array.from({ length: 100 }, (_, at) => `held out ${at}`);
const EXAMPLE = fileURLToPath(new URL("../../examples/teddy-vending", import.meta.url));

function figuresOf(outcomes: readonly Outcome[]) {
  const percent = (share: number) => `${(share * 100).toFixed(2)}%`;
  return {
    days: outcomes.length,
    halved: percent(shareOf(outcomes, "halved")),
    doubled: percent(shareOf(outcomes, "doubled")),
    empty: percent(shareOf(outcomes, "empty")),
    "sound but red": percent(shareOf(outcomes, "sound")),
    "sound but amber": percent(shareOf(outcomes, "sound", "amber")),
  };
}

function simulated() {
  return Object.entries(BUSINESSES).flatMap(([series, business]) => {
    const years = SEEDS.map((seed) => ({ seed, values: simulatedYear(business, seed) }));
    return (["china", "none"] as const).map((holidays) => {
      const days = daysOfYear(holidays);
      const outcomes = years.flatMap(({ seed, values }) => trial(days, values, seed));
      return { series, holidays, ...figuresOf(outcomes) };
    });
  });
}

async function vendingFigures(warehouse: Warehouse) {
  const [from, to] = ["2017-01-01", "2017-12-31"];
  const metrics = ["vending.orders", "vending.sales"];
  const rows = await warehouse.metrics({ metrics, by: ["day"], from, to });
  const calendar = loadCalendar("china", () => [], []);
  const days = calendarDays(calendar, from, to);
  return metrics.map((metric) => {
    const figures = new Map(rows.map((row) => [row.day, Number(row[metric])]));
    const values = days.map(({ day }) => figures.get(day) ?? 0);
    return { series: metric, ...figuresOf(SEEDS.flatMap((seed) => trial(days, values, seed))) };
  });
}

async function real(data: string) {
  const folder = await mkdtemp(join(tmpdir(), "tallyhouse-bench-"));
  try {
    await cp(EXAMPLE, folder, { recursive: true });
    await cp(data, join(folder, "inbox"), { recursive: true, preserveTimestamps: true });
    const warehouse = openProject(folder);
    const { ok, received } = await warehouse.run({ asOf: "2018-01-01" });
    if (!ok || received === 0) {
      throw new Error(`${data} does not hold the files that ${EXAMPLE}/README.md names.`);
    }
    return await vendingFigures(warehouse);
  } finally {
    await rm(folder, { recursive: true });
  }
}

const [data] = process.argv.slice(2);
console.table(data === undefined ? simulated() : await real(data));
