import type { BuiltTable } from "../build/pass.js";
import type { Published } from "../build/publish.js";
import type { Exported } from "../export/job.js";
import { sum, unique } from "../support/collections.js";
import type { Finding } from "../warehouse/state.js";
import type { Expired } from "./life-cycle/expire-table.js";

export interface RunReport {
  /** False if a file, a batch, a table, a blocking check or an export failed. The rest is published anyway. */
  ok: boolean;
  clock: string;
  /** Rows in the files that this run took. */
  received: number;
  duplicate: number;
  rejected: number;
  slices: number;
  seconds: number;
  built: BuiltTable[];
  /** The exports that had something to write. */
  exported: Exported[];
  /** The tables that old rows have left. */
  expired: Expired[];
  /** Tables that stay as they were because of the failures. */
  stale: string[];
  failures: Finding[];
  warnings: Finding[];
}

/** Of the build alone. */
export function reportOf(
  { built, failures, blocked, warnings }: Published,
  clock: string,
  start: number,
): RunReport {
  const tallies = built.flatMap(({ tally }) => tally ?? []);
  return {
    ok: failures.size === 0,
    clock,
    received: 0,
    duplicate: sum(tallies.map((tally) => tally.duplicate)),
    rejected: sum(tallies.map((tally) => tally.rejected)),
    slices: sum(built.map((table) => table.slices)),
    seconds: (performance.now() - start) / 1000,
    built,
    exported: [],
    expired: [],
    stale: [...failures.keys(), ...blocked],
    failures: unique([...failures.values()].flat()),
    warnings,
  };
}
