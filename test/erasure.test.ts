import { describe, expect, test } from "vitest";
import {
  archivedIds,
  BY_DAY,
  createShop,
  EARLY,
  LATE,
  ordersFile,
  ordersSource,
  PERSON,
  placesOf,
} from "./support/life-cycle.js";
import { model } from "./support/project.js";
import { NO_CLOCK, startServer } from "./support/server.js";

const NAME = PERSON.where.customer;
const HASHED = "{ type: text, personal: hash }";
const TOTAL = "select sales from ads.total";

describe("an erased person", () => {
  test("is in no table or file, and neither a rebuild nor a delivery brings them back", async () => {
    const project = await createShop({
      "inbox/orders/b.csv": ordersFile(
        "4,unknown,4000,2026-03-03",
        `9,,1,2026-03-03,${NAME},too many`,
        "8,li-na,8,2026-03-04",
      ),
    });
    const places = await placesOf(project, NAME);
    expect(places).toEqual(
      expect.arrayContaining([
        "dwd.orders_history",
        "meta.rejects",
        "ods.orders",
        "orders.csv",
        "warehouse.duckdb",
      ]),
    );
    expect(await project.erase("orders", { ...PERSON, dryRun: true })).toMatchObject({ rows: 5 });
    expect(await placesOf(project, NAME)).toEqual(places);

    expect(await project.erase("orders", PERSON)).toMatchObject({
      ok: true,
      rows: 5,
      warnings: [],
    });
    expect(await placesOf(project, NAME)).toEqual([]);
    expect(await project.cells(TOTAL)).toEqual([["50333.00"]]);
    expect(await project.ledgerOf("orders")).toEqual({
      received: 10,
      kept: 4,
      duplicate: 1,
      erased: 5,
    });

    await project.deliver({}, { ...EARLY, full: true });
    const again = ordersFile(`1,${NAME},11,2026-03-01 08:00`, `6,${NAME},much,2026-03-04 08:00`);
    const { warnings } = await project.deliver({ "inbox/orders/c.csv": again }, EARLY);
    expect(warnings[0].cause).toContain("2 rows came that had been erased");
    expect(await placesOf(project, NAME)).toEqual(["warehouse.duckdb"]);
    await project.compact();
    expect(await placesOf(project, NAME)).toEqual([]);
    expect(await project.cells(TOTAL)).toEqual([["50333.00"]]);
    expect(await project.ledgerOf("orders")).toMatchObject({ received: 12, erased: 7 });
    await project.expectVerified();
  });

  test("leaves held, undone and unpublished batches", async () => {
    const project = await createShop({ "sources/orders.yaml": ordersSource("max_rejects: 1") });
    await project.deliver(
      { "inbox/orders/b.csv": ordersFile(`10,${NAME},1,2026-03-04`, "11,li-na,2,2026-03-04") },
      EARLY,
    );
    await project.undo(2);
    project.write({
      "inbox/orders/c.csv": ordersFile(
        `12,${NAME},x,2026-03-04`,
        "13,li-na,x,2026-03-04",
        "14,li-na,x,2026-03-04",
      ),
      "inbox/orders/d.csv": `customer,amount\n${NAME},1\nli-na,2\n`,
    });
    await project.run(EARLY);
    expect(await project.erase("orders", PERSON)).toMatchObject({ ok: true, rows: 6 });
    expect(await placesOf(project, NAME)).toEqual([]);
    await project.accept(2);
    expect(await project.cells(TOTAL)).toEqual([["50327.00"]]);
    await project.expectVerified();
  });

  test("leaves the archives, and a summary of expired days once that is named", async () => {
    const project = await createShop({
      "models/dws/spent.sql": model(
        BY_DAY,
        "select cast(ordered_at as date) as day, customer, sum(amount) as spent from dwd.orders group by 1, 2",
      ),
      "exports/spent.yaml": "model: dws.spent\nkey: [day, customer]\nto: { file: out/spent.csv }",
    });
    await project.deliver({}, LATE);
    const report = await project.erase("orders", PERSON);
    expect(report.archived).toEqual([{ file: "archive/orders/2026-03-01.parquet", rows: 1 }]);
    expect(await archivedIds(project)).toEqual([[2], [3]]);
    expect(report.warnings).toMatchObject([{ remedy: expect.stringContaining("erase dws.spent") }]);

    expect(await project.erase("dws.spent", PERSON)).toMatchObject({ rows: 1, warnings: [] });
    await project.deliver({ "inbox/orders/b.csv": ordersFile(`1,${NAME},1,2026-03-04`) }, LATE);
    await project.compact();
    expect(await placesOf(project, NAME)).toEqual([]);
    await project.expectVerified();
  });

  test("is not called erased while a table that has them fails", async () => {
    const project = await createShop();
    const cautious = "checks: [{ name: large, expect: sales > 54000 }]";
    const sql = "select sum(sales) as sales from dws.sales_day";
    await project.deliver({ "models/ads/total.sql": model(cautious, sql) }, EARLY);
    expect(await project.erase("orders", PERSON)).toMatchObject({
      ok: false,
      failures: [{ cause: expect.stringContaining("large") }],
    });
    project.write({ "models/ads/total.sql": sql });
    expect(await project.erase("orders", PERSON)).toMatchObject({ ok: true });
    expect(await project.cells(TOTAL)).toEqual([["50325.00"]]);
  });

  test("is found by a hashed value, and kept out of a source without a key", async () => {
    const project = await createShop({
      "sources/calls.yaml": "columns: { phone: { type: text, personal: hash }, minutes: integer }",
      "inbox/calls/a.csv": "phone,minutes\n13800138000,1\n13900139000,20\n",
    });
    await project.erase("calls", { where: { phone: "13800138000" } });
    await project.deliver({ "inbox/calls/b.csv": "phone,minutes\n13800138000,300\n" }, EARLY);
    expect(await project.cells("select minutes from dwd.calls")).toEqual([[20]]);
    expect(await project.ledgerOf("calls")).toEqual({ received: 3, kept: 1, erased: 2 });
  });

  test("stays out when the key is declared personal later", async () => {
    const members = (phone) => `key: [phone]\ncolumns: { phone: ${phone}, points: integer }`;
    const project = await createShop({
      "sources/members.yaml": members("text"),
      "inbox/members/a.csv": "phone,points\n13800138000,1\n13900139000,20\n",
    });
    await project.erase("members", { where: { phone: "13800138000" } });
    project.write({ "sources/members.yaml": members(HASHED) });
    await project.erase("members", { where: { phone: "13900139000" }, dryRun: true });
    expect(await placesOf(project, "13900139000")).toContain("ods.members");

    await project.deliver({ "inbox/members/b.csv": "phone,points\n13800138000,300\n" }, EARLY);
    expect(await project.cells("select points from dwd.members")).toEqual([[20]]);
  });

  describe("when a column gains or loses its hashing", () => {
    const PHONE = "13800138000";
    const POINTS = "select points from dwd.members order by 1";
    const members = (key, phone) => ({
      "sources/members.yaml": `key: [${key}]\ncolumns: { store: integer, phone: ${phone}, points: integer }`,
    });
    const file = (...rows) => ["store,phone,points", ...rows].join("\n");
    const withDefault = (more = "") => `{ type: text, default: unknown${more} }`;

    test.each([
      ["phone", HASHED, "text", PHONE],
      ["store, phone", "text", HASHED, PHONE],
      ["store, phone", HASHED, "text", PHONE],
      ["phone", "text", HASHED, "ab".repeat(32)],
      ["phone", HASHED, "text", "ab".repeat(32)],
      ["store, phone", withDefault(), withDefault(", personal: hash"), ""],
      ["store, phone", withDefault(", personal: hash"), withDefault(), ""],
    ])("stays out by [%s], from %s to %s, as '%s'", async (key, before, after, phone) => {
      const project = await createShop({
        ...members(key, before),
        "inbox/members/a.csv": file(`7,${phone},1`, "7,13900139000,20"),
      });
      await project.erase("members", { where: { points: 1 } });
      const again = file(`7,${phone},300`, "7,13700137000,4000");
      await project.deliver({ ...members(key, after), "inbox/members/b.csv": again }, EARLY);
      expect(await project.cells(POINTS)).toEqual([[20], [4000]]);
    });

    test.each([{ phone: PHONE }, { points: 1 }])(
      "is found by %o among rows that were stored hashed, and stays out",
      async (where) => {
        const project = await createShop({
          ...members("phone", HASHED),
          "inbox/members/a.csv": file(`7,${PHONE},1`, "7,13900139000,20"),
        });
        await project.deliver(members("phone", "text"), EARLY);
        expect(await project.erase("members", { where })).toMatchObject({ rows: 1 });
        await project.deliver({ "inbox/members/b.csv": file(`7,${PHONE},300`) }, EARLY);
        expect(await project.cells(POINTS)).toEqual([[20]]);
      },
    );

    test("is reported where another source still has the plain value", async () => {
      const project = await createShop({
        ...members("phone", HASHED),
        "sources/calls.yaml": "columns: { phone: text }",
        "inbox/members/a.csv": file(`7,${PHONE},1`),
        "inbox/calls/a.csv": `phone\n${PHONE}\n`,
      });
      const { warnings } = await project.erase("members", { where: { phone: PHONE } });
      expect(warnings.map(({ place }) => place.file)).toEqual(["dwd.calls", "ods.calls"]);
    });
  });

  test("leaves summaries, and the samples of checks whose models are gone", async () => {
    const project = await createShop({
      "metrics/shop.yaml": `
        model: dwd.orders
        time: ordered_at
        metrics: { buyers: { count_distinct: customer }, sales: { sum: amount } }
        summaries:
          buyers: { metrics: [buyers] }
          spent: { metrics: [sales], by: [customer] }`,
      "models/ads/large.sql": model(
        `${BY_DAY}\nchecks: [{ name: small, severity: warn, expect: amount < 1000 }]`,
        "select cast(ordered_at as date) as day, customer, amount from dwd.orders",
      ),
    });
    await project.deliver({ "models/ads/large.sql": null }, EARLY);
    expect(await placesOf(project, NAME)).toEqual(
      expect.arrayContaining(["dws.buyers_split", "dws.spent", "meta.checks"]),
    );
    expect(await project.erase("orders", PERSON)).toMatchObject({ ok: true, warnings: [] });
    expect(await placesOf(project, NAME)).toEqual([]);
    expect(await project.metrics({ metrics: ["buyers", "sales"] })).toEqual([
      { buyers: 1, sales: "50325.00" },
    ]);
    await project.expectVerified();
  });

  test("does not come back when a later batch is undone", async () => {
    const project = await createShop({
      "inbox/orders/b.csv": ordersFile(`4,${NAME},1,2026-03-03`, `5,${NAME},2,2026-03-04`),
    });
    await project.erase("orders", PERSON);
    for (const decide of [project.undo, project.accept]) {
      expect((await decide(2)).failures).toEqual([]);
      expect(await project.cells(TOTAL)).toEqual([["325.00"]]);
      await project.expectVerified();
    }
  });

  test("stays out of snapshots, which delete nobody else for it", async () => {
    const members = (...rows) => `id,name\n${rows.join("\n")}\n`;
    const project = await createShop({
      "sources/members.yaml":
        "key: [id]\ncolumns: { id: integer, name: text }\nfrom: { files: inbox/members/*, mode: snapshot }",
      "inbox/members/1.csv": members("1,zhao-min", "2,li-na", "3,sun-yi"),
    });
    await project.erase("members", { where: { id: 1 } });
    await project.deliver({ "inbox/members/2.csv": members("1,zhao-min", "2,li-na") }, EARLY);
    expect(await project.cells("select id from dwd.members")).toEqual([[2]]);
    expect(await placesOf(project, "zhao-min")).toEqual([]);
    await project.expectVerified();
  });
});

test("the command refuses what names no person, and a mistyped value bars nobody", async () => {
  const project = await createShop();
  for (const [where, cause] of [
    [{}, "Nothing says whose rows"],
    [{ customer: "" }, "No value is given"],
    [{ custmer: NAME }, 'has no column "custmer"'],
    [{ id: "one" }, '"one" is no integer'],
  ]) {
    await expect(project.erase("orders", { where })).rejects.toThrow(cause);
  }
  await expect(project.erase("dws.sales_day", { where: { day: "2026-03-01" } })).rejects.toThrow(
    "has no frozen or archived rows",
  );
  const missed = await project.command("erase", "orders", "--where", "id=7");
  expect(missed).toMatchObject({ status: 0, stdout: "No row of dwd.orders has these values.\n" });
  await project.deliver({ "inbox/orders/b.csv": ordersFile("7,li-na,7,2026-03-04") }, EARLY);
  expect(await project.ledgerOf("orders")).toMatchObject({ kept: 6 });
});

test("loads of an erased key are kept out between runs too", async () => {
  const project = await createShop({
    "tallyhouse.yaml": NO_CLOCK,
    "sources/orders.yaml": ordersSource(""),
  });
  const server = await startServer(project);
  const admin = await server.client("admin");
  const load = (...rows) =>
    admin.call("PUT", "/sources/orders/load", ordersFile(...rows), { "content-type": "text/csv" });
  await load(`10,${NAME},1,2026-03-04`, "11,li-na,2,2026-03-04");
  await server.settle(1);
  await load(`12,${NAME},1,2026-03-04`);
  expect(await project.erase("orders", PERSON)).toMatchObject({ ok: true, rows: 5 });
  await load(`10,${NAME},1,2026-03-04`, "13,li-na,4,2026-03-04");
  await server.settle(1);
  expect(await project.cells(TOTAL)).toEqual([["50331.00"]]);
  expect(await project.ledgerOf("orders")).toEqual({
    received: 12,
    kept: 5,
    duplicate: 1,
    erased: 6,
  });
  await project.expectVerified();
});

test("a server answers without the person at once, and its audit log does not name them", async () => {
  const project = await createShop({
    "sources/orders.yaml": ordersSource(""),
    "metrics/shop.yaml": "metrics: { sales: { model: dwd.orders, time: ordered_at, sum: amount } }",
  });
  const server = await startServer(project);
  const admin = await server.client("admin");
  const sales = () => admin.rows("/metrics/query?metrics=sales");
  expect(await sales()).toEqual([["54335.00"]]);
  expect((await admin.post("/sources/orders/erase", PERSON)).body).toMatchObject({
    rows: 3,
    warnings: [],
  });
  expect(await sales()).toEqual([["50325.00"]]);
  const { text } = await admin.get("/audit");
  expect(text).toContain("/sources/:name/erase");
  expect(text).not.toContain(NAME);

  const borrowed = await project.command("erase", "orders", "--where", "id=5");
  expect(borrowed.stdout).toContain("Erased 1 row of dwd.orders.");
  expect(await sales()).toEqual([["325.00"]]);
});
