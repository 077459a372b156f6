// Takes the README's pictures, of the demo on a fixed afternoon.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Browser, BrowserContextOptions } from "playwright-core";
import { inScratchFolder } from "../bench/measure.js";
import { demo, demoToken } from "../src/app/demo.js";
import { assemble } from "../src/server/serve.js";
import { DESK, installChromium, launchChromium, PHONE, settled } from "./chromium.js";

const FOLDER = "docs/pictures";
const NOW = new Date("2026-06-25T17:40:00+08:00");
const PHONES = ["apparel_store?period=93d", "express_network", "express_timeliness"];

async function picture(browser: Browser, address: string, options: BrowserContextOptions) {
  const page = await browser.newPage({ locale: "en-GB", reducedMotion: "reduce", ...options });
  await page.clock.setFixedTime(NOW);
  await page.goto(address);
  await settled(page);
  return page;
}

async function takeAll(browser: Browser, addressOf: (board: string) => string): Promise<void> {
  const desk = await picture(browser, addressOf("apparel_head_office"), DESK);
  await desk.screenshot({ path: join(FOLDER, "board.png") });
  const viewport = { width: 1920, height: 1080 };
  const wall = await picture(browser, addressOf("hub_wall"), { viewport, deviceScaleFactor: 0.75 });
  await wall.screenshot({ path: join(FOLDER, "wall.png") });

  const images = [];
  for (const [at, board] of PHONES.entries()) {
    const colorScheme = at === 1 ? "dark" : "light";
    const page = await picture(browser, addressOf(board), {
      ...PHONE,
      locale: "zh-CN",
      colorScheme,
    });
    const bytes = await page.screenshot();
    images.push(`<img src="data:image/png;base64,${bytes.toString("base64")}">`);
  }
  const sheet = await browser.newPage({ viewport: { width: 1360, height: 780 } });
  await sheet.setContent(`
    <style>
      body { display: flex; justify-content: space-between; margin: 10px 40px; }
      img { width: 375px; border: 8px solid #2a323c; border-radius: 28px; }
    </style>
    ${images.join("")}`);
  await sheet.screenshot({ path: join(FOLDER, "phones.png"), omitBackground: true });
}

installChromium();
mkdirSync(FOLDER, { recursive: true });
await inScratchFolder(async (scratch) => {
  const workspace = { folder: join(scratch, "Tallyhouse"), now: () => NOW };
  await demo(workspace);
  const { service, url, stop } = await assemble(workspace, { port: 0 });
  const browser = await launchChromium();
  try {
    const token = await demoToken(service.store, service.project(), "visitor");
    await takeAll(browser, (board) => `${url}/boards/${board}#token=${token}`);
  } finally {
    await browser.close();
    await stop();
  }
});
