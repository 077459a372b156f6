// How long each board takes in a real browser, from the address until nothing on it is loading.
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import type { Browser, Page } from "playwright-core";
import { DESK, installChromium, launchChromium, PHONE, settled } from "../scripts/chromium.js";
import { loadSoundProject } from "../src/app/workspace.js";
import { measure, type Outcome } from "./measure.js";
import { percentile, withServer } from "./serving.js";

/** Lighthouse's phone: slow 4G, and a processor a quarter as fast. */
const SLOW_NETWORK = {
  offline: false,
  latency: 150,
  downloadThroughput: 1_600_000 / 8,
  uploadThroughput: 750_000 / 8,
};
const SLOWDOWN = 4;

const SCRIPT_BYTES = `performance.getEntriesByType("resource")
  .filter(({ name }) => name.endsWith(".js"))
  .reduce((total, { encodedBodySize }) => total + encodedBodySize, 0)`;

interface Timing {
  view: string;
  seconds: number;
}

async function secondsToShow(page: Page, address: string): Promise<number> {
  await page.goto("about:blank");
  const start = performance.now();
  await page.goto(address, { waitUntil: "commit" });
  await settled(page);
  const seconds = (performance.now() - start) / 1000;
  const failures = await page.getByRole("alert").allInnerTexts();
  if (failures.length > 0 || (await page.locator(".tile").count()) === 0) {
    throw new Error(`${address.split("#")[0]} shows no board. ${failures.join(" ")}`);
  }
  return seconds;
}

/** Each visit is the phone's first. */
async function onPhone(browser: Browser, address: string) {
  const page = await browser.newPage(PHONE);
  const session = await page.context().newCDPSession(page);
  await session.send("Network.enable");
  await session.send("Network.emulateNetworkConditions", SLOW_NETWORK);
  await session.send("Emulation.setCPUThrottlingRate", { rate: SLOWDOWN });
  const seconds = await secondsToShow(page, address);
  const bytes = await page.evaluate<number>(SCRIPT_BYTES);
  await page.close();
  return { seconds, bytes };
}

function summaryOf(timings: readonly Timing[]) {
  const all = timings.map(({ seconds }) => seconds);
  const slowest = Math.max(...all);
  const { view } = timings[all.indexOf(slowest)] ?? {};
  const median = percentile(all, 0.5).toFixed(2);
  return { slowest, text: `median ${median} s, slowest ${slowest.toFixed(2)} s: ${view}` };
}

export async function timeBoards(folder: string): Promise<Outcome> {
  installChromium();
  appendFileSync(join(folder, "tallyhouse.yaml"), "server: { clock_every: never }\n");
  const token = measure(folder, "token", "create", "bench", "--role", "viewer").output.trim();
  const { boards } = await loadSoundProject({ folder });
  const opening = boards.map(({ name, period }) => `${name}?period=${period}`);
  const others = boards.flatMap(({ name, period, periods }) =>
    periods.filter((one) => one !== period).map((one) => `${name}?period=${one}`),
  );
  const timings = new Map<string, Timing[]>();
  function note(name: string, view: string, seconds: number): void {
    timings.set(name, [...(timings.get(name) ?? []), { view, seconds }]);
  }

  let mostBytes = 0;
  const browser = await launchChromium();
  await withServer(folder, async ({ url }) => {
    const desk = await browser.newPage(DESK);
    await desk.goto(url);
    for (const view of [...opening, ...others]) {
      const address = `${url}/boards/${view}#token=${token}`;
      const first = opening.includes(view)
        ? "first reader, as opened"
        : "first reader, other periods";
      note(first, view, await secondsToShow(desk, address));
      note("desk", view, await secondsToShow(desk, address));
      await desk.goto("about:blank");
      const { seconds, bytes } = await onPhone(browser, address);
      note("phone", view, seconds);
      mostBytes = Math.max(mostBytes, bytes);
    }
  }).finally(() => browser.close());

  const summaries = [...timings].map(([name, own]) => ({ name, ...summaryOf(own) }));
  return {
    measurements: Object.fromEntries(summaries.map(({ name, text }) => [name, text])),
    targets: [
      ...summaries.map(({ name, slowest }) => ({
        name: `${name} in seconds`,
        value: slowest,
        limit: name === "phone" ? 3 : 1,
      })),
      { name: "script of a board in kB", value: mostBytes / 1000, limit: 400 },
    ],
  };
}
