// A retail chain's managers, on their phones.
import { expect, test } from "vitest";
import { createUser } from "../../src/app/access/principals.js";
import { createProject } from "../support/project.js";
import { NO_CLOCK, startServer } from "../support/server.js";
import { button, figuresIn, headline, printedBy } from "./figures.js";
import { expectAccessible, PHONE, settled, visit } from "./support.js";

const CLOCK = "2026-06-30 20:00";
const DAYS_93 = "--from 2026-03-30 --to 2026-06-30";
const PASSWORD = "a long enough password";

async function chain() {
  const project = createProject({ "tallyhouse.yaml": `packs: [apparel]\n${NO_CLOCK}` });
  await project.command(
    ...["simulate", "--pack", "apparel", "--rows", "12000", "--days", "400"],
    ...["--until", CLOCK, "--files-per", "period"],
  );
  await project.deliver({}, { asOf: CLOCK });
  return { project, server: await startServer(project) };
}

const valueOn = (page, metric) => headline(page, metric).locator("data").getAttribute("value");

test("head office drills from the company to a region and a store, with the command's figures", async () => {
  const { project, server } = await chain();
  const { token } = await server.client("viewer");
  const page = await visit(server.url, "/", { token, screen: PHONE, locale: "zh-CN" });
  expect(await page.locator("h1").innerText()).toBe("总部");
  await expectAccessible(page);

  await page.getByLabel("对比").selectOption("yoy");
  await settled(page);
  const metrics = "apparel.sales,apparel.receipts,apparel.avg_ticket";
  const [company] = await printedBy(project, metrics, DAYS_93, "--compare yoy --same-time");
  for (const metric of metrics.split(",")) {
    expect(await valueOn(page, metric)).toBe(String(company[metric]));
  }
  const sales = await headline(page, "apparel.sales").innerText();
  const tenThousands = Number((company["apparel.sales"] / 10_000).toPrecision(4));
  expect(sales).toContain(`¥${tenThousands}万`);
  const [, percent] = /([+-][\d.]+)% 同比/.exec(sales);
  expect(Number(percent)).toBeCloseTo(company["apparel.sales.change"] * 100, 0);

  const byRegion = await printedBy(
    project,
    "apparel.sales",
    DAYS_93,
    "--by region --order=-apparel.sales",
  );
  const regions = page.getByRole("table", { name: "区域排行" });
  const shown = (await figuresIn(regions)).filter(([, figure]) => Number(figure) !== 0);
  expect(shown).toEqual(byRegion.map(Object.values));

  const [{ region }] = byRegion;
  await regions.getByRole("link", { name: region }).tap();
  await expect.poll(() => page.locator("h1").innerText()).toBe(`区域 · ${region}`);
  await expectAccessible(page);
  expect(await valueOn(page, "apparel.sales")).toBe(byRegion[0]["apparel.sales"]);

  const inRegion = `--where region=${region} --by store,store_name --order=-apparel.sales`;
  const [best] = await printedBy(project, "apparel.sales", DAYS_93, inRegion);
  await page.getByRole("link", { name: best.store_name }).tap();
  await expect.poll(() => page.locator("h1").innerText()).toBe(`门店 · ${best.store_name}`);
  await expectAccessible(page);
  expect(await valueOn(page, "apparel.sales")).toBe(best["apparel.sales"]);

  // The address alone brings the same view back.
  await page.reload();
  await settled(page);
  expect(await valueOn(page, "apparel.sales")).toBe(best["apparel.sales"]);
  await page.goBack();
  await expect.poll(() => page.locator("h1").innerText()).toBe(`区域 · ${region}`);
});

test("a store's manager signs in, lands on their store, and reaches no other", async () => {
  const { project, server } = await chain();
  const today = "--from 2026-06-30 --to 2026-06-30 --by store,store_name --order=-apparel.sales";
  const [own, other] = await printedBy(project, "apparel.sales", today);
  const actor = { store: server.service.store, who: "test", address: null, now: Date.now() };
  const grant = { role: "viewer", where: { store: [own.store] }, policies: [] };
  await createUser(actor, server.service.project(), { name: "wang", password: PASSWORD, ...grant });

  const page = await visit(server.url, "/", { screen: PHONE, expected: /401/ });
  await expectAccessible(page);
  await page.getByLabel("Name").fill("wang");
  await page.getByLabel("Password").fill("another one");
  await button(page, "Sign in").tap();
  expect(await page.getByRole("alert").innerText()).toBe("The name or the password is wrong.");
  await page.getByLabel("Password").fill(PASSWORD);
  await button(page, "Sign in").tap();
  await expect.poll(() => page.locator("h1").innerText()).toBe(`Store · ${own.store_name}`);
  await expectAccessible(page);
  expect(await valueOn(page, "apparel.sales")).toBe(own["apparel.sales"]);

  // Everything that changes the view lies in the lowest quarter of the screen.
  for (const name of ["93 days", "Other days", "Category", "Boards"]) {
    const { y } = await button(page, name).first().boundingBox();
    expect(y, name).toBeGreaterThan(PHONE.viewport.height * 0.75);
  }
  expect(await page.getByRole("link", { name: "Console" }).count()).toBe(0);

  await headline(page, "apparel.sales").tap();
  const panel = page.getByRole("dialog", { name: "Sales" });
  await button(panel, "SQL").waitFor();
  expect(await button(panel, "Rows").count()).toBe(0);
  await expectAccessible(page);

  await page.goto(`${server.url}/boards/apparel_store?where=store=${other.store}`);
  await settled(page);
  expect(Number(await valueOn(page, "apparel.sales"))).toBe(0);
  expect(await page.locator("main").innerText()).not.toContain(other.store_name);

  await button(page, "Me").tap();
  await button(page, "Sign out").tap();
  await button(page, "Sign in").waitFor();
});
