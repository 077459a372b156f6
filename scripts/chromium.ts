// The system's Chromium, for the browser tests, the benchmark and the README's pictures.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium, type Page } from "playwright-core";
import { installFromDebian } from "./services/install.js";

export const DESK = { viewport: { width: 1360, height: 860 } };
export const PHONE = {
  viewport: { width: 375, height: 740 },
  deviceScaleFactor: 2,
  isMobile: true,
  hasTouch: true,
};

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

function findChromium(): string | undefined {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const paths = folders.flatMap((folder) => NAMES.map((name) => join(folder, name)));
  return process.env.CHROMIUM ?? paths.find(existsSync);
}

/** Debian's, with letters for Chinese, unless there is one already. */
export function installChromium(): void {
  if (!findChromium()) {
    installFromDebian("chromium", "fonts-inter", "fonts-noto-cjk");
  }
}

export function launchChromium(): Promise<Browser> {
  const executablePath = findChromium();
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
