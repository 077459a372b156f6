// What a writer's statements ask of the engine, from the profile that DuckDB writes after each.
import { readFileSync, rmSync } from "node:fs";
import type { DuckDBConnection } from "@duckdb/node-api";
import { literal } from "../../sql/quote.js";
import { sum } from "../../support/collections.js";
import { type Fanout, type Strain, widerOf } from "../strain.js";

const METRICS = [
  "system.peak_buffer_memory",
  "system.peak_temp_dir_size",
  "io.total_bytes_read",
  "operator.type",
  "operator.intermediate_rows",
  "operator.extra_info",
];

/** The joins that pair rows. Semi and anti joins only keep or drop them. */
const PAIRING = ["INNER", "LEFT", "RIGHT", "FULL"];

interface Operator {
  type: string;
  intermediate_rows: number;
  extra_info?: { "Join Type"?: string; Conditions?: string | string[] };
  children?: Operator[];
}

interface Profile {
  system: { peak_buffer_memory: number; peak_temp_dir_size: number };
  io: { total_bytes_read: number };
  operator?: Operator[];
}

export interface Gauge {
  /** Takes in the statement that has just ended. */
  note(): void;
  end(): Promise<Strain>;
}

export async function startGauge(connection: DuckDBConnection): Promise<Gauge> {
  // Named like the spill folder, so that it is cleared away with that if the process is killed.
  const settings = await connection.runAndReadAll(`
    select
      current_setting('temp_directory') || '.json',
      parse_formatted_bytes(current_setting('memory_limit'))`);
  const [file, limit] = (settings.getRows()[0] ?? []).map(String) as [string, string];
  await connection.run(`
    set tracked_metrics = [${METRICS.map(literal).join(", ")}];
    set profiling_coverage = 'ALL';
    set enable_profiling = 'json';
    set profiling_output = ${literal(file)};
    select 1 from range(1)`);
  const profiles: Profile[] = [];

  // A new file is quicker to write than one that must be emptied first.
  function note(): void {
    profiles.push(...profileIn(file));
    rmSync(file, { force: true });
  }

  async function end(): Promise<Strain> {
    await connection.run("reset enable_profiling");
    rmSync(file, { force: true });
    return strainOf(profiles, Number(limit));
  }

  note();
  return { note, end };
}

/** Some statements leave none. No build fails for a measurement. */
function profileIn(file: string): Profile[] {
  try {
    const profile: Partial<Profile> = JSON.parse(readFileSync(file, "utf8"));
    return profile.system && profile.io ? [profile as Profile] : [];
  } catch {
    return [];
  }
}

/** The peaks are the whole instance's, so what it held before, and what it only cached, is taken off. */
function strainOf(profiles: readonly Profile[], limit: number): Strain {
  function riseOf(peak: keyof Profile["system"]): number {
    const [before = 0, ...peaks] = profiles.map(({ system }) => system[peak]);
    return Math.max(before, ...peaks) - before;
  }
  const cached = sum(profiles.map(({ io }) => io.total_bytes_read));
  const joins = profiles.flatMap(({ operator = [] }) => operator.flatMap(fanoutsIn));
  return {
    limit,
    memory: Math.max(0, riseOf("peak_buffer_memory") - cached),
    spilled: riseOf("peak_temp_dir_size"),
    fanout: joins.reduce<Fanout | undefined>(widerOf, undefined),
  };
}

function fanoutsIn({
  type,
  intermediate_rows: rows,
  extra_info,
  children = [],
}: Operator): Fanout[] {
  const conditions = [extra_info?.Conditions ?? []].flat();
  // A join on a range, such as a calendar's, is meant to multiply.
  const isByKey =
    type === "HASH_JOIN" &&
    PAIRING.includes(extra_info?.["Join Type"] ?? "") &&
    conditions.every((one) => / (=|IS NOT DISTINCT FROM) /.test(one) && !/ [<>!]=? /.test(one));
  const input = sum(children.map(rowsOf));
  const own = isByKey && rows > input ? [{ condition: conditions.join(" and "), input, rows }] : [];
  return [...own, ...children.flatMap(fanoutsIn)];
}

/** Some operators, such as a union, pass rows on without counting them. */
function rowsOf({ intermediate_rows: rows, children = [] }: Operator): number {
  return rows || sum(children.map(rowsOf));
}
