import { expect, test } from "vitest";
import { createProject } from "../support/project.js";
import { createClock, SHOP, salesFile, startServer } from "../support/server.js";
import { askOutside } from "./cluster.js";

const SALES = "/metrics/query?metrics=shop.sales";

test("a server on Trino runs schedules, keeps to row policies, and sees what commands publish", async () => {
  const project = createProject({
    ...SHOP,
    "tallyhouse.yaml": `
server: { clock_every: 1h }
schedules: { night: { cron: 10 2 * * * } }
policies: { stores: { dimension: store, table: dwd.managers, user: login } }`,
    "alerts/weak.yaml":
      "title: T\nmetrics: shop.sales\nby: province\nwhen: shop.sales < 100\nadvice: Call.",
  });
  const server = await startServer(project, createClock("2026-03-02 02:00"));
  await server.at("2026-03-02 02:10");
  expect(await server.states()).toEqual(["succeeded"]);

  const admin = await server.client("admin");
  const regional = await server.client("analyst", { where: { province: ["浙江"] } });
  const manager = await server.client("viewer", { name: "zhao", policies: ["stores"] });
  expect([await regional.rows(SALES), await manager.rows(SALES)]).toEqual([
    [["30.00"]],
    [["700.00"]],
  ]);
  expect((await regional.get(SALES)).headers.get("tallyhouse-cache")).toBe("hit");
  expect(
    (await regional.rows("/metrics/rows?metrics=shop.sales&limit=1")).map(([id]) => id),
  ).toEqual([1]);
  expect(
    await regional.rows("/metrics/values?metrics=shop.sales&dimension=store&search=s"),
  ).toEqual([["S1"], ["S2"]]);
  expect((await regional.get(`${SALES}&format=csv`)).text).toBe("shop.sales\n30.00\n");
  expect((await admin.get("/alerts")).body.alerts).toMatchObject([{ name: "weak" }]);
  expect((await admin.get("/checks")).body.checks).toContainEqual(
    expect.objectContaining({ name: "sane", passed: true }),
  );

  const sql = (text) => admin.post("/sql", { sql: text });
  expect((await sql("select count(*) as sales from dwd.sales")).body.rows).toEqual([{ sales: 4 }]);
  expect((await sql("select * from system.runtime.queries")).status).toBe(400);

  project.write({ "inbox/sales/b.csv": salesFile("9,S1,100,2026-03-02,1") });
  expect((await project.command("run", "sales", "--as-of", "2026-03-02 02:30")).status).toBe(0);
  expect(await regional.rows(SALES)).toEqual([["130.00"]]);
  await server.at("2026-03-02 03:00");
  await server.at("2026-03-02 04:00");
  expect((await regional.get(SALES)).body.clock).toBe("2026-03-02 04:00:00");
  expect((await admin.get("/alerts")).body.alerts).toEqual([]);
  expect(server.log.filter((line) => line.startsWith("error"))).toEqual([]);
});

test("a query past its time limit is ended on the cluster", async () => {
  const project = createProject({ "tallyhouse.yaml": "server: { limits: { query_time: 5s } }" });
  const analyst = await (await startServer(project)).client("analyst");
  const numbers = "unnest(sequence(1, 10000))";
  const sql = `select sum(a * b % 7 + c) from ${numbers} as x (a), ${numbers} as y (b), ${numbers} as z (c)`;
  expect((await analyst.post("/sql", { sql })).status).toBe(504);
  const states = () =>
    askOutside(
      "select distinct state from system.runtime.queries where query like 'select sum(a * b%'",
    );
  await expect.poll(states, { timeout: 60_000, interval: 1000 }).toEqual([["FAILED"]]);
});

test("boards and the console get their answers from Trino", async () => {
  const project = createProject({
    ...SHOP,
    "boards/shop.yaml": `
title: Shop
tiles: [{ show: list, metrics: shop.sales, columns: [id, province], order: -id }]`,
    "inbox/sales/b.csv": salesFile("5,S1,40,2026-03-01 15:00,1", "6,S1,3,2026-03-02 10:00,7"),
  });
  await project.deliver({}, { asOf: "2026-03-02 12:00" });
  const admin = await (await startServer(project, createClock("2026-03-02 12:00"))).client("admin");
  const today = "from=2026-03-02&to=2026-03-02&compare=prev&same_time=true";
  const ranked = await admin.rows(`${SALES}&${today}&by=store&order=-shop.sales.prev&limit=2`);
  expect(ranked.map(([store, , before]) => [store, before])).toEqual([
    ["S2", "20.00"],
    ["S1", "10.00"],
  ]);
  expect(await admin.rows("/boards/shop/lists/1?limit=2")).toEqual([
    [5, "浙江"],
    [4, null],
  ]);
  expect((await admin.get("/metrics/freshness?metrics=shop.sales")).body.sources).toContainEqual({
    name: "sales",
    fedAt: "2026-03-02 12:00:00",
    isMain: true,
  });
  const pages = ["/site", "/boards", "/sources", "/exports", "/tables/dwd.sales"];
  for (const path of [...pages, "/sources/sales/batches", "/sources/sales/rejections"]) {
    expect([path, (await admin.get(path)).status]).toEqual([path, 200]);
  }
});
