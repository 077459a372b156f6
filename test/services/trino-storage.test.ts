import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { openEngine } from "../../src/engine/open.js";
import { WRITES_BETWEEN_MERGES } from "../../src/engine/trino/layout.js";
import { engineSchema } from "../../src/project/schemas/engine.js";
import { newEngineBlock, scratchFolder } from "../support/engine.js";
import { EARLY, FILES, LATE, ordersFile, PERSON } from "../support/life-cycle.js";
import { createProject } from "../support/project.js";
import { askOutside } from "./cluster.js";

async function openCluster() {
  const config = engineSchema.parse({ ...newEngineBlock(), keep_snapshots: "0m" });
  const options = { config, timezone: "UTC", directory: scratchFolder(), access: "write" };
  const engine = await openEngine(options);
  const store = `${config.prefix}tallyhouse_store`;
  async function countIn(part) {
    const [[table]] = await askOutside(`show tables from ${store}`);
    return (await askOutside(`select count(*) from ${store}."${table}$${part}"`))[0][0];
  }
  return { engine, options, store, countIn };
}

test("small files are merged and old snapshots expired, unasked", async () => {
  const { engine, countIn } = await openCluster();
  await engine.write((writer) => writer.create("dws.a", "select 0 as n"));
  for (let n = 1; n <= WRITES_BETWEEN_MERGES; n++) {
    await engine.write((writer) => writer.append("dws.a", ["n"], `select ${n}`));
  }
  const rows = await engine.read((reader) => reader.query("select n from dws.a"));
  await engine.close();
  expect(await countIn("files")).toBe(1);
  expect(await countIn("snapshots")).toBeLessThan(WRITES_BETWEEN_MERGES);
  expect(rows).toHaveLength(WRITES_BETWEEN_MERGES + 1);
});

test("a large table is partitioned by its time, so that a key leads to one file", async () => {
  const { engine, store, countIn } = await openCluster();
  await engine.write((writer) =>
    writer.create(
      "dwd.a",
      `select cast(day * 10000 + n as varchar) as id, date_add('day', day, date '2026-03-01') as day
      from unnest(sequence(1, 20)) as days (day) cross join unnest(sequence(0, 9999)) as numbers (n)`,
    ),
  );
  await engine.write(async (writer) => {
    const among = "(select '50001' as id, date '2026-03-06' as day, date '2026-03-01' as month)";
    const rowsRead = async (value, column) => {
      const { within } = await writer.find("dwd.a", [
        { values: [value], columns: [column], among },
      ]);
      return (await writer.query(`select count(*) as total from dwd.a where ${within}`))[0].total;
    };
    expect(await rowsRead("cast(coalesce(day, day) as date)", "day")).toBe(10_000);
    expect(await rowsRead("day + interval '1' day", "day")).toBe(10_000);
    expect(await rowsRead("date_trunc('month', day)", "month")).toBe(200_000);
    const { within } = await writer.find("dwd.a", [{ values: ["id"], columns: ["id"], among }]);
    const count = `select count(*) as total from dwd.a where ${within}`;
    expect(await writer.query(count)).toEqual([{ total: 10_000 }]);
    expect(await writer.remove("dwd.a", `${within} and id = '50001'`)).toBe(1);
  });
  await engine.close();
  expect(await askOutside(`show tables from ${store}`)).toHaveLength(1);
  expect(await countIn("partitions")).toBe(20);
});

test("a column that was added without rows can be read, and a stale view stops no other", async () => {
  const { engine, options } = await openCluster();
  await engine.write(async (writer) => {
    await writer.createView("dws.stale", "select gone from dws.a");
    await writer.create("dws.a", "select 1 as n");
  });
  await engine.write((writer) => writer.addColumn("dws.a", { name: "more", type: "varchar" }));
  await engine.close();
  expect(await askOutside(`select n, more from ${options.config.prefix}dws.a`)).toEqual([
    [1, null],
  ]);
});

test("a process whose turn was taken while it slept changes nothing more", async () => {
  const { engine, options, store } = await openCluster();
  await engine.write((writer) => writer.create("dws.a", "select 1 as n"));
  await askOutside(
    `create view ${options.config.prefix}tallyhouse.turn_2 as select 'free' as content`,
  );
  await askOutside(`create table ${store}.of_the_successor as select 1 as n`);
  vi.setSystemTime(Date.now() + 120_000);
  onTestFinished(() => vi.useRealTimers());
  await engine.close();
  expect(await askOutside(`show tables from ${store}`)).toHaveLength(2);
});

test("a warehouse that has lost its published state is not taken for a new one", async () => {
  const { engine, options, store } = await openCluster();
  await engine.write((writer) => writer.create("ods.a", "select 1 as n"));
  await engine.close();
  await askOutside(`drop view ${options.config.prefix}tallyhouse.state_1`);
  const next = await openEngine(options);
  await expect(next.write(async () => {})).rejects.toThrow("shows no published state");
  await next.close();
  expect(await askOutside(`show tables from ${store}`)).toHaveLength(1);
});

test("a warehouse moves to the cluster with its history, and back", async () => {
  const files = {
    "sources/stores.yaml": `
key: [id]
history: true
columns: { id: text, region: text, area: integer }
from: { files: inbox/stores/*, mode: snapshot }`,
    "models/ads/regions.sql": "select region, sum(area) as area from dwd.stores group by 1",
  };
  const snapshot = (day, rows) => [
    { [`inbox/stores/${day}.csv`]: `id,region,area\n${rows}` },
    { asOf: `2026-03-0${day}` },
  ];
  async function contentOf(project) {
    return [
      await project.query("select * from dwd.stores_history order by id, valid_from"),
      await project.query("select * from ads.regions order by 1"),
      await project.ledger({ batches: true }),
      await project.rejects(),
    ];
  }
  const backup = join(scratchFolder(), "move.backup");
  const [one, cluster, back] = [null, newEngineBlock(), null].map((engine) =>
    createProject(files, scratchFolder(), engine),
  );
  await one.deliver(...snapshot(1, "A,北区,1\nB,南区,2"));
  await one.deliver(...snapshot(2, "A,南区,1\nC,南区,many"));
  await one.backup(backup);
  await cluster.restore(backup);
  await cluster.deliver();
  expect(await contentOf(cluster)).toEqual(await contentOf(one));

  for (const project of [one, cluster]) {
    await project.deliver(...snapshot(3, "A,北区,1\nB,南区,2"));
    await project.undo(2);
  }
  expect(await contentOf(cluster)).toEqual(await contentOf(one));
  await cluster.backup(backup);
  await back.restore(backup);
  await back.deliver();
  expect(await contentOf(back)).toEqual(await contentOf(one));
});

test("frozen days and erasures move to the cluster, and back", async () => {
  const [one, cluster, back] = [null, newEngineBlock(), null].map((engine) =>
    createProject(FILES, scratchFolder(), engine),
  );
  async function move(from, to) {
    const backup = join(scratchFolder(), "move.backup");
    await from.backup(backup);
    cpSync(join(from.folder, ".env"), join(to.folder, ".env"));
    await to.restore(backup);
  }
  await one.deliver({}, EARLY);
  await one.erase("orders", PERSON);
  await one.deliver({}, LATE);

  // One row is of an erased key, and one of a day that has expired.
  const more = ordersFile(
    "4,wang-lei,4000,2026-03-03",
    "7,li-na,7,2026-03-02",
    "8,li-na,600000,2026-03-04",
  );
  for (const [from, to] of [
    [one, cluster],
    [cluster, back],
  ]) {
    await move(from, to);
    await to.deliver({ "inbox/orders/b.csv": more }, LATE);
    expect(await to.cells("select day, sales from dws.sales_day order by day")).toEqual([
      ["2026-03-01", "25.00"],
      ["2026-03-02", "300.00"],
      ["2026-03-04", "650000.00"],
    ]);
    expect(await to.ledgerOf("orders")).toEqual({
      received: 10,
      kept: 2,
      rejected: 1,
      expired: 3,
      erased: 4,
    });
    await to.expectVerified();
  }
});
