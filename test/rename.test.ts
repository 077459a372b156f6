import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { run } from "../src/app/run.js";
import { renameInQuery } from "../src/catalog/rename/sql.js";
import { definitionsIn } from "../src/project/folders.js";
import { edited, GOVERNED_SHOP, sales } from "./support/governed-shop.js";
import { archivedIds, BY_DAY, createShop, LATE, ordersSource } from "./support/life-cycle.js";
import { createProject, model, ROOT } from "./support/project.js";
import { startServer } from "./support/server.js";
import { ordersFile as tradeFile } from "./support/trade.js";

const LATER = { "inbox/sales/b.csv": sales("4,S2,100,2026-03-03,1") };
const QUESTION = { metrics: ["shop.sales", "shop.orders"], by: ["region"] };

async function builtShop(files = {}) {
  const project = createProject({ ...GOVERNED_SHOP, ...files });
  await project.deliver();
  return project;
}

async function filesOf({ folder }) {
  const paths = ["tallyhouse.yaml", ...(await definitionsIn(folder))];
  return Object.fromEntries(paths.map((path) => [path, readFileSync(join(folder, path), "utf8")]));
}

/** Nothing is built for the rename, and the next delivery costs only its own slices. */
async function expectCarriedOn(project) {
  expect((await project.deliver()).built).toEqual([]);
  const { built } = await project.deliver(LATER);
  expect(built.find(({ name }) => name === "ads.totals")).toMatchObject({
    isWhole: false,
    slices: 1,
  });
  expect(await project.cells("select sum(sales) from ads.totals")).toEqual([["135.00"]]);
}

test.each([
  ["select * from dws.a, dws.ab", "select * from ads.b, dws.ab"],
  ['select * from "dws" . "A" x', "select * from ads.b x"],
  ["select a.id from dws.a", "select a.id from ads.b as a"],
  ["select a.id from dws.a as a", "select a.id from ads.b as a"],
  ["select b.id from dws.a as b", "select b.id from ads.b"],
  ["select dws.a.id from dws.a", "select a.id from ads.b as a"],
  ["select * from dws.a join dim.b using (id)", "select * from ads.b as a join dim.b using (id)"],
  [
    "select 'from dws.a', a from dws.a -- from dws.a",
    "select 'from dws.a', a from ads.b -- from dws.a",
  ],
])("%s becomes %s", (sql, renamed) => {
  expect(renameInQuery(sql, { from: "dws.a", to: "ads.b" })).toBe(renamed);
});

describe("a rename", () => {
  test("rewrites each kind of file, keeps rows and approvals, and builds nothing", async () => {
    const project = await builtShop();
    await project.decideMetrics({ metrics: ["shop.*"], status: "approved", by: "Li" });
    const [before, figures] = [await filesOf(project), await project.metrics(QUESTION)];
    const preview = await project.rename("dws.days", "ads.daily", { dryRun: true });
    expect(await filesOf(project)).toEqual(before);

    const report = await project.rename("dws.days", "ads.daily");
    expect(report).toEqual(preview);
    expect(report.warnings.map(({ place }) => place)).toEqual([
      { file: "models/dws/recent.sql", line: 4 },
    ]);
    const after = await filesOf(project);
    expect(after["models/dws/days.sql"]).toBeUndefined();
    expect(after["models/ads/daily.sql"]).toContain("expect: daily.sales < 9000 }");
    expect(after["models/ads/totals.sql"]).toContain("ads.daily: [daily.day] # by way of the view");
    expect(after["metrics/shop.yaml"]).toContain("model: ads.daily # the daily sums");
    expect(after["metrics/shop.yaml"]).toContain("inputs: { ads.daily: day }");
    expect(after["tallyhouse.yaml"]).toContain('select: "ads.daily+, dim.store" } } # nightly');

    expect(await project.metrics(QUESTION)).toEqual(figures);
    expect(await project.metricSql(QUESTION)).toContain("by_region");
    expect(project.warnings).toEqual([]);
    expect(await project.cells("select distinct origin from dws.recent")).toEqual([
      ["from dws.days"],
    ]);
    await expect(project.query("select * from dws.days")).rejects.toThrow("days");
    expect((await project.dictionary()).filter(({ status }) => status !== "approved")).toEqual([]);
    expect((await project.test()).map(({ failures }) => failures)).toEqual([[], []]);
    await expectCarriedOn(project);
    await project.expectVerified();
  });

  test("takes along a joined table's excerpt, a view and a summary", async () => {
    const project = await builtShop();
    await project.rename("dim.store", "dim.门店");
    await project.rename("dws.recent", "ads.recent");
    await project.rename("dws.by_region", "dws.regions");
    expect(await project.metricSql(QUESTION)).toContain("regions");
    expect((await filesOf(project))["tallyhouse.yaml"]).toContain("table: dim.门店, user");
    await expectCarriedOn(project);
  });

  test("leaves stale what was stale, lapsed what had lapsed, and loses no waiting change", async () => {
    const project = await builtShop();
    await project.decideMetrics({ metrics: ["shop.total"], status: "approved", by: "Li" });
    await project.deliver(LATER, { select: "dws.days" });
    project.write(edited("models/dws/days.sql", "count(*)", "count(*) * 2"));
    await project.rename("dws.days", "dws.daily");
    const [entry] = await project.dictionary(["shop.total"]);
    expect(entry.lapsedBy).toEqual(["model dws.daily"]);
    await project.deliver();
    expect(await project.cells("select sum(orders) from dws.daily")).toEqual([[8]]);
    await project.expectVerified();
  });

  test("keeps frozen days, the expiry and the archive", async () => {
    const project = await createShop({
      "sources/orders.yaml": ordersSource(""),
      "models/dwd/lines.sql": model(
        `${BY_DAY}\nretain: { by: day, for: 10d, archive: archive/orders }`,
        "select cast(ordered_at as date) as day, id, amount from dwd.orders",
      ),
      "models/dws/sales_day.sql": model(
        "slice: [day]\ninputs: { dwd.lines: [day] }",
        "select day, sum(amount) as sales from dwd.lines group by day",
      ),
    });
    await project.deliver({}, LATE);
    await project.rename("dwd.lines", "dwd.items");
    await project.rename("dws.sales_day", "ads.daily");
    const { warnings, expired } = await project.deliver({}, { ...LATE, full: true });
    expect([warnings, expired]).toEqual([[], []]);
    expect(await project.cells("select min(day) from dwd.items")).toEqual([["2026-03-03"]]);
    await project.deliver({}, { asOf: "2026-03-14 12:00" });
    expect(await archivedIds(project)).toEqual([[1], [2], [3], [4]]);
    expect(await project.cells("select sales from ads.total")).toEqual([["54335.00"]]);
    await project.expectVerified();
  });

  test("keeps the days that a forecast watches, and its metric and filter", async () => {
    const check =
      "{ name: usual, forecast: { metric: sales.total, where: { store: [S1, sales.x] } } }";
    const project = createProject({
      "tallyhouse.yaml": "holidays: none",
      "sources/orders.yaml": "columns: { day: date, store: text, amount: integer }",
      "inbox/orders/0.csv": tradeFile("2026-09-01", "2026-11-02").replaceAll("9.90", "9"),
      "models/dws/sales.sql": model(`checks: [${check}]`, "select * from dwd.orders"),
      "metrics/sales.yaml": `
        dimensions: { store: store }
        metrics: { sales.total: { model: dws.sales, time: day, sum: amount } }`,
    });
    await project.deliver({}, { asOf: "2026-11-03" });
    expect((await project.run({ asOf: "2026-11-04" })).ok).toBe(false);
    await project.rename("dws.sales", "dws.takings");
    expect((await filesOf(project))["models/dws/takings.sql"]).toContain(check);

    const later = tradeFile("2026-11-04", "2026-11-05").replaceAll("9.90", "9");
    project.write({ "inbox/orders/1.csv": later });
    const { failures } = await project.run({ asOf: "2026-11-06" });
    expect(failures[0].sample.rows).toMatchObject([{ day: "2026-11-03" }]);
  });

  test("keeps the counts of reads, however often it is repeated", async () => {
    const project = await builtShop();
    const useOf = async (name) => (await project.usage()).find((use) => use.name === name);
    await project.query("select * from ads.totals");
    await project.rename("ads.totals", "ads.sums");
    await project.query("select * from ads.sums");
    expect((await useOf("ads.sums")).people[30]).toBe(2);
    await project.rename("ads.sums", "ads.totals");
    expect((await useOf("ads.totals")).people[30]).toBe(2);
  });

  test("is followed by the warehouse of another checkout", async () => {
    const [here, there] = [
      createProject(GOVERNED_SHOP),
      await builtShop(edited("models/dws/recent.sql", "DWS.Days", "dws.days")),
    ];
    here.write(await filesOf(there));
    expect((await here.rename("dws.days", "dws.daily")).isMoved).toBe(false);
    there.write({ ...(await filesOf(here)), "models/dws/days.sql": null });
    expect(await there.rename("dws.days", "dws.daily")).toMatchObject({ isMoved: true, files: [] });
    await expectCarriedOn(there);
  });

  test("is refused with a reason, and then changes nothing", async () => {
    const project = await builtShop({
      "models/ads/rows.sql": "select cast(days as varchar) as whole from dws.days",
    });
    const before = await filesOf(project);
    for (const [from, to, reason] of [
      ["dws.day", "dws.x", "Did you mean"],
      ["dws.day", "ads.totals", 'There is no table "dws.day"'],
      ["dws.days", "ads.totals", "There is a table ads.totals already"],
      ["dws.days", "ods.x", "cannot name a model"],
      ["dws.days", "dws.../x", "cannot name a model"],
      ["dwd.sales", "dwd.x", "is named after a source"],
      ["dim.date", "dim.x", "comes with a pack or with Tallyhouse"],
      ["dim.store_summarised", "dim.x", "is called after another table"],
      ["dws.by_region", "ads.x", "is a summary"],
      ["dws.days", "dws.x", /Nothing was changed.*\nmodels\/ads\/rows.sql/],
    ]) {
      await expect(project.rename(from, to), `${from} ${to}`).rejects.toThrow(reason);
    }
    expect(await filesOf(project)).toEqual(before);
    project.write(edited("models/dws/recent.sql", "sales,", "sales * 2 as sales,"));
    await expect(project.rename("dws.days", "ads.days")).rejects.toThrow("dws.recent has changed");
  });

  test("tells of a schedule whose pattern matches only one of the names", async () => {
    const project = createProject({
      ...GOVERNED_SHOP,
      ...edited("tallyhouse.yaml", "days+, dim.store", "dws.*"),
    });
    const moved = await project.rename("ads.totals", "dws.totals");
    expect(moved.warnings[0].cause).toBe("The schedule night now also builds dws.totals.");
  });

  test("reaches a running server, whose earlier project can then build nothing", async () => {
    const project = await builtShop();
    const server = await startServer(project);
    const admin = await server.client("admin");
    const ask = () => admin.rows("/metrics/query?metrics=shop.sales");
    expect(await ask()).toEqual([["35.00"]]);
    const earlier = server.service.workspace();
    const { status, stdout, stderr } = await project.command("rename", "dws.days", "dws.daily");
    expect([status, stdout]).toEqual([0, expect.stringContaining("added    models/dws/daily.sql")]);
    expect(stderr).toContain("dws.days is now dws.daily.");
    await expect(run(earlier)).rejects.toThrow("A table has been renamed");
    await server.step();
    expect(await ask()).toEqual([["35.00"]]);
    expect((await admin.post("/tables/dws.daily/rename", { to: "ads.daily" })).status).toBe(200);
    expect(await ask()).toEqual([["35.00"]]);
    await expectCarriedOn(project);
  });
});

describe("a rename that is killed", () => {
  async function renameUntil({ folder }, step) {
    const library = JSON.stringify(pathToFileURL(join(ROOT, "dist/src/index.js")));
    const script = `
      import { openProject } from ${library};
      const onProgress = (now) => now.startsWith("${step}") && process.kill(process.pid, "SIGKILL");
      await openProject(${JSON.stringify(folder)}, { onProgress }).rename("dws.days", "dws.daily");`;
    const child = spawn(process.execPath, ["--input-type=module", "--eval", script]);
    expect(await once(child, "exit")).toEqual([null, "SIGKILL"]);
  }

  test("before its commit leaves the rows, and --finish completes it", async () => {
    const project = await builtShop();
    await renameUntil(project, "Publishing");
    await expect(project.run()).rejects.toThrow("tallyhouse rename --finish");
    expect(await project.command("rename", "--finish")).toMatchObject({ status: 0 });
    await expect(project.finishRename()).rejects.toThrow("There is no unfinished rename");
    await expectCarriedOn(project);
  });

  test("among its files is completed too, but not over someone's edit", async () => {
    const project = await builtShop();
    await renameUntil(project, "Rewriting");
    project.write({
      "models/dws/days.sql": null,
      "metrics/shop.yaml": "\nmodel: dws.dai",
      "exports/days.yaml": "# Mine.",
    });
    await expect(project.finishRename()).rejects.toThrow(
      "exports/days.yaml: This file has been edited",
    );
    project.write({ "exports/days.yaml": GOVERNED_SHOP["exports/days.yaml"] });
    await project.finishRename();
    expect(existsSync(join(project.folder, "unfinished-rename.json"))).toBe(false);
    await expectCarriedOn(project);
  });
});
