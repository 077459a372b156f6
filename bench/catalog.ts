// `check`, search and lineage in a project of very many models.
import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { domainName, largeProject } from "./catalog/project.js";
import { inScratchFolder, measure, type Outcome } from "./measure.js";
import { percentile, withServer } from "./serving.js";

const ROUNDS = 10;
const MOST_MILLISECONDS = 300;
const MOST_POLLS = 600;
const DOMAIN = domainName(0);

/** The first of each is the largest: every domain reads the sites, and has an amount. */
const REQUESTS = {
  lineage: ["dwd.site", "ods.site.site_id", `ods.${DOMAIN}.amount`, `${DOMAIN}.ticket`].map(
    (name) => `/lineage?name=${name}`,
  ),
  search: ["amount", "退款金额", "包裹单数看板", "late orders", "max_by"].map(
    (words) => `/search?words=${encodeURIComponent(words)}`,
  ),
};

type Get = (path: string) => Promise<{ milliseconds: number; text: string }>;

function clientOf(url: string, token: string): Get {
  return async (path) => {
    const start = performance.now();
    const headers = { authorization: `Bearer ${token}` };
    const response = await fetch(`${url}/api/v1${path}`, { headers });
    const text = await response.text();
    if (!response.ok) {
      throw new Error(`${path} failed: ${text}`);
    }
    return { milliseconds: performance.now() - start, text };
  };
}

async function timeAll(get: Get, paths: readonly string[]): Promise<number[]> {
  const timings: number[] = [];
  for (const path of Array.from({ length: ROUNDS }, () => paths).flat()) {
    timings.push((await get(path)).milliseconds);
  }
  return timings;
}

/** Asks until an edit shows. Gives how long that took, and the request that first showed it. */
async function timeEdit(get: Get, folder: string) {
  appendFileSync(join(folder, `models/dws/${DOMAIN}_day.sql`), "-- freshly edited\n");
  const start = performance.now();
  for (let polls = 0; polls < MOST_POLLS; polls += 1) {
    const { milliseconds, text } = await get("/search?words=freshly");
    if (text.includes(DOMAIN)) {
      return { seconds: (performance.now() - start) / 1000, milliseconds };
    }
    await sleep(200);
  }
  throw new Error("The server did not take up the edit.");
}

export function catalog(models: number): Promise<Outcome> {
  return inScratchFolder(async (folder) => {
    for (const [name, text] of Object.entries(largeProject(models))) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), text);
    }
    const check = measure(folder, "check");
    const command = measure(folder, "lineage", `ods.${DOMAIN}.amount`);
    const token = measure(folder, "token", "create", "bench", "--role", "analyst").output.trim();
    const outcome: Outcome = {
      measurements: { [`check of ${models} models`]: check, "lineage as a command": command },
      targets: [{ name: "check in seconds", value: check.seconds, limit: 10 }],
    };
    await withServer(folder, async ({ url }) => {
      const get = clientOf(url, token);
      await get("/me");
      for (const [name, paths] of Object.entries(REQUESTS)) {
        const timings = await timeAll(get, paths);
        outcome.measurements[name] = `median ${percentile(timings, 0.5).toFixed(0)} ms`;
        outcome.targets.push({
          name: `slowest ${name} in ms`,
          value: Math.max(...timings),
          limit: MOST_MILLISECONDS,
        });
      }
      const { seconds, milliseconds } = await timeEdit(get, folder);
      outcome.measurements["an edit"] =
        `shows after ${seconds.toFixed(1)} s, in a request of ${milliseconds.toFixed(0)} ms`;
    });
    return outcome;
  });
}
