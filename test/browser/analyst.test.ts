// An analyst explores, checks a number down to its line in a file, and keeps the view as a board.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { createProject } from "../support/project.js";
import { NO_CLOCK, SHOP, salesFile, startServer } from "../support/server.js";
import { button, figuresIn, printedBy } from "./figures.js";
import { expectAccessible, settled, visit } from "./support.js";

const MARKUP = "<img src=x onerror=alert(1)>, & co";

async function shop() {
  const project = createProject({
    ...SHOP,
    "tallyhouse.yaml": NO_CLOCK,
    "metrics/buyers.yaml": `
model: dwd.sales
time: sold_at
dimensions: { store: { column: store, table: dwd.stores }, pay: pay }
metrics:
  shop.selling_stores: { count_distinct: store }
  shop.renamed:
    sum: amount
    dimensions:
      store: store
      store_name: if(pay = 'card', 'New', 'Old')
      tag: if(pay = 'card', '', 'cash')`,
    "inbox/stores/a.csv": `store,province\nS1,浙江\nS2,浙江\nS3,"${MARKUP}"\n`,
    "inbox/sales/b.csv": salesFile(
      "5,S1,35,2026-03-02 10:00,2",
      "6,S1,7,2026-03-02 11:00,1",
      "7,S3,90,2026-02-27 11:00,2",
    ),
  });
  await project.deliver({}, { asOf: "2026-03-02 12:00" });
  const server = await startServer(project);
  return { project, server, token: (await server.client("analyst")).token };
}

async function choose(page, group, ...labels) {
  await button(page.getByRole("group", { name: group, exact: true }), "Choose").click();
  const panel = page.getByRole("dialog");
  for (const label of labels) {
    await panel.getByText(label, { exact: true }).first().click();
  }
  if (await panel.isVisible()) {
    await button(panel, "Apply").click();
  }
  await settled(page);
}

const RANGE = "--from 2026-02-01 --to 2026-03-02";
const METRICS = "shop.sales,shop.ticket,shop.selling_stores";
const figuresOf = (row) => METRICS.split(",").map((name) => String(row[name]));

test("a pivot's cells, subtotals and totals are the command's, and so is its download", async () => {
  const { project, server, token } = await shop();
  const page = await visit(server.url, "/explore?metrics=shop.sales", { token });
  await expectAccessible(page);
  await button(page, "Pivot").click();
  await choose(page, "Metrics", "shop.ticket", "shop.selling_stores");
  await choose(page, "Rows", "Pay");
  await choose(page, "Columns", "Month");
  await expectAccessible(page);

  const ask = (by) => printedBy(project, METRICS, RANGE, ...(by ? [`--by ${by}`] : []));
  const table = page.getByRole("table");
  const rows = await figuresIn(table);
  const [byBoth, byStore, cells] = [
    await ask("store,pay"),
    await ask("store"),
    await ask("store,pay,month"),
  ];
  for (const own of byBoth) {
    const months = cells.filter(({ store, pay }) => store === own.store && pay === own.pay);
    expect(rows).toContainEqual([own.store, own.pay, ...[own, ...months].flatMap(figuresOf)]);
  }
  for (const own of byStore) {
    const subtotal = rows.find(([name]) => name === `${own.store} subtotal`);
    expect(subtotal.slice(1, 4)).toEqual(figuresOf(own));
  }
  const totals = [...(await ask()), ...(await ask("month"))].flatMap(figuresOf);
  expect(await figuresIn(table, "tfoot")).toEqual([["Total", ...totals]]);
  // Neither a ratio nor a distinct count is the sum of its rows.
  expect(totals.slice(0, 3)).toEqual(["5862.00", String(5862 / 7), "4"]);

  await page.getByRole("button", { name: /^Download/ }).click();
  const [file] = await Promise.all([page.waitForEvent("download"), button(page, "CSV").click()]);
  const { stdout } = await project.command(
    ...`metric ${METRICS} ${RANGE} --by store,pay,month --format csv`.split(" "),
  );
  const lines = (text) => text.trim().split(/\r?\n/).toSorted();
  expect(lines(readFileSync(await file.path(), "utf8"))).toEqual(lines(stdout));

  await button(page, "As a board").click();
  project.write({ "boards/kept.yaml": await page.getByRole("dialog").locator("pre").innerText() });
  server.startChores();
  const { get } = await server.client("viewer");
  await expect.poll(async () => (await get("/boards")).body.boards.length).toBe(1);
  await page.goto(`${server.url}/boards/kept`);
  await settled(page);
  expect(await figuresIn(page.getByRole("table"))).toEqual(rows);
});

test("a number opens to its breakdown, definition, SQL and rows, by keyboard too", async () => {
  const { project, server, token } = await shop();
  const page = await visit(server.url, "/explore?metrics=shop.sales&by=province", { token });
  const row = page.getByRole("row", { name: /浙江/ });
  await row.locator(".number-button").press("Enter");
  const panel = page.getByRole("dialog", { name: "Sales" });
  await panel.getByLabel("Split by").selectOption("pay");
  await expectAccessible(page);
  const where = "--where province=浙江";
  const byPay = await printedBy(
    project,
    "shop.sales",
    RANGE,
    where,
    "--by pay --order=-shop.sales",
  );
  expect(await panel.locator(".headline").innerText()).toContain("72");
  expect(await figuresIn(panel.getByRole("table"))).toEqual(byPay.map(Object.values));

  await button(panel, "Definition").click();
  expect(await panel.locator("pre").innerText()).toBe(
    "model: dwd.sales\nsum: amount\ntime: sold_at",
  );
  await button(panel, "SQL").click();
  await expectAccessible(page);
  expect(await project.cells(await panel.locator("pre").innerText())).toEqual([["72.00"]]);

  await button(panel, "Rows").click();
  await expectAccessible(page);
  const detail = await printedBy(project, "shop.sales", RANGE, where, "--rows");
  expect(await panel.locator("tbody tr").count()).toBe(detail.length);
  await button(panel, "b.csv:3").click();
  const one = page.getByRole("dialog", { name: "One row" });
  expect(await one.innerText()).toMatch(/It came from \S*sales\/b\.csv, line 3\.\s+id\s+6/);

  await page.keyboard.press("Escape");
  await one.waitFor({ state: "detached" });
  await page.keyboard.press("Escape");
  await panel.waitFor({ state: "detached" });
  expect(await row.locator(":focus").count()).toBe(1);
});

test("text from data stays text in rankings, filters, legends and tooltips", async () => {
  const { server, token } = await shop();
  const page = await visit(server.url, "/explore?metrics=shop.sales&show=line&across=province", {
    token,
  });
  await page.getByRole("img", { name: /Arrow keys/ }).press("End");
  expect(await page.locator(".tip").innerText()).toContain(`${MARKUP}\n700`);
  await page.goto(`${server.url}/explore?metrics=shop.sales&by=province`);
  await page.getByRole("button", { name: MARKUP }).click();
  await settled(page);
  expect(await figuresIn(page.getByRole("table"))).toEqual([[MARKUP, "790.00"]]);
  await button(page, `Province: ${MARKUP}`).waitFor();
  expect(await page.locator("main img").count()).toBe(0);
});

test("a renamed value, an empty text and one series among several each open to their own figure", async () => {
  const { server, token } = await shop();
  const metrics = "metrics=shop.renamed";
  const page = await visit(server.url, `/explore?${metrics}&show=table&by=store`, { token });
  const opened = () => page.locator(".headline data").getAttribute("value");
  expect(await figuresIn(page.getByRole("table"))).toEqual([
    ["Old", "5000.00"],
    ["Old", "700.00"],
    ["New", "90.00"],
    ["New", "35.00"],
    ["New", "20.00"],
    ["Old", "17.00"],
  ]);
  await button(page, "35").click();
  expect(await opened()).toBe("35.00");

  await page.goto(`${server.url}/explore?${metrics}&show=line&across=tag`);
  await page.getByRole("img", { name: /Arrow keys/ }).press("End");
  await page.keyboard.press("Enter");
  await page.locator(".tip").getByRole("button", { name: "(blank)" }).click();
  expect(await opened()).toBe("35.00");
});

test("a view whose filter only some of its metrics have is still a sound board", async () => {
  const { project, server, token } = await shop();
  const page = await visit(server.url, "/explore?metrics=shop.sales,shop.total&where=pay=card", {
    token,
  });
  await button(page, "As a board").click();
  project.write({ "boards/kept.yaml": await page.getByRole("dialog").locator("pre").innerText() });
  await page.keyboard.press("Escape");
  server.startChores();
  await page.getByRole("link", { name: "Sales, shop.total" }).click();
  await expect.poll(() => page.locator("h1").innerText()).toBe("Sales, shop.total");
  await settled(page);
  expect(await page.locator(".figure data").allInnerTexts()).toEqual(["145", "5,862"]);
});
