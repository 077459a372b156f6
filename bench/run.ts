// npm run bench [-- NAME ...]. Ends with status 1 if a target is missed.

import { cpus } from "node:os";
import { apparel } from "./apparel.js";
import { catalog } from "./catalog.js";
import { cluster } from "./cluster.js";
import { databases } from "./databases.js";
import { hub } from "./hub.js";
import { largeFile } from "./large-files.js";
import { live } from "./live.js";
import type { Measurement, Outcome } from "./measure.js";
import { nightly } from "./nightly.js";
import { builds } from "./peers/builds.js";
import { copying } from "./peers/copying.js";
import { loads, longHistory } from "./peers/history.js";
import { SCANS_PER_DAY } from "./peers/scans.js";
import { serve } from "./serve.js";
import { longSoak } from "./soak.js";

/** Below 1, the comparisons try their set-up on less data. Their figures then mean little. */
const SCALE = Number(process.env.BENCH_SCALE ?? 1);

const BENCHMARKS: Record<string, () => Promise<Outcome>> = {
  peers: () => builds(SCANS_PER_DAY * SCALE),
  history: () => longHistory(SCANS_PER_DAY * SCALE),
  loads: () => loads(SCANS_PER_DAY * SCALE),
  mysql: () => copying(5_000_000 * SCALE),
  nightly,
  hub: () => hub(20_000_000),
  apparel: () => apparel(20_000_000 * SCALE),
  csv: () => largeFile("csv", 21_000_000),
  workbook: () => largeFile("xlsx", 1_000_000),
  serve,
  soak: () => longSoak(3600 * SCALE),
  catalog: () => catalog(2000),
  live,
  cluster,
  databases: () => databases(5_000_000),
};
/** These are what runs unless others are named. */
const COMPARISONS = ["peers", "history", "loads", "mysql", "apparel"];

const NAME_WIDTH = 46;

function describe({ seconds, megabytes }: Measurement): string {
  return `${seconds.toFixed(2).padStart(8)} s ${megabytes.toFixed(0).padStart(6)} MB`;
}

function show({ measurements, targets }: Outcome): void {
  for (const [name, figures] of Object.entries(measurements)) {
    console.log(
      `  ${name.padEnd(NAME_WIDTH)}${typeof figures === "string" ? figures : describe(figures)}`,
    );
  }
  for (const { name, value, limit } of targets) {
    const verdict = value <= limit ? "met" : "MISSED";
    console.log(
      `  ${name.padEnd(NAME_WIDTH)}${value.toFixed(3).padStart(8)}   at most ${Number(limit.toFixed(3))}: ${verdict}`,
    );
  }
}

const named = process.argv.slice(2);
console.log(`${cpus().length} cores (${cpus()[0]?.model}), Node ${process.version}`);
for (const name of named.length > 0 ? named : COMPARISONS) {
  const benchmark = BENCHMARKS[name];
  if (!benchmark) {
    throw new Error(`Choose from: ${Object.keys(BENCHMARKS).join(", ")}.`);
  }
  console.log(`\n${name}`);
  const outcome = await benchmark();
  show(outcome);
  if (!outcome.targets.every(({ value, limit }) => value <= limit)) {
    process.exitCode = 1;
  }
}
