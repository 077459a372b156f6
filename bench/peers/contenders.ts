// The tools that build the same four layers from the same files. Each has a project in `projects/`.
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { PACKAGE_FOLDER } from "../../src/support/package.js";
import { COMMAND, type Measurement } from "../measure.js";
import { install } from "./install.js";
import { dateOf } from "./scans.js";
import { timed } from "./timing.js";

export const PROJECTS = join(PACKAGE_FOLDER, "bench/peers/projects");
const BARE_DUCKDB = fileURLToPath(new URL("bare-duckdb.js", import.meta.url));
const MODELS = ["dwd.waybill", "dws.site_hour", "dws.origin_day", "ads.province_day"];

const numberIn = (code: string) => `cast(substr(${code}, 2) as bigint)`;

/** Figures of each layer, which a lost, doubled or misplaced row would change. */
const FIGURES = [
  "select count(*) from ods.scan",
  "select count(*) from dwd.scan",
  `select sum(weight_kg * 1000 * second(scanned_at) + ${numberIn("worker_id")}) from dwd.scan`,
  "select sum(scans * dayofyear(signed_at)) + count(*) from dwd.waybill",
  "select sum(weight_kg * 1000) from dwd.waybill",
  "select sum(weight_kg * 1000 * hour(hour)) from dws.site_hour",
  `select sum(scans * workers * (dayofyear(hour) + hour(hour) * ${numberIn("site_id")})) from dws.site_hour`,
  `select sum(waybills * dayofyear(day) * ${numberIn("origin_id")}) + count(*) from dws.origin_day`,
  `select sum((waybills + 3 * signed + 7 * on_time) * dayofyear(day) * ${numberIn("province")}) from ads.province_day`,
].map((sql) => `cast(cast((${sql}) as bigint) as string)`);
const SELECT_FIGURES = `select concat_ws(' ', ${FIGURES.join(", ")})`;

export interface Contender {
  name: string;
  project: string;
  /** Of the files before this day. */
  build(folder: string, days: number): Measurement;
  /** Absent for a script that can only build everything. */
  addDay?(folder: string, day: number): Measurement;
  figures(folder: string): string;
}

export function tallyhouse(folder: string, ...args: string[]): Measurement {
  return timed(folder, process.execPath, COMMAND, ...args);
}

export function bareDuckDb(folder: string, database: string, sql: string): Measurement {
  writeFileSync(join(folder, "script.sql"), sql);
  return timed(folder, process.execPath, BARE_DUCKDB, database, "script.sql");
}

/** A script's own way into `dwd`, and then the very SQL of Tallyhouse's models. */
function scriptIn(folder: string, storage: string): string {
  const models = MODELS.map((name) => {
    const path = join(PROJECTS, "tallyhouse/models", `${name.replace(".", "/")}.sql`);
    const [, sql] = readFileSync(path, "utf8").split("---*/");
    return `create table ${name} ${storage} as ${sql};`;
  });
  return [readFileSync(join(folder, "ingest.sql"), "utf8"), ...models].join("\n");
}

const figuresIn = (database: string) => (folder: string) =>
  bareDuckDb(folder, database, SELECT_FIGURES).output.trim();

export const TALLYHOUSE = {
  name: "Tallyhouse",
  project: "tallyhouse",
  build: (folder: string) => tallyhouse(folder, "run"),
  addDay: (folder: string) => tallyhouse(folder, "run"),
  figures: figuresIn(".tallyhouse/warehouse.duckdb"),
} satisfies Contender;

export function dbt(folder: string, command: "build" | "run"): Measurement {
  return timed(folder, join(install("dbt"), "dbt"), command);
}

function sqlmesh(folder: string, ...args: string[]): Measurement {
  return timed(folder, join(install("sqlmesh"), "sqlmesh"), ...args);
}

function spark(folder: string, sql: string): Measurement {
  writeFileSync(join(folder, "script.sql"), sql);
  const options = ["--properties-file", "spark.properties", "--silent", "-f", "script.sql"];
  return timed(folder, join(install("spark"), "spark-sql"), ...options);
}

export const PEERS: readonly Contender[] = [
  {
    name: "DuckDB",
    project: "duckdb",
    build: (folder) => bareDuckDb(folder, "warehouse.duckdb", scriptIn(folder, "")),
    figures: figuresIn("warehouse.duckdb"),
  },
  {
    name: "dbt",
    project: "dbt",
    build: (folder) => dbt(folder, "build"),
    addDay: (folder) => dbt(folder, "build"),
    figures: figuresIn("warehouse.duckdb"),
  },
  {
    name: "SQLMesh",
    project: "sqlmesh",
    build: (folder, days) =>
      sqlmesh(folder, "plan", "--auto-apply", "--no-prompts", "--execution-time", dateOf(days)),
    addDay: (folder, day) => sqlmesh(folder, "run", "--end", dateOf(day)),
    figures: figuresIn("warehouse.duckdb"),
  },
  {
    name: "Spark",
    project: "spark",
    build: (folder) => spark(folder, scriptIn(folder, "using orc")),
    figures(folder) {
      // Its catalog has gone with its process, so the tables are read by their paths.
      const byPath = "from orc.`spark-warehouse/$1.db/$2`";
      const { output } = spark(folder, SELECT_FIGURES.replace(/from (\w+)\.(\w+)/g, byPath));
      return output.trim().split("\n").at(-1) ?? "";
    },
  },
];

/** Makes a new project with the sites in its inbox. Gives the function that delivers days of scans. */
export function setUp({ project }: Contender, folder: string, data: string) {
  function deliver(file: string): void {
    // A hard link would change the file's stamp in every other project, which would read it again.
    symlinkSync(join(data, file), join(folder, "inbox", file));
  }
  cpSync(join(PROJECTS, project), folder, { recursive: true });
  for (const source of ["site", "scan"]) {
    mkdirSync(join(folder, "inbox", source), { recursive: true });
  }
  deliver("site/sites.csv");
  return (first: number, days = 1) => {
    for (let day = first; day < first + days; day += 1) {
      deliver(`scan/${dateOf(day)}.csv`);
    }
  };
}
