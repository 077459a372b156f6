// A mix of questions to a new server, whose cache is empty, beside handwritten SQL on a new DuckDB.
import { join } from "node:path";
import { DuckDBInstance } from "@duckdb/node-api";
import type { Outcome } from "../measure.js";
import { percentile, withServer } from "../serving.js";
import { tallyhouse } from "./contenders.js";
import { QUESTIONS, type Question } from "./question-mix.js";
import { createTimings, ROUNDS, requireAgreement } from "./timing.js";

const DIGITS_COMPARED = 10;

interface Answer {
  seconds: number;
  rows: string;
}

/** A group whose figures are all 0 or NULL may be there or not. */
function comparable(rows: readonly unknown[][]): string {
  const spell = (cell: unknown) =>
    Number.isNaN(Number(cell)) ? cell : Number(cell).toPrecision(DIGITS_COMPARED);
  const filled = rows.filter((row) => row.some((cell) => Math.abs(Number(cell)) > 0));
  return filled
    .map((row) => row.map(spell).join())
    .sort()
    .join("; ");
}

async function answersBy(ask: (question: Question) => Promise<unknown[][]>): Promise<Answer[]> {
  const answers: Answer[] = [];
  for (const question of QUESTIONS) {
    const start = performance.now();
    const rows = await ask(question);
    answers.push({ seconds: (performance.now() - start) / 1000, rows: comparable(rows) });
  }
  return answers;
}

function askServer(folder: string, token: string): Promise<Answer[]> {
  const headers = { authorization: `Bearer ${token}` };
  return withServer(folder, ({ url }) =>
    answersBy(async ({ asked }) => {
      const address = `${url}/api/v1/metrics/query?${new URLSearchParams(asked)}`;
      const response = await fetch(address, { headers });
      if (!response.ok) {
        throw new Error(await response.text());
      }
      const { rows } = (await response.json()) as { rows: object[] };
      return rows.map(Object.values);
    }),
  );
}

async function askByHand(folder: string): Promise<Answer[]> {
  const path = join(folder, ".tallyhouse/warehouse.duckdb");
  const instance = await DuckDBInstance.create(path, { access_mode: "read_only" });
  const connection = await instance.connect();
  try {
    return await answersBy(async ({ byHand }) =>
      (await connection.runAndReadAll(byHand)).getRowsJson(),
    );
  } finally {
    connection.closeSync();
    instance.closeSync();
  }
}

/** `folder` has a built project of the apparel pack. */
export async function timeQuestions(folder: string): Promise<Outcome> {
  const token = tallyhouse(folder, "token", "create", "mix", "--role", "viewer").output.trim();
  const timings = createTimings();
  for (let round = 0; round < ROUNDS; round += 1) {
    const sides = { metrics: await askServer(folder, token), "by hand": await askByHand(folder) };
    for (const [at, { asked }] of QUESTIONS.entries()) {
      const rows = Object.entries(sides).map(([side, all]) => [side, `${all[at]?.rows}`] as const);
      requireAgreement(JSON.stringify(asked), new Map(rows));
    }
    for (const [side, answers] of Object.entries(sides)) {
      const times = answers.map(({ seconds }) => seconds);
      timings.add(`median: ${side}`, { seconds: percentile(times, 0.5) });
      timings.add(`p95: ${side}`, { seconds: percentile(times, 0.95) });
    }
  }
  return {
    measurements: timings.describe(),
    targets: [
      timings.atMost("p95: metrics", 1 / 3, "p95: by hand"),
      {
        name: "p95 of the metrics in seconds",
        value: timings.medianOf("p95: metrics"),
        limit: 0.3,
      },
    ],
  };
}
