// The system's Chromium, for the browser tests, the benchmark and the README's pictures.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium, type Page } from "playwright-core";

export const DESK = { viewport: { width: 1360, height: 860 } };
export const PHONE = {
  viewport: { width: 375, height: 740 },
  deviceScaleFactor: 2,
  isMobile: true,
  hasTouch: true,
};

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

export function launchChromium(): Promise<Browser> {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const found = folders.flatMap((folder) => NAMES.map((name) => join(folder, name)));
  const executablePath = process.env.CHROMIUM ?? found.find(existsSync);
  if (!executablePath) {
    throw new Error("Chromium is not on the PATH. Install it, or name its program in CHROMIUM.");
  }
  // Chromium's own services would otherwise look for their servers.
  const args = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];
  return chromium.launch({ executablePath, args });
}

const IS_SETTLED = `new Promise((resolve) => {
  let calmFrames = 0;
  (function look() {
    const isCalm = document.querySelector("h1") && !document.querySelector("[aria-busy=true]");
    calmFrames = isCalm ? calmFrames + 1 : 0;
    calmFrames >= 3 ? resolve(true) : requestAnimationFrame(look);
  })();
})`;

/** Until nothing on the page is loading any more. */
export async function settled(page: Page): Promise<void> {
  await page.evaluate(IS_SETTLED);
}
