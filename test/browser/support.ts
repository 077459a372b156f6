import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { afterAll, expect, onTestFinished } from "vitest";
import { DESK, launchChromium, PHONE, settled } from "../../scripts/chromium.js";

export { DESK, PHONE, settled };

const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

const browser = await launchChromium();
afterAll(() => browser.close());

/**
 * A page of the server at `url`, signed in with `token`. The test fails on any console error or
 * request to another server. `expected` matches the errors that the test causes on purpose.
 */
export async function visit(url, path, { token, screen = DESK, expected, ...options } = {}) {
  const context = await browser.newContext({ locale: "en-GB", ...screen, ...options });
  const faults = [];
  await context.route(
    (address) => address.origin !== url,
    (route) => {
      faults.push(`Request to ${route.request().url()}`);
      return route.abort();
    },
  );
  const page = await context.newPage();
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  onTestFinished(async () => {
    const unexpected = faults.filter((text) => !expected?.test(text));
    await context.close();
    expect(unexpected).toEqual([]);
  });
  await page.goto(`${url}${path}${token ? `#token=${token}` : ""}`);
  await settled(page);
  return page;
}

/** No serious finding of axe, and nothing wider than the screen. */
export async function expectAccessible(page) {
  await settled(page);
  await page.evaluate(AXE);
  const { violations } = await page.evaluate(() => window.axe.run());
  const findings = violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
  expect(findings, page.url()).toEqual([]);
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  expect(width, page.url()).toBeLessThanOrEqual(page.viewportSize().width);
}
