// Times any program, and compares the medians of several runs.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Measurement, Target } from "../measure.js";
import { percentile } from "../serving.js";

export const ROUNDS = 3;

/** Peak memory is that of the largest process, by GNU time. */
export function timed(folder: string, program: string, ...args: string[]): Measurement {
  const peak = join(folder, "peak.txt");
  const start = performance.now();
  const child = spawnSync("/usr/bin/time", ["--format=%M", `--output=${peak}`, program, ...args], {
    cwd: folder,
    encoding: "utf8",
    // A peer's programs find each other, and their Python, on the path.
    env: { ...process.env, PATH: `${dirname(program)}:${process.env.PATH}` },
    maxBuffer: Number.POSITIVE_INFINITY,
  });
  const seconds = (performance.now() - start) / 1000;
  if (child.status !== 0) {
    const output = child.error?.message ?? child.stdout + child.stderr;
    throw new Error(`${basename(program)} ${args.join(" ")} failed:\n${output}`);
  }
  return { seconds, megabytes: Number(readFileSync(peak, "utf8")) / 1024, output: child.stdout };
}

export interface Timings {
  add(name: string, run: Pick<Measurement, "seconds"> & Partial<Measurement>): void;
  /** The first may take at most `limit` times as long as the second. */
  atMost(one: string, limit: number, other: string): Target;
  medianOf(name: string): number;
  describe(): Record<string, string>;
}

export function createTimings(): Timings {
  const runs = new Map<string, Parameters<Timings["add"]>[1][]>();
  const secondsOf = (name: string) => (runs.get(name) ?? []).map(({ seconds }) => seconds);
  const medianOf = (name: string) => percentile(secondsOf(name), 0.5);

  function describeRuns(name: string): string {
    const all = secondsOf(name);
    const spread = `${Math.min(...all).toFixed(2)} to ${Math.max(...all).toFixed(2)}`;
    const peak = Math.max(...(runs.get(name) ?? []).map(({ megabytes = 0 }) => megabytes));
    const time = `${medianOf(name).toFixed(2).padStart(8)} s (${spread}, ${all.length} runs)`;
    return peak > 0 ? `${time}, ${peak.toFixed(0)} MB` : time;
  }

  return {
    add(name, run) {
      runs.set(name, [...(runs.get(name) ?? []), run]);
      process.stderr.write(`  … ${name}: ${run.seconds.toFixed(2)} s\n`);
    },
    atMost: (one, limit, other) => ({
      name: `${one} ÷ ${other}`,
      value: medianOf(one) / medianOf(other),
      limit,
    }),
    medianOf,
    describe: () => Object.fromEntries([...runs.keys()].map((name) => [name, describeRuns(name)])),
  };
}

/** A time counts only if the work gave the same result, and that has a figure in it. */
export function requireAgreement(what: string, results: ReadonlyMap<string, string>): void {
  const [result = "", ...others] = new Set(results.values());
  if (others.length > 0 || !/[1-9]/.test(result)) {
    const lines = [...results].map(([name, own]) => `${name}: ${own}`);
    throw new Error(`The results of ${what} differ, or are empty.\n${lines.join("\n")}`);
  }
}
