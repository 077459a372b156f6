import { expect, test } from "vitest";
import { createProject } from "../support/project.js";
import { NO_CLOCK, SHOP, startServer } from "../support/server.js";
import { expectAccessible, PHONE, visit } from "./support.js";

async function serveShop() {
  const project = createProject({
    ...SHOP,
    "tallyhouse.yaml": NO_CLOCK,
    "models/dws/cash.sql":
      "select store, sum(amount) as cash from dwd.sales where pay = 'cash' group by 1",
    "models/ads/wide.sql": "select * from dws.cash pivot (sum(cash) for store in ('S1'))",
    "boards/takings.yaml": "title: Takings\ntiles: [{ show: figures, metrics: shop.sales }]",
  });
  await project.deliver();
  const server = await startServer(project);
  return { url: server.url, token: (await server.client("analyst")).token };
}

const rowOf = (page, name) =>
  page.getByRole("row").filter({ has: page.getByRole("link", { name, exact: true }) });

test("an analyst finds a metric in Chinese, and follows it back to a column", async () => {
  const { url, token } = await serveShop();
  const page = await visit(url, "/console/search", { token });
  await page.getByRole("searchbox", { name: "Words to find" }).fill("销售");
  await page.getByRole("link", { name: "shop.sales" }).waitFor();
  await expectAccessible(page);
  await page.getByRole("link", { name: "shop.sales" }).click();

  const graph = page.getByRole("navigation", { name: "Lineage" });
  const lefts = [];
  for (const name of [/^inbox\/sales/, /^dwd.sales/, /^Sales/, /^Takings/]) {
    lefts.push((await graph.getByRole("link", { name }).boundingBox()).x);
  }
  expect(lefts).toEqual([...new Set(lefts)].sort((one, other) => one - other));
  await expectAccessible(page);

  await rowOf(page, "dwd.sales.amount").getByRole("link").click();
  expect(await rowOf(page, "dws.cash.cash").innerText()).toContain("Value");
  expect(await page.getByRole("main").innerText()).toContain("ads.wide cannot be traced");
  await page.getByRole("combobox", { name: "Column" }).selectOption("pay");
  expect(await rowOf(page, "dws.cash").innerText()).toContain("Filter");
  await page.getByRole("button", { name: "Values only" }).click();
  await page.getByText("Nothing is made from it.").waitFor();
});

test("both pages fit a phone, in Chinese", async () => {
  const { url, token } = await serveShop();
  const options = { token, screen: PHONE, locale: "zh-CN" };
  const search = await visit(url, "/console/search?search=cash", options);
  expect(await rowOf(search, "dws.cash").innerText()).toContain("名称");
  await expectAccessible(search);
  const table = await visit(url, "/console/tables/dwd.sales?tab=lineage", options);
  expect(await rowOf(table, "boards.takings").innerText()).toContain("取值");
  await expectAccessible(table);
});
