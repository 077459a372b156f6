import { expect, test } from "vitest";
import { openProject } from "../../src/index.js";
import { createProject } from "../support/project.js";
import { createClock, NO_CLOCK, SHOP, startServer } from "../support/server.js";
import { expectAccessible, PHONE, visit } from "./support.js";

const PAIRS = `
  with few as (select n % 100 as bin, n from range(5000) as numbers (n))
  select sum(one.n - other.n) as total from few as one join few as other on one.bin = other.bin`;

/** A quarter on, one metric is still read, and one model has just been written badly. */
async function agedShop() {
  const clock = createClock("2026-01-01 12:00");
  const project = createProject({
    ...SHOP,
    "tallyhouse.yaml": NO_CLOCK,
    "models/dws/forgotten.sql": "select count(*) as stores from dwd.stores",
  });
  const timed = openProject(project.folder, { now: clock.now });
  await timed.run();
  clock.pass(90 * 86_400);
  project.write({ "models/dws/pairs.sql": PAIRS });
  await timed.run();
  await timed.metrics({ metrics: ["shop.ticket"] });
  const server = await startServer(project, clock);
  return { server, timed, token: (await server.client("analyst")).token };
}

test("an engineer reads the advice, and then finds what is cold", async () => {
  const { server, timed, token } = await agedShop();
  const page = await visit(server.url, "/console/advice", { token });
  const { advice } = await timed.advise();
  const subjects = () => page.locator(".findings h3").allInnerTexts();
  await expect.poll(subjects).toEqual(advice.map(({ subject }) => subject));
  expect(await page.locator("main").innerText()).toContain("took 10,000 rows and gave 250,000");
  await expectAccessible(page);

  await page.getByText("Use and cost").click();
  const names = () => page.getByRole("table").getByRole("link").allInnerTexts();
  await expect.poll(names).toContain("dwd.sales");
  await page.getByLabel("Heat").selectOption("cold");
  await expect.poll(names).not.toContain("dwd.sales");
  expect(await names()).toContain("dws.forgotten");
  await expectAccessible(page);
});

test("both fit a phone, in Chinese and in the dark", async () => {
  const { server, token } = await agedShop();
  const options = { token, screen: PHONE, locale: "zh-CN", colorScheme: "dark" };
  const page = await visit(server.url, "/console/advice", options);
  const text = () => page.locator("main").innerText();
  await expect.poll(text).toContain("两侧的键都有重复");
  await expectAccessible(page);
  await page.goto(`${server.url}/console/advice?tab=usage&kind=metrics`);
  await expect.poll(text).toContain("shop.ticket");
  await expectAccessible(page);
});
