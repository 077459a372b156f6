// What has been built and published.
import type { Reader, Result, Writer } from "../engine/engine.js";
import type { Table } from "../project/project.js";
import { literal } from "../sql/quote.js";
import type { Column } from "../sql/types.js";
import { fingerprint } from "../support/fingerprint.js";
import type { Problem } from "../support/problem.js";
import type { Forecast } from "./forecasts.js";
import { putRecords, type RecordTable, readRecords } from "./records.js";
import type { Removals } from "./removals.js";

export interface TableState {
  name: string;
  kind: Table["kind"];
  /** Of everything but its inputs' rows that decides its content. */
  fingerprint: string;
  /** The run that last changed its rows. */
  version: number;
  /** When it was last brought up to date. */
  builtAt: string;
  columns: Column[];
  /** The version of each stored table that it was made from. */
  inputs: Record<string, number>;
  /** Its changes after this version are in its backlog. NULL: it has none. */
  backlogSince: number | null;
  /** By the check's name. */
  checked: Record<string, Checked>;
  removals?: Removals | null | undefined;
}

/** How a check stood when it last let its table be published. */
export interface Checked {
  /** A digest of its SQL and severity. */
  definition: string;
  /** Of the tables that it read. */
  versions: Record<string, number>;
  /** Its failing rows, or its two totals, as exact numbers; NULL where there is none. */
  figures: (string | null)[];
}

export const TABLES: RecordTable<TableState> = {
  name: "meta.tables",
  key: "name",
  fields: {
    name: "varchar",
    kind: "varchar",
    fingerprint: "varchar",
    version: "bigint",
    builtAt: "timestamp",
    columns: "json",
    inputs: "json",
    backlogSince: "bigint",
    checked: "json",
    removals: "json",
  },
};

export async function readStates(reader: Reader): Promise<Map<string, TableState>> {
  const states = await readRecords(reader, TABLES);
  return new Map(states.map((state) => [state.name, state]));
}

/** A problem with some rows that show it. */
export interface Finding extends Problem {
  sample?: Result | undefined;
  /** Set where it is a held batch or a failed check, which stand until someone acts. */
  about?: "hold" | "check" | undefined;
}

/** Why a table could not be built or a source's file not be read, until a run succeeds there. */
export interface Failure {
  /** A table's name; `ods.<source>` for files. */
  name: string;
  run: number;
  findings: Finding[];
}

export const FAILURES: RecordTable<Failure> = {
  name: "meta.failures",
  key: "name",
  fields: { name: "varchar", run: "bigint", findings: "json" },
};

export interface CheckResult {
  run: number;
  table: string;
  name: string;
  severity: "block" | "warn";
  passed: boolean;
  failingRows: number;
  finding: Finding | null;
  forecast: Forecast | null;
}

export const CHECKS: RecordTable<CheckResult> = {
  name: "meta.checks",
  key: "run",
  fields: {
    run: "bigint",
    table: "varchar",
    name: "varchar",
    severity: "varchar",
    passed: "boolean",
    failingRows: "bigint",
    finding: "json",
    forecast: "json",
  },
};

export interface Run {
  id: number;
  startedAt: string;
  /** What `as_of()` gave. */
  clock: string;
  seconds: number;
  succeeded: boolean;
  /** It only moved the clock or took in streams. Its start, time and outcome are the last run's. */
  isInterim: boolean;
  /** It looked for data, and left no table failing, not even outside its selector. */
  isClean: boolean;
}

export const RUNS: RecordTable<Run> = {
  name: "meta.runs",
  key: "id",
  fields: {
    id: "bigint",
    startedAt: "timestamp",
    clock: "timestamp",
    seconds: "double",
    succeeded: "boolean",
    isInterim: "boolean",
    isClean: "boolean",
  },
};

export async function lastRun(reader: Reader): Promise<Run | undefined> {
  const [run] = await readRecords(reader, RUNS, `id = (select max(id) from ${RUNS.name})`);
  return run;
}

/** Batches and versions of tables take this number before their run is recorded under it. */
export function nextRunId(last: Run | undefined): number {
  return (last?.id ?? 0) + 1;
}

/**
 * Differs whenever readers would see other rows, so caches go by it. What changes rows without a run
 * must change the last run's record or the fact `restored`, as expiry and renaming do.
 */
export function publishedStamp(last: Run | undefined, restored: string | undefined): string {
  return fingerprint([last, restored]);
}

type FactName = "format" | "checked_project" | "metrics" | "hash_key" | "restored" | "shelf";

/** Single values that describe the whole warehouse. */
export const FACTS: RecordTable<{ name: FactName; value: string }> = {
  name: "meta.facts",
  key: "name",
  fields: { name: "varchar", value: "varchar" },
};

export async function readFact(reader: Reader, name: FactName): Promise<string | undefined> {
  const [fact] = await readRecords(reader, FACTS, `name = ${literal(name)}`);
  return fact?.value;
}

export function writeFact(writer: Writer, name: FactName, value: string): Promise<void> {
  return putRecords(writer, FACTS, [{ name, value }]);
}
