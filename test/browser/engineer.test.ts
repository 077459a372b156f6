import { expect, test } from "vitest";
import { createProject, model } from "../support/project.js";
import { NO_CLOCK, SHOP, salesFile, startServer, startSlowApi } from "../support/server.js";
import { expectAccessible, PHONE, visit } from "./support.js";

const MARKUP = "<img src=x onerror=alert(1)>";

const FILES = {
  ...SHOP,
  "tallyhouse.yaml": NO_CLOCK,
  "models/dws/sales_store.sql": model(
    "key: [store]\nchecks: [{ name: small, expect: sales < 1000, severity: warn }]",
    "select store, sum(amount) as sales from dwd.sales group by store",
  ),
  "exports/stores.yaml": "model: dws.sales_store\nto: { file: out/stores.csv }",
};

const SOUND = ["5,S1,1,2026-03-02 10:00,1", "6,S2,2,2026-03-02 10:00,2"];
const SPOILED = [7, 8, 9].map((id) => `${id},S1,4,2026-03-02 10:00,${MARKUP}`);

/** Its first recorded run has failed on a held batch. */
async function troubledShop() {
  const project = createProject(FILES);
  await project.deliver();
  const server = await startServer(project);
  const admin = await server.client("admin", { name: "engineer" });
  project.write({ "inbox/sales/b.csv": salesFile(...SOUND, ...SPOILED) });
  await admin.post("/runs", {});
  await server.settle(2);
  server.startChores();
  const printed = async (...args) =>
    JSON.parse((await project.command(...args, "--format", "json")).stdout);
  return { server, token: admin.token, printed };
}

const button = (scope, name) => scope.getByRole("button", { name, exact: true });
const link = (scope, name) => scope.getByRole("link", { name, exact: true }).first();
const textOf = (page) => () => page.locator("main").innerText();

function talliesIn(scope, name) {
  return scope.getByRole("list", { name }).evaluate((list) => {
    const pairs = [...list.children].map(({ children: [label, value] }) => [
      label.textContent.toLowerCase(),
      value.textContent,
    ]);
    return Object.fromEntries(pairs);
  });
}

function cellsIn(scope, name) {
  return scope
    .getByRole("table", { name, exact: true })
    .evaluate(({ tBodies: [body] }) =>
      [...body.rows].map(({ cells }) => [...cells].map((cell) => cell.textContent)),
    );
}

async function dropFile(page, name, content) {
  const dataTransfer = await page.evaluateHandle(
    ([name, content]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([content], name));
      return transfer;
    },
    [name, content],
  );
  await page.getByRole("heading", { level: 1 }).dispatchEvent("drop", { dataTransfer });
}

test("an engineer finds a held batch, corrects it with a file, and checks the result", async () => {
  const { server, token, printed } = await troubledShop();
  const page = await visit(server.url, "/console", { token, expected: /status of 400/ });
  async function expectLedgerAsPrinted() {
    const { source: _, ...line } = (await printed("ledger")).find((one) => one.source === "sales");
    const shown = Object.entries(line).filter(([, rows], at) => at < 4 || rows > 0);
    await expect
      .poll(() => talliesIn(page, "Ledger"))
      .toEqual(Object.fromEntries(shown.map(([name, rows]) => [name, String(rows)])));
  }

  expect(await talliesIn(page, "Health")).toMatchObject({
    "latest run": "Failed",
    "held batches": "1",
  });
  await expectAccessible(page);
  await link(page, "sales").click();
  await expectLedgerAsPrinted();
  await link(page, "See rejects").click();
  const rejects = await printed("rejects", "sales");
  expect((await cellsIn(page, "Rejected rows")).map(([reason]) => reason)).toEqual(
    rejects.map((row) => `${row.column}: ${row.reason}${row.origin}:${row.line}`),
  );
  await expectAccessible(page);
  await button(page, "Unmapped").click();
  expect(await cellsIn(page, "Unmapped codes")).toEqual([[MARKUP, "pay", "maps/pay.csv", "3"]]);

  await dropFile(page, "b.csv", salesFile(...SOUND, "7,S3,4,2026-03-02 10:00,1", SPOILED[1]));
  const dialog = page.getByRole("dialog");
  expect(await talliesIn(dialog, "Ledger")).toMatchObject({ kept: "3", rejected: "1" });
  expect(await dialog.innerText()).toContain("takes the place of batch 4");
  await expectAccessible(page);
  expect(await printed("ledger", "--batches")).toHaveLength(4);
  await button(dialog, "Load 4 rows").click();
  await expect
    .poll(() => talliesIn(page, "Outcome"))
    .toMatchObject({ state: "Succeeded", rejected: "1" });
  expect(await page.getByRole("list", { name: "Log" }).textContent()).toContain(
    "Building dwd.sales",
  );
  await expectAccessible(page);

  await link(page, "dws.sales_store").click();
  await link(page, "Query").click();
  const editor = page.getByRole("textbox", { name: "SQL" });
  await editor.fill("select 1 from dwd.nothing");
  await button(page, "Run").click();
  expect(await page.getByRole("alert").innerText()).toContain("nothing");
  async function complete(typed, offered) {
    await editor.pressSequentially(typed);
    await page.getByRole("option", { name: offered }).click();
  }
  await editor.fill("select store, sales from ");
  await complete("dws.sal", "sales_store");
  await complete(" order by sto", /^store/);
  await editor.press("Control+Enter");
  const sql = "select store, sales from dws.sales_store order by store";
  expect(await cellsIn(page, "Result")).toEqual((await printed("query", sql)).map(Object.values));
  expect(new URL(page.url()).searchParams.get("sql")).toBe(sql);
  await expectAccessible(page);

  await link(page, "Sources").click();
  await link(page, "sales").click();
  for (const [verb, standing] of [
    ["Undo", "withdrawn"],
    ["Restore", "published"],
  ]) {
    await button(page, `${verb} batch 5`).click();
    await button(dialog, verb).click();
    await expect.poll(textOf(page)).toContain(`Batch 5 is ${standing}.`);
    await expectLedgerAsPrinted();
  }
});

test("a run is followed, cancelled and repeated, and a token made and revoked", async () => {
  const api = await startSlowApi();
  const server = await startServer(createProject(api.files(NO_CLOCK)));
  server.startChores();
  const { token } = await server.client("admin");
  const page = await visit(server.url, "/console/runs", { token });
  const dialog = page.getByRole("dialog");
  const state = async () => (await talliesIn(page, "Outcome")).state;

  await button(page, "New run").click();
  await button(dialog, "Start").click();
  await expect.poll(state).toBe("Running");
  await button(page, "Cancel run").click();
  await expect.poll(state).toBe("Cancelled");
  api.isHolding = false;
  await button(page, "Run again").click();
  await expect.poll(state).toBe("Succeeded");
  expect(await server.states()).toEqual(["cancelled", "succeeded"]);

  await link(page, "Access").click();
  await button(page, "Create token").click();
  await dialog.getByLabel("Name").fill("wall");
  await dialog.getByLabel("Only rows where").fill("province=浙江,江苏");
  await page.keyboard.press("Enter");
  const headers = { authorization: `Bearer ${await page.locator(".notice code").innerText()}` };
  const askMe = () => fetch(`${server.url}/api/v1/me`, { headers });
  expect((await (await askMe()).json()).where).toEqual({ province: ["浙江", "江苏"] });
  await button(page, "Revoke wall").click();
  await button(dialog, "Revoke").click();
  await dialog.waitFor({ state: "detached" });
  expect((await askMe()).status).toBe(401);
  await button(page, "Audit log").click();
  await expect.poll(textOf(page)).toContain("POST /runs/:id/cancel");
});

test("an analyst reads it on a phone, in Chinese and in the dark, and is offered no change", async () => {
  const { server } = await troubledShop();
  const { token } = await server.client("analyst");
  const options = { token, screen: PHONE, locale: "zh-CN", colorScheme: "dark" };
  const page = await visit(server.url, "/console/runs", options);
  for (const [path, text] of [
    ["/runs/1", "sales 的批次 4 已被拦截"],
    ["/tables?state=held", "dws.sales_store"],
    ["/tables/dws.sales_store?tab=sample", "5000.00"],
    ["/sources/sales", "查看拒收行"],
    ["/checks", "未通过检查 small"],
    ["/exports", "已送达"],
  ]) {
    await page.goto(`${server.url}/console${path}`);
    await expect.poll(textOf(page)).toContain(text);
    await expectAccessible(page);
    const changes = page.getByRole("button", { name: /重新运行|构建|放行|撤回|文件|立即导出/ });
    expect(await changes.allInnerTexts()).toEqual([]);
  }
});
