// Takes the README's pictures, of simulated companies at fixed times.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { BrowserContextOptions, Page } from "playwright-core";
import { inScratchFolder } from "../bench/measure.js";
import { demoToken } from "../src/app/demo.js";
import { init } from "../src/app/init.js";
import { run } from "../src/app/run.js";
import { simulate } from "../src/app/simulate.js";
import { assemble } from "../src/server/serve.js";
import { DESK, installChromium, launchChromium, PHONE, settled } from "./chromium.js";

const FOLDER = "docs/pictures";

interface Company {
  packs: { pack: string; rows: number; days: number }[];
  clock: string;
}

const CHAIN_AND_CARRIER: Company = {
  packs: [
    { pack: "apparel", rows: 200_000, days: 460 },
    { pack: "express", rows: 200_000, days: 28 },
  ],
  clock: "2026-06-25 20:40:00",
};

/** Hubs are busy at night. */
const HUBS: Company = {
  packs: [{ pack: "hub", rows: 900_000, days: 3 }],
  clock: "2026-06-25 01:55:00",
};

type Open = (board: string, options: BrowserContextOptions) => Promise<Page>;

installChromium();
mkdirSync(FOLDER, { recursive: true });
const browser = await launchChromium();

function visit({ packs, clock }: Company, look: (open: Open) => Promise<unknown>) {
  return inScratchFolder(async (scratch) => {
    const now = new Date(`${clock.replace(" ", "T")}+08:00`);
    const workspace = { folder: join(scratch, "Tallyhouse"), now: () => now };
    await init(workspace.folder, { packs: packs.map(({ pack }) => pack) });
    for (const history of packs) {
      await simulate(workspace, { ...history, until: clock, filesPer: "period" });
    }
    await run(workspace, { asOf: clock });
    const { service, url, stop } = await assemble(workspace, { port: 0 });
    const token = await demoToken(service.store, service.project(), "visitor");
    await look(async (board, options) => {
      const page = await browser.newPage({ locale: "en-GB", ...options });
      await page.clock.setFixedTime(now);
      await page.goto(`${url}/boards/${board}#token=${token}`);
      await settled(page);
      return page;
    }).finally(stop);
  });
}

async function sideBySide(phones: Page[], path: string): Promise<void> {
  const images = [];
  for (const page of phones) {
    const bytes = await page.screenshot();
    images.push(`<img src="data:image/png;base64,${bytes.toString("base64")}">`);
  }
  const sheet = await browser.newPage({ viewport: { width: 1376, height: 774 } });
  await sheet.setContent(`
    <style>
      body { display: flex; justify-content: space-between; margin: 9px 60px; }
      img { width: 375px; border: 8px solid #2a323c; border-radius: 28px; }
    </style>
    ${images.join("")}`);
  await sheet.screenshot({ path, omitBackground: true });
}

try {
  await visit(CHAIN_AND_CARRIER, async (open) => {
    const desk = await open("apparel_head_office?compare=yoy", DESK);
    await desk.screenshot({ path: join(FOLDER, "board.png") });
    const phones = [
      await open("apparel_store?period=52w&compare=none", { ...PHONE, locale: "zh-CN" }),
      await open("express_network", { ...PHONE, colorScheme: "dark" }),
      await open("express_site_ranking", { ...PHONE, locale: "zh-CN" }),
    ];
    await sideBySide(phones, join(FOLDER, "phones.png"));
  });
  await visit(HUBS, async (open) => {
    const screen = { viewport: { width: 1920, height: 1080 }, deviceScaleFactor: 0.75 };
    const wall = await open("hub_wall?where=site=NKG-HUB", screen);
    await wall.screenshot({ path: join(FOLDER, "wall.png"), animations: "disabled" });
  });
} finally {
  await browser.close();
}
