// The apparel pack on three years of a large brand: a full build, one more day, each metric and board.

import { askMetrics } from "../src/app/answers.js";
import { loadSoundProject } from "../src/app/workspace.js";
import { timeBoards } from "./boards.js";
import { inScratchFolder, measure, type Outcome } from "./measure.js";
import { buildAndAddDay, packTargets } from "./pack-size.js";
import { timeQuestions } from "./peers/questions.js";
import { EXTRA_DAY } from "./simulated-days.js";

const DAYS = 1096;
/** The first whole month, one in the middle, and the last. */
const MONTHS = [
  { from: "2023-07-01", to: "2023-07-31" },
  { from: "2025-01-01", to: "2025-01-31" },
  { from: "2026-06-01", to: "2026-06-30" },
];

/** Each question opens the warehouse anew, so the engine has none of it in its own memory. */
function engineSeconds(folder: string, metric: string, month: (typeof MONTHS)[number]) {
  const request = { metrics: [metric], by: ["region"], ...month };
  return askMetrics({ folder }, request, async ({ reader, sql }) => {
    const start = performance.now();
    await reader.query(sql);
    return (performance.now() - start) / 1000;
  });
}

/** Slowest first. */
async function askEveryMetric(folder: string) {
  const answers: { question: string; seconds: number }[] = [];
  for (const metric of (await loadSoundProject({ folder })).metrics.keys()) {
    for (const month of MONTHS) {
      const seconds = await engineSeconds(folder, metric, month);
      answers.push({ question: `${metric}, ${month.from.slice(0, 7)}`, seconds });
    }
  }
  return answers.sort((one, other) => other.seconds - one.seconds);
}

export function apparel(lines: number): Promise<Outcome> {
  return inScratchFolder(async (folder) => {
    const runs = buildAndAddDay(folder, { pack: "apparel", rows: lines, days: DAYS });
    const count = "select count(*) from dwd.apparel_movement";
    const movements = measure(folder, "query", count, "--format", "csv").output.split("\n")[1];
    const answers = await askEveryMetric(folder);
    // The boards' "today" is then a day that has sales.
    measure(folder, "run", "--as-of", `${EXTRA_DAY} 23:59:59`);
    const mix = await timeQuestions(folder);
    const boards = await timeBoards(folder);
    const describe = (at: number) =>
      `${answers[at]?.seconds.toFixed(2)} s: ${answers[at]?.question}`;
    return {
      measurements: {
        ...runs,
        movements: `${movements}`,
        "slowest question": describe(0),
        "median question": describe(answers.length >> 1),
        ...mix.measurements,
        ...boards.measurements,
      },
      targets: [
        ...packTargets(runs),
        { name: "slowest question in seconds", value: answers[0]?.seconds ?? 0, limit: 1 },
        ...mix.targets,
        ...boards.targets,
      ],
    };
  });
}
