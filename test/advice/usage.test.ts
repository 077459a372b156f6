import { appendFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openProject } from "../../src/index.js";
import { startHttp } from "../support/channels.js";
import { createProject, model } from "../support/project.js";
import { createClock, NO_CLOCK, SHOP, salesFile, startServer } from "../support/server.js";

const FILES = {
  ...SHOP,
  "models/dws/paid.sql": model("kind: view", "select * from dwd.sales where amount > 0"),
  "models/ads/total.sql": "select sum(amount) as total from dws.paid",
  "models/ads/logins.sql": "select count(*) as logins from dwd.managers",
};

function shopAt(start, files = {}) {
  const clock = createClock(start);
  const project = createProject({ ...FILES, ...files });
  const timed = openProject(project.folder, { now: clock.now });
  const useOf = async () => Object.fromEntries((await timed.usage()).map((use) => [use.name, use]));
  return { clock, project, timed, useOf, folder: join(project.folder, ".tallyhouse/use") };
}

/** Those that are not zero, over 30 days. */
function readsBy(by, usage) {
  const reads = Object.values(usage).map((use) => [use.name, use[by][30]]);
  return Object.fromEntries(reads.filter(([, count]) => count > 0));
}

test("a read counts for all that it names, by people, exports and models apart", async () => {
  const { project, timed, useOf } = shopAt("2026-03-02 12:00", {
    "exports/total.yaml": "model: ads.total\nto: { file: out/total.csv }",
    "exports/orders.yaml": "metrics: shop.orders\nby: [pay]\nto: { file: out/orders.csv }",
  });
  await timed.run();
  project.write({ "inbox/sales/b.csv": salesFile("5,S1,1,2026-03-02 10:00,1") });
  await timed.run();
  await timed.metrics({ metrics: ["shop.ticket"] });
  await timed.query("select * from dws.paid, dws.paid as again -- from dwd.managers");
  await timed.query("select 'from ads.total' from ods.stores, meta.runs");
  await expect(timed.metrics({ metrics: ["shop.total", "nothing"] })).rejects.toThrow("nothing");

  const usage = await useOf();
  expect(readsBy("people", usage)).toEqual({
    ...{ "shop.ticket": 1, "shop.sales": 1, "shop.orders": 1 },
    ...{ "dwd.sales": 2, "dwd.stores": 2, "dws.paid": 1 },
  });
  expect(readsBy("exports", usage)).toEqual({
    ...{ "ads.total": 2, "shop.orders": 2, "dwd.sales": 2, "dwd.stores": 2 },
  });
  expect(readsBy("models", usage)).toEqual({ "dws.paid": 2, "dwd.sales": 2, "dwd.managers": 1 });
  expect(usage["dwd.sales"]).toMatchObject({ kind: "source", rows: 5, watchedDays: 1 });
  expect(usage["dwd.sales"].seconds).toBeGreaterThan(0);
  expect(usage["dwd.sales"].bytes).toBeGreaterThan(usage["ads.total"].bytes);
  expect(usage["dws.paid"]).toMatchObject({ rows: null, bytes: null });
});

test("a renamed table, and what it is made from, keep the heat of its metric", async () => {
  const { clock, timed, useOf } = shopAt("2026-03-02 12:00", {
    "metrics/logins.yaml": "metrics: { logins: { model: ads.logins, sum: logins } }",
  });
  await timed.run();
  await timed.metrics({ metrics: ["logins"] });
  clock.pass(20 * 86_400);
  await timed.rename("ads.logins", "ads.staff");
  const usage = await useOf();
  const heats = ["logins", "ads.staff", "dwd.managers"].map((name) => usage[name].heat);
  expect(heats).toEqual(["normal", "normal", "normal"]);
});

test("heat goes by the days of need, and old days are summed up and then forgotten", async () => {
  const { clock, timed, useOf, folder } = shopAt("2026-01-01 23:30");
  await timed.run();
  for (let ago = 89; ago >= 0; ago -= 1) {
    clock.pass(86_400);
    const tables = [
      ...(ago < 20 ? ["ads.total"] : []),
      ...(ago < 4 ? ["dwd.stores"] : []),
      ...([29, 30, 59, 60, 89].includes(ago) ? ["dim.date"] : []),
    ];
    await (tables.length > 0 && timed.query(`select 1 from ${tables.join(", ")} limit 1`));
  }
  const usage = await useOf();
  const heats = ["ads.total", "dwd.sales", "dwd.stores", "dim.date", "dwd.managers"].map(
    (name) => usage[name].heat,
  );
  expect(heats).toEqual(["hot", "hot", "warm", "normal", "cold"]);
  expect(usage["dim.date"]).toMatchObject({
    people: { 30: 1, 60: 3, 90: 5 },
    neededOn: "2026-03-03",
    watchedDays: 91,
  });

  appendFileSync(join(folder, "2026-03-03.jsonl"), `\n[["table dim.date",{"peo`);
  await timed.run();
  expect(readdirSync(folder).filter((name) => name.endsWith(".jsonl"))).toEqual([
    "2026-03-31.jsonl",
    "2026-04-01.jsonl",
  ]);
  expect((await useOf())["dim.date"]).toEqual(usage["dim.date"]);

  clock.pass(121 * 86_400);
  await timed.run();
  expect(readdirSync(folder)).toEqual(["2026-07-31.jsonl"]);
});

test("the server counts cached and shared answers, SQL, alerts and reports", async () => {
  const { clock, project, timed } = shopAt("2026-03-02 07:00", {
    "tallyhouse.yaml": `${NO_CLOCK}\nchannels: { team: { type: webhook, url: "${await startHttp((_, response) => response.end("{}"))}" } }`,
    "alerts/few.yaml": "title: Few\nmetrics: shop.orders\nwhen: shop.orders < 0\nadvice: Look",
    "reports/daily.yaml": "title: Daily\nmetrics: shop.total\ncron: 0 8 * * *",
  });
  await timed.run();
  const server = await startServer(project, clock);
  await server.at("2026-03-02 08:01");
  const analyst = await server.client("analyst");
  const ask = () => analyst.get("/metrics/query?metrics=shop.sales");
  await Promise.all([ask(), ask(), ask()]);
  expect((await ask()).headers.get("tallyhouse-cache")).toBe("hit");
  await analyst.post("/sql", { sql: "select * from ads.logins" });

  const { usage } = (await analyst.get("/usage")).body;
  expect(readsBy("people", usage)).toEqual({
    ...{ "shop.sales": 4, "dwd.sales": 4, "dwd.stores": 4, "ads.logins": 1 },
  });
  expect(readsBy("exports", usage)).toMatchObject({ "shop.orders": 1, "shop.total": 1 });
});

test("a build that fails while it is measured leaves no file, and the others are counted", async () => {
  const { project, timed, useOf } = shopAt("2026-03-02 12:00", {
    "models/ads/wrong.sql": "select cast(store as integer) as n from dwd.sales",
  });
  expect((await timed.run()).failures).toHaveLength(1);
  expect(readdirSync(join(project.folder, ".tallyhouse"))).toEqual(["use", "warehouse.duckdb"]);
  expect(readsBy("models", await useOf())).toMatchObject({ "dwd.sales": 1 });
  expect((await timed.advise()).advice).toEqual([]);
});

test("commands that run side by side are all counted, and a count that fails fails nothing", async () => {
  const project = createProject(FILES);
  await project.deliver();
  await Promise.all([1, 2, 3].map(() => project.command("metric", "shop.total")));
  const listed = await project.command("usage", "SHOP.t", "--heat", "hot", "--format", "json");
  expect(JSON.parse(listed.stdout)).toMatchObject([{ name: "shop.total", people_30: 3 }]);

  const folder = join(project.folder, ".tallyhouse/use");
  rmSync(folder, { recursive: true });
  writeFileSync(folder, "");
  expect(await project.command("metric", "shop.total")).toMatchObject({ status: 0, stderr: "" });
  await project.deliver();
});
