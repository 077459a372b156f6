// A board while its data changes, is in doubt, or cannot be had.
import { expect, test } from "vitest";
import { createProject } from "../support/project.js";
import { NO_CLOCK, SHOP, salesFile, startServer } from "../support/server.js";
import { button, headline } from "./figures.js";
import { expectAccessible, visit } from "./support.js";

const FILES = {
  ...SHOP,
  "tallyhouse.yaml": NO_CLOCK,
  "boards/shop.yaml": `
title: Shop
period: all
filters: [province]
tiles:
  - { show: figures, metrics: [shop.sales, shop.total] }
  - { show: ranking, metrics: shop.sales, by: [province, store] }`,
};

async function openShop(path, options) {
  const project = createProject(FILES);
  await project.deliver();
  const server = await startServer(project);
  server.startChores();
  const admin = await server.client("admin", { name: "reader" });
  const page = await visit(server.url, path, { token: admin.token, ...options });
  const textOf = (metric) => () => headline(page, metric).innerText();
  return { project, server, admin, page, textOf };
}

test("a board follows a load, tells of a held file, and of a server that has gone", async () => {
  const { project, server, admin, page, textOf } = await openShop("/", { expected: /net::|503/ });
  expect(await textOf("shop.sales")()).toContain("5,730");
  const rows = salesFile("5,S1,70,2026-03-02 10:00,1");
  await admin.call("PUT", "/sources/sales/load", rows, { "content-type": "text/csv" });
  await expect.poll(textOf("shop.sales")).toContain("5,800");
  expect(await page.locator(".freshness").innerText()).toBe("Updated just now");

  const spoiled = [7, 8, 9].map((id) => `${id},S1,many,2026-03-02 10:00,1`);
  project.write({ "inbox/sales/b.csv": salesFile(...spoiled) });
  await admin.post("/runs", {});
  await button(headline(page, "shop.sales"), "Doubtful").click();
  expect(await page.getByRole("dialog").innerText()).toContain("b.csv");
  await page.keyboard.press("Escape");

  await server.stop();
  await page.getByText("The connection to the server is lost").waitFor();
  expect(await textOf("shop.sales")()).toContain("5,800");
  await expectAccessible(page);
});

test("a ranking drills down, and a figure that a filter cannot reach says so", async () => {
  const { page, textOf } = await openShop("/");
  await page.getByRole("button", { name: /浙江/ }).click();
  await page.getByRole("button", { name: /S2/ }).waitFor();
  await expect.poll(textOf("shop.sales")).toMatch(/Sales\s+30\b/);
  expect(await textOf("shop.total")()).toMatch(/5,730[\s\S]*Not filtered by province/);

  await button(page, "Today").click();
  await page.getByText("Nothing for this period and these filters").waitFor();
  await expectAccessible(page);
});

test("a revoked token leads back to signing in, with the reason", async () => {
  const { server, page } = await openShop("/boards/none", { expected: /401/ });
  expect(await page.locator("h1").innerText()).toBe("Not found");
  await (await server.client("admin")).call("DELETE", "/tokens/reader");
  await page.getByRole("link", { name: "Shop" }).click();
  await page.getByText("Your sign-in has expired or was ended.").waitFor();
});
