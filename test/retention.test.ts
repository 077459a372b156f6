import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import {
  archivedIds,
  archiveOf,
  BY_DAY,
  createShop,
  EARLY,
  FILES,
  LATE,
  ordersFile,
  ordersSource,
  salesByDay,
} from "./support/life-cycle.js";
import { createProject, model } from "./support/project.js";

const SALES = "select * from dws.sales_day order by day";
const SALES_METRIC = "metrics: { sales: { model: dwd.orders, time: ordered_at, sum: amount } }";
const causesOf = (problems) => problems.map(({ cause }) => cause).join("\n");

describe("a source's old rows", () => {
  test("leave every layer for the archive, while summaries stay as they are", async () => {
    const project = await createShop();
    const summary = await project.cells(SALES);
    const { expired } = await project.deliver({}, LATE);
    expect(expired).toEqual([
      { table: "dwd.orders", rows: 4, before: "2026-03-03", archive: "archive/orders" },
    ]);
    expect(await project.cells("select id from ods.orders order by id")).toEqual([
      ["4"],
      ["5"],
      ["6"],
    ]);
    expect(await project.cells("select id from dwd.orders_history order by id")).toEqual([
      [4],
      [5],
    ]);
    expect(archiveOf(project)).toEqual(["2026-03-01.parquet", "2026-03-02.parquet"]);
    expect(await archivedIds(project)).toEqual([[1], [2], [3]]);
    expect(await project.retention()).toMatchObject([
      { keepsFrom: "2026-03-03", expiredBefore: "2026-03-03", frozenModels: ["dws.sales_day"] },
    ]);

    for (const full of [false, true]) {
      await project.deliver({}, { ...LATE, full });
      expect(await project.cells(SALES)).toEqual(summary);
      expect(await project.cells("select sales from ads.total")).toEqual([["54335.00"]]);
      expect(await project.ledgerOf("orders")).toEqual({
        received: 7,
        kept: 2,
        rejected: 1,
        expired: 4,
      });
      await project.expectVerified();
    }
    expect(readFileSync(join(project.folder, "out/orders.csv"), "utf8")).not.toContain(
      "2026-03-01",
    );
  });

  test("are not replaced by late ones, even once retain is gone", async () => {
    const project = await createShop();
    await project.deliver({}, LATE);
    const late = ordersFile("3,li-na,1,2026-03-02 10:00", "7,li-na,7,2026-03-03 10:00");
    const files = { "inbox/orders/b.csv": late, "sources/orders.yaml": ordersSource("") };
    const { warnings } = await project.deliver(files, LATE);
    expect(causesOf(warnings)).toContain("1 row rejected as too late");
    expect((await project.cells(SALES)).slice(1, 3)).toEqual([
      ["2026-03-02", "300.00"],
      ["2026-03-03", "4007.00"],
    ]);
    await project.expectVerified();
  });

  test("stay expired while the source is out of the project", async () => {
    const project = createProject({
      "sources/orders.yaml": ordersSource(),
      "inbox/orders/a.csv": FILES["inbox/orders/a.csv"],
    });
    await project.deliver({}, LATE);
    await project.deliver({ "sources/orders.yaml": null }, LATE);
    const late = ordersFile("3,li-na,1,2026-03-02 10:00");
    await project.deliver(
      { "sources/orders.yaml": ordersSource(""), "inbox/orders/b.csv": late },
      LATE,
    );
    expect(await project.cells("select id from dwd.orders order by id")).toEqual([[4], [5]]);
    expect(await project.retention()).toMatchObject([{ expiredBefore: "2026-03-03" }]);
    await project.expectVerified();
  });

  test("leave an export of the rejected ones, even if no others expire", async () => {
    const project = await createShop({
      "sources/orders.yaml": `${ordersSource()}\nrejected: true`,
      "exports/orders.yaml": "model: dwd.orders_rejected\nto: { file: out/orders.csv }",
      "inbox/orders/a.csv": ordersFile("6,wang-lei,much,2026-03-04", "7,li-na,7,2026-04-01"),
    });
    const exported = () => readFileSync(join(project.folder, "out/orders.csv"), "utf8");
    expect(exported()).toContain("wang-lei");
    expect((await project.deliver({}, { asOf: "2026-03-20" })).expired).toMatchObject([
      { rows: 1 },
    ]);
    await project.deliver({}, { asOf: "2026-03-21" });
    expect(exported()).not.toContain("wang-lei");
  });

  test("wait until each summary has had them", async () => {
    const project = await createShop();
    project.write({
      "inbox/orders/b.csv": ordersFile("7,li-na,7,2026-03-01 10:00"),
      "models/dws/sales_day.sql": salesByDay(", max(cast(customer as integer)) as broken"),
    });
    const failed = await project.run(LATE);
    expect(failed.expired).toEqual([]);
    expect(causesOf(failed.warnings)).toContain("because dws.sales_day is not up to date");
    await project.deliver({ "models/dws/sales_day.sql": salesByDay() }, LATE);
    expect((await project.cells(SALES))[0]).toEqual(["2026-03-01", "42.00"]);
  });

  test("stay if the archive cannot be written, or the clock is set ahead", async () => {
    const project = await createShop();
    project.write({ archive: "a file in the folder's place" });
    expect((await project.run(LATE)).ok).toBe(false);
    expect(await project.ledgerOf("orders")).toMatchObject({ kept: 5 });

    const century = ordersSource("retain: { by: ordered_at, for: 100y }");
    await project.deliver({ "sources/orders.yaml": century }, { asOf: "2226-01-01" });
    expect(await project.ledgerOf("orders")).toMatchObject({ kept: 5 });
  });

  test("give their space back to the disk", async () => {
    const rows = Array.from(
      { length: 60_000 },
      (_, id) => `${id},${crypto.randomUUID()},1,2026-03-01`,
    );
    const project = await createShop({
      "sources/orders.yaml": ordersSource("retain: { by: ordered_at, for: 10d }"),
      "inbox/orders/a.csv": ordersFile(...rows),
    });
    const size = () => statSync(join(project.folder, ".tallyhouse/warehouse.duckdb")).size;
    const before = size();
    await project.deliver({}, LATE);
    expect(size()).toBeLessThan(before / 2);
    expect(await project.cells(SALES)).toEqual([["2026-03-01", "60000.00"]]);
  });
});

describe("a summary of expired days", () => {
  test("keeps them through an edit, and is saved before it is dropped", async () => {
    const project = await createShop();
    await project.deliver({}, LATE);
    const edit = { "models/dws/sales_day.sql": salesByDay(", count(*) as orders") };
    const edited = await project.deliver(edit, LATE);
    expect(causesOf(edited.warnings)).toContain('has no "orders" for the days before 2026-03-03');
    expect((await project.cells(SALES)).slice(1, 3)).toEqual([
      ["2026-03-02", "300.00", null],
      ["2026-03-03", "4000.00", 1],
    ]);
    await project.expectVerified();

    const gone = { "models/dws/sales_day.sql": null, "models/ads/total.sql": null };
    const { warnings } = await project.deliver(gone, LATE);
    const copy = join(project.folder, warnings[0].place.file);
    expect(await project.cells(`select sum(sales) from '${copy}'`)).toEqual([["54335.00"]]);
  });

  test.each([
    ["sum(amount) as revenue", "revenue"],
    ["cast(sum(amount) as decimal(18,0)) as sales", "sales"],
  ])("is saved before an edit loses values of them: %s", async (edited, name) => {
    const project = await createShop({
      "inbox/orders/b.csv": ordersFile("7,li-na,0.25,2026-03-02 10:00"),
    });
    await project.deliver({}, LATE);
    const { warnings } = await project.deliver(
      {
        "models/dws/sales_day.sql": salesByDay().replace("sum(amount) as sales", edited),
        "models/ads/total.sql": `select sum(${name}) as sales from dws.sales_day`,
      },
      LATE,
    );
    const { place } = warnings.find(({ cause }) => cause.includes('no longer has "sales"'));
    const copy = join(project.folder, place.file);
    expect(await project.cells(`select sum(sales) from '${copy}'`)).toEqual([["54335.25"]]);
  });

  test("says what it lacks if it reads the expired table only from now on", async () => {
    const returns = "select day, -amount as amount from dwd.returns";
    const orders = "select cast(ordered_at as date), amount from dwd.orders";
    const project = await createShop({
      "sources/returns.yaml": "columns: { day: date, amount: 'decimal(9,2)' }",
      "inbox/returns/a.csv": "day,amount\n2026-03-01,5\n",
      "models/dws/net.sql": model("slice: [day]\ninputs: { dwd.returns: [day] }", returns),
      "metrics/net.yaml": "metrics: { net: { model: dws.net, time: day, sum: amount } }",
    });
    await project.deliver({}, LATE);
    const header = BY_DAY.replace("{", "{ dwd.returns: [day],");
    const edit = { "models/dws/net.sql": model(header, `${returns} union all ${orders}`) };
    const { warnings } = await project.deliver(edit, LATE);
    expect(causesOf(warnings)).toContain("no rows from dwd.orders for the days before 2026-03-03");
    expect(await project.metrics({ metrics: ["net"] })).toEqual([{ net: "53995.00" }]);
    expect(causesOf(project.warnings)).toContain("may be low before 2026-03-03");
  });

  test("outlasts a model's rows as it does a source's", async () => {
    const project = await createShop({
      "sources/orders.yaml": ordersSource(""),
      "models/dwd/lines.sql": model(
        `${BY_DAY}\nretain: { by: day, for: 10d }`,
        "select cast(ordered_at as date) as day, amount from dwd.orders",
      ),
      "models/dws/sales_day.sql": model(
        "slice: [day]\ninputs: { dwd.lines: [day] }",
        "select day, sum(amount) as sales from dwd.lines group by day",
      ),
    });
    const summary = await project.cells(SALES);
    await project.deliver({}, LATE);
    const late = { "inbox/orders/b.csv": ordersFile("7,li-na,7,2026-03-01 10:00") };
    expect(causesOf((await project.deliver(late, LATE)).warnings)).toContain("leaves out changes");
    await project.deliver({}, { ...LATE, full: true });
    expect(await project.cells("select min(day) from dwd.lines")).toEqual([["2026-03-03"]]);
    expect(await project.cells(SALES)).toEqual(summary);
    await project.expectVerified();

    project.write({
      "models/dwd/lines.sql": "select amount from dwd.orders",
      "models/dws/sales_day.sql": salesByDay(),
    });
    expect(causesOf((await project.run(LATE)).failures)).toContain('have expired by "day"');
  });
});

test("metrics of the detail lose the expired days, summarised or not, and say so", async () => {
  const project = await createShop({
    "metrics/shop.yaml": `
      model: dwd.orders
      time: ordered_at
      metrics:
        plain.sales: { sum: amount }
        plain.buyers: { count_distinct: customer }
        fast.sales: { sum: amount }
        fast.buyers: { count_distinct: customer }
        kept.sales: { model: dws.sales_day, time: day, sum: sales }
      summaries:
        sales: { metrics: [fast.sales] }
        buyers: { metrics: [fast.buyers] }`,
  });
  await project.deliver({}, LATE);
  async function ask(metrics, more = {}) {
    project.warnings.length = 0;
    const rows = await project.metrics({ metrics, ...more });
    return [rows.map(Object.values), causesOf(project.warnings)];
  }
  const detail = await ask(["plain.sales", "plain.buyers"]);
  expect(detail).toEqual([[["54000.00", 2]], expect.stringContaining("before 2026-03-03")]);
  expect(await ask(["fast.sales", "fast.buyers"])).toEqual(detail);
  expect(await project.metricSql({ metrics: ["fast.sales"] })).toMatch(/dws"?\."?sales\b/);
  expect(await ask(["fast.sales"], { from: "2026-03-03" })).toEqual([[["54000.00"]], ""]);
  expect(await ask(["kept.sales"])).toEqual([[["54335.00"]], ""]);
  await project.expectVerified();

  const more = { "inbox/orders/b.csv": ordersFile("7,li-na,7,2026-03-04 10:00") };
  expect((await project.deliver(more, LATE)).warnings).toEqual([]);
  expect((await ask(["fast.sales"]))[0]).toEqual([["54007.00"]]);
});

test("a metric whose time is not simply that of the expiry warns for any day", async () => {
  const project = await createShop({
    "metrics/shop.yaml": `
      metrics:
        due: { model: dwd.orders, time: "ordered_at + interval '7' day", sum: amount }`,
  });
  await project.deliver({}, LATE);
  await project.metrics({ metrics: ["due"], from: "2026-03-08" });
  expect(causesOf(project.warnings)).toContain("may lack the rows of dwd.orders");
});

test("an export's archive keeps a month's figure while its days expire", async () => {
  const project = await createShop({
    "metrics/shop.yaml": SALES_METRIC,
    "exports/sales.yaml": `
      metrics: [sales]
      by: [month]
      to: { file: out/sales.csv }
      retain: { by: month, for: 10d, archive: archive/sales }`,
  });
  await project.deliver({}, LATE);
  await project.deliver({}, { ...LATE, full: true });
  const file = join(project.folder, "archive/sales/2026-03-01.parquet");
  expect(await project.cells(`select sales from '${file}'`)).toEqual([["54335.00"]]);
});

test.each([
  [
    {
      "metrics/shop.yaml": SALES_METRIC.replace("sum: amount", "sum: amount, balance: running"),
      "exports/sales.yaml":
        "metrics: [sales]\nby: [day]\nto: { file: out/sales.csv }\nretain: { by: day, for: 5d }",
    },
    "old figures would shrink",
  ],
  [
    {
      "exports/orders.yaml": `${FILES["exports/orders.yaml"]}\nretain: { by: ordered_at, for: 1y, archive: old }`,
    },
    "would expire before this export has archived them",
  ],
  [
    {
      "sources/orders.yaml": `${ordersSource()}\nchecks: [{ name: usual, forecast: { by: ordered_at } }]`,
    },
    "needs 35 days to learn from",
  ],
  [
    { "models/dws/spent.sql": "select customer, sum(amount) as spent from dwd.orders group by 1" },
    "dws.spent is not sliced by that day",
  ],
  [
    { "sources/orders.yaml": ordersSource("retain: { by: customer, for: 1y }") },
    'Rows cannot expire by "customer"',
  ],
  [
    {
      "metrics/shop.yaml":
        "metrics: { sales: { model: dwd.orders, time: ordered_at, sum: amount } }",
      "exports/sales.yaml": "metrics: [sales]\nby: [day]\nto: { file: out/sales.csv }",
    },
    "old figures would shrink",
  ],
])("a retain that would lose figures is refused: %#", async (files, cause) => {
  await expect(createProject({ ...FILES, ...files }).run(EARLY)).rejects.toThrow(cause);
});
