import { existsSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DuckDBInstance } from "@duckdb/node-api";
import { describe, expect, test } from "vitest";
import { scratchFolder } from "./support/engine.js";
import { createProject, model } from "./support/project.js";

const csv = (...rows) => `id,day,amount\n${rows.join("\n")}\n`;

function sales(day = "day", amount = "amount") {
  return model(
    `key: day\nslice: [day]\ninputs: { dwd.orders: ["${day}"] }\nchecks: [{ name: positive, expect: sales >= 0 }]`,
    `select ${day} as day, sum(${amount}) as sales from dwd.orders group by 1`,
  );
}

const METRICS = "model: dws.sales\ntime: day\nmetrics:\n  sales: { sum: sales }\n";

const SHOP = {
  "sources/orders.yaml": "key: id\ncolumns: { id: integer, day: date, amount: integer }",
  "models/dws/sales.sql": sales(),
  "models/ads/total.sql": "select sum(sales) as sales from dws.sales",
  "metrics/sales.yaml": METRICS,
  "inbox/orders/1.csv": csv("1,2026-03-01,10", "2,2026-03-02,5"),
};

async function runningShop() {
  const project = createProject(SHOP);
  await project.deliver();
  return { ...project, database: join(project.folder, ".tallyhouse/warehouse.duckdb") };
}

async function troubles(project) {
  return (await project.status()).items.map(({ state, subject }) => `${state} ${subject}`);
}

describe("status", () => {
  test("leads from each failure to the command that ends it", async () => {
    const project = await runningShop();
    project.write({
      "inbox/orders/2.csv": csv("3,2026-03-03,-1"),
      "inbox/orders/3.csv": "number,day\n4,2026-03-03\n",
    });
    expect(await troubles(project)).toEqual(["waiting ods.orders"]);
    expect((await project.command("run")).status).toBe(1);
    expect(await troubles(project)).toEqual([
      "failing dws.sales",
      "held batch 3",
      "stale ads.total",
    ]);

    const { stdout } = await project.command("status");
    expect(stdout).toMatch(/2026-03-03 +-1\n/);
    const advice = [...stdout.matchAll(/"tallyhouse (undo \d+)"/g)].map(([, words]) => words);
    expect(advice).toEqual(["undo 2", "undo 3"]);
    expect(await project.command("undo", "2")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("(inbox/orders/2.csv, 1 row) is withdrawn."),
    });
    expect((await project.command("undo", "3")).status).toBe(0);
    expect((await project.command("status", "--format", "json")).stdout).toBe("[]\n");
  });

  test("tells of edits, of mistakes, and of files that no feed reads", async () => {
    const project = await runningShop();
    project.write({ "models/dws/sales.sql": sales("day", "amount * 2"), "inbox/order/2.csv": "" });
    expect(await troubles(project)).toEqual([
      "stale dws.sales",
      "stale ads.total",
      "warning inbox",
    ]);
    project.write({ "models/dws/sales.sql": sales("day", "amont") });
    expect(await troubles(project)).toEqual(["mistake models/dws/sales.sql"]);
    expect((await project.command("run")).status).toBe(2);
  });
});

test("a flood of one warning is cut short, and buries no other", async () => {
  const copies = Array.from({ length: 25 }, (_, at) => `inbox/orders/copy${at}.csv`);
  const project = createProject({
    ...SHOP,
    ...Object.fromEntries(copies.map((name) => [name, SHOP["inbox/orders/1.csv"]])),
    "inbox/orders/last.csv": "id,day,amount,note\n3,2026-03-03,1,rush\n",
  });
  const { status, stderr } = await project.command("run", "orders");
  expect(status).toBe(0);
  expect(stderr.match(/repeats batch 1/g)).toHaveLength(20);
  expect(stderr).toMatch(/and 5 more warnings of this kind.*1 new column/s);
});

describe("a dry run", () => {
  const plan = async (project) =>
    (await project.preview()).map(({ action, subject }) => `${action} ${subject}`);

  test("does not even create the warehouse", async () => {
    const project = createProject(SHOP);
    expect(await plan(project)).toContain("load inbox/orders/1.csv");
    expect(existsSync(join(project.folder, ".tallyhouse"))).toBe(false);
  });

  test("names what the run then does, and changes no byte", async () => {
    const project = await runningShop();
    expect(await plan(project)).toEqual([]);
    const delivery = csv("3,2026-03-03,1");
    project.write({ "inbox/orders/2.csv": delivery, "inbox/orders/3.csv": delivery });
    const before = readFileSync(project.database);
    expect(await plan(project)).toEqual([
      "load inbox/orders/2.csv",
      "skip inbox/orders/3.csv",
      "update dwd.orders",
      "update dws.sales",
      "rebuild ads.total",
    ]);
    expect(readFileSync(project.database).equals(before)).toBe(true);

    project.write({ "inbox/orders/4.csv": "number\n1\n" });
    const { built } = await project.run();
    expect(built.map(({ name, isWhole }) => [name, isWhole])).toEqual([
      ["dwd.orders", false],
      ["dws.sales", false],
      ["ads.total", true],
    ]);
    project.write({ "models/ads/total.sql": null });
    expect(await plan(project)).toEqual(["hold inbox/orders/4.csv", "drop ads.total"]);
  });
});

test("diff shows the rows and metrics that edits would change, and publishes nothing", async () => {
  const project = await runningShop();
  expect(await project.diff()).toEqual({
    rebuilt: 0,
    tables: [],
    metrics: [],
    affected: { assets: [], owners: [], doubts: [] },
  });

  project.write({ "models/dws/sales.sql": sales("day + 1") });
  expect(await project.diff()).toMatchObject({
    rebuilt: 2,
    tables: [{ table: "dws.sales", left: 2, came: 2 }],
    metrics: [{ metric: "sales", before: 15, after: 15, days: 3 }],
  });

  project.write({
    "models/dws/sales.sql": sales(),
    "sources/orders.yaml": `${SHOP["sources/orders.yaml"]}\nrules: { large: amount > 5 }`,
    "models/ads/total.sql": null,
    "models/ads/days.sql": model("kind: view", "select day from dws.sales"),
  });
  const { stdout } = await project.command("diff");
  expect(stdout).toMatch(/dws.sales would lose 1 row and gain 0\n.*before +2026-03-02 +5\n/s);
  expect(stdout).toContain("ads.days is new, with 1 row");
  expect(stdout).toContain("ads.total would be dropped");
  expect(stdout).toMatch(/sales +15 +10 +1\n/);

  project.write({ ...SHOP, "metrics/sales.yaml": METRICS.replace("sum:", "max:") });
  expect((await project.diff("dws.sales")).metrics).toMatchObject([{ before: 15, after: 10 }]);
  expect(await project.cells("from ads.total")).toEqual([[15]]);
});

describe("data that nothing reads", () => {
  const ORDERS = { "sources/orders.yaml": SHOP["sources/orders.yaml"] };

  test("is reported by a run if it lies in the inbox", async () => {
    const project = createProject({ ...ORDERS, "inbox/orders/2026/b.csv": csv() });
    expect((await project.deliver()).warnings).toMatchObject([
      { cause: "No feed reads inbox/orders/2026/b.csv." },
    ]);
  });

  test("is reported if its source is gone, until it is undone", async () => {
    const project = createProject({ ...ORDERS, "inbox/orders/1.csv": csv("1,2026-03-01,10") });
    await project.deliver();
    const gone = { "sources/orders.yaml": null, "inbox/orders/1.csv": null };
    const [warning] = (await project.deliver(gone)).warnings;
    expect(warning.cause).toContain("ods.orders holds 1 row that no source reads");
    expect(await troubles(project)).toEqual(["warning ods.orders"]);

    expect((await project.command("undo", "1")).stderr).toContain("is in no table");
    expect(await troubles(project)).toEqual([]);
    await project.deliver(ORDERS);
    expect(await project.ledgerOf("orders")).toEqual({ received: 1, withdrawn: 1 });
  });
});

test("a dry run gives its steps as rows, and creates no warehouse", async () => {
  const project = createProject(SHOP);
  const { stdout } = await project.command("run", "--dry-run", "--format", "json");
  expect(JSON.parse(stdout)[0]).toEqual({
    action: "load",
    subject: "inbox/orders/1.csv",
    reason: "into ods.orders",
  });
  expect((await project.command("run", "--dry-run", "--out", "plan.parquet")).status).toBe(0);
  expect((await project.command("run", "--format", "json")).status).toBe(2);
  expect(readdirSync(project.folder)).toContain("plan.parquet");
  expect(readdirSync(project.folder)).not.toContain(".tallyhouse");
});

describe("a backup", () => {
  async function backedUpShop() {
    const project = await runningShop();
    const file = join(scratchFolder(), "new folder", "it's monday.backup");
    await project.backup(file);
    return { ...project, file };
  }

  test("brings back its state, from which runs go on, and keeps what it replaces", async () => {
    const project = await backedUpShop();
    await project.deliver({ "inbox/orders/2.csv": csv("1,2026-03-01,20") });
    const replaced = await project.restore(project.file);
    expect(await project.cells("from ads.total")).toEqual([[15]]);
    await project.restore(replaced);
    expect(await project.cells("from ads.total")).toEqual([[25]]);

    rmSync(join(project.folder, ".tallyhouse"), { recursive: true });
    expect(await project.restore(project.file)).toBeUndefined();
    await project.deliver({ "inbox/orders/1.csv": null });
    expect(await project.cells("from ads.total")).toEqual([[25]]);
    await project.expectVerified();
  });

  test("names each later undo, and no earlier one", async () => {
    const project = await runningShop();
    const file = join(scratchFolder(), "monday.backup");
    await project.deliver({ "inbox/orders/2.csv": csv("3,2026-03-01,100") });
    await project.undo("2.csv");
    await project.backup(file);
    await project.deliver({ "inbox/orders/3.csv": csv("4,2026-03-01,1000") });
    await project.undo("3.csv");
    await project.undo("1.csv");

    await project.restore(file);
    const undone = project.warnings.filter(({ cause }) => cause.includes("older than the undo"));
    expect(undone.map(({ place }) => place.file)).toEqual([
      "inbox/orders/1.csv",
      "inbox/orders/3.csv",
    ]);
  });

  const DAMAGES = {
    overwritten: () => Buffer.from("not a database"),
    emptied: () => Buffer.alloc(0),
    "cut short": (bytes) => bytes.subarray(0, bytes.length / 2),
    "with bad blocks": (bytes) => Buffer.from(bytes).fill(7, bytes.length / 2),
  };

  test("replaces a damaged warehouse, but is itself refused if damaged", async () => {
    const project = await backedUpShop();
    const bad = join(scratchFolder(), "bad.backup");
    for (const [name, damage] of Object.entries(DAMAGES)) {
      writeFileSync(bad, damage(readFileSync(project.file)));
      await expect(project.restore(bad), name).rejects.toThrow("is damaged or is no backup");

      const damaged = damage(readFileSync(project.database));
      writeFileSync(project.database, damaged);
      await expect(project.run({ full: true }), name).rejects.toThrow("tallyhouse restore FILE");
      await expect(project.restore(bad), name).rejects.toThrow("is damaged or is no backup");
      const replaced = await project.restore(project.file);
      expect(readdirSync(replaced), name).toContain("warehouse.duckdb");
      expect(await project.cells("from ads.total"), name).toEqual([[15]]);
    }
  });

  test("replaces a warehouse of which only the log is left", async () => {
    const project = await backedUpShop();
    renameSync(project.database, `${project.database}.wal`);
    await expect(project.run()).rejects.toThrow("tallyhouse restore FILE");
    expect(readdirSync(await project.restore(project.file))).toEqual(["warehouse.duckdb.wal"]);
    expect(await project.cells("from ads.total")).toEqual([[15]]);
  });

  test("overwrites an earlier backup, and no other file or database", async () => {
    const project = await backedUpShop();
    await project.backup(project.file);
    const database = join(project.folder, "analysis.duckdb");
    (await DuckDBInstance.create(database)).closeSync();
    for (const path of [join(project.folder, "tallyhouse.yaml"), database]) {
      const before = readFileSync(path);
      await expect(project.backup(path)).rejects.toThrow("exists and is no backup");
      expect(readFileSync(path).equals(before)).toBe(true);
    }
  });

  test("is refused inside the warehouse's folder, and before the first run", async () => {
    const project = createProject(SHOP);
    const inside = join(project.folder, ".tallyhouse/old/copy");
    await expect(project.backup(inside)).rejects.toThrow("does not belong");
    await expect(project.backup(join(project.folder, "copy"))).rejects.toThrow("Nothing has been");
    await expect(project.restore(inside)).rejects.toThrow("There is no such file");
  });
});
