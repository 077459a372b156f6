import { describe, expect, test } from "vitest";
import { tallyhouse } from "../support/project.js";
import { causesOf, newDatabase, projectOn, SERVERS, valuesOf } from "./databases.js";
import { AMOUNTS, BY_CURSOR, onDay, source } from "./orders-feed.js";

describe.each(SERVERS)("%s", (server) => {
  async function withOrders(rows, names = ["orders"]) {
    const db = await newDatabase(server);
    for (const name of names) {
      await db.run(
        `create table ${name} (id bigint primary key, amount int, changed_at ${db.time} null)`,
      );
    }
    await db.run(`insert into ${names[0]} values ${rows}`);
    return db;
  }

  test("a cursor meets equal values, late commits and NULLs, and takes no row twice", async () => {
    const db = await withOrders("(1, 10, '2026-03-01 10:00:05'), (9, 90, '2099-01-01')");
    const project = projectOn(db, BY_CURSOR);
    const slow = await db.session();
    await slow.run("begin");
    await slow.run("insert into orders values (2, 20, '2026-03-01 10:00:01')");
    expect((await project.deliver({}, onDay(2))).received).toBe(2);

    await slow.run("commit");
    await db.run("insert into orders values (3, 30, '2026-03-01 10:00:05'), (4, 40, null)");
    expect((await project.deliver({}, onDay(2))).received).toBe(3);
    expect((await project.deliver({}, onDay(2))).received).toBe(0);

    // Changed and changed back, with the cursor as it was.
    for (const amount of [11, 10]) {
      await db.run(`update orders set amount = ${amount} where id = 1`);
      expect((await project.deliver({}, onDay(2))).received).toBe(1);
    }
    expect(await project.cells(AMOUNTS)).toEqual([1, 2, 3, 4, 9].map((id) => [id, id * 10]));
    expect(await project.ledgerOf("orders")).toEqual({ received: 7, kept: 5, duplicate: 2 });
  });

  describe("of several rows for one key, the highest cursor wins", () => {
    const log = (cursor, more = "") => ({
      "sources/orders.yaml": source(`table: log, cursor: ${cursor}`, more),
    });

    /** In each order, the amount is the rank of the row's cursors, and 4 is neither first nor last. */
    async function withLog(primaryKey) {
      const db = await newDatabase(server);
      const instant = db.isPostgres ? "timestamptz" : "timestamp(6) null";
      await db.run(`
        create table log (
          entry int ${primaryKey}, id int, amount int,
          changed_at ${db.time}, stamped_at ${instant}, counter bigint, fraction decimal(30,2)
        )`);
      await addEntries(db, 1, "2026-03-01", 0);
      return db;
    }

    function addEntries(db, id, day, base) {
      const entries = [
        [3, `'${day} 10:00:05'`, base + 99],
        [4, `'${day} 10:00:05.5'`, base + 100],
        [2, `'${day} 09:00:00'`, base + 9],
        [1, null, null],
      ];
      const rows = entries.map(
        ([amount, time, number], at) =>
          `(${id * 10 + at}, ${id}, ${amount}, ${time}, ${time}, ${number}, ${number})`,
      );
      return db.run(`insert into log values ${rows.join(", ")}`);
    }

    test.each([
      ["changed_at", "primary key"],
      ["changed_at", "not null"],
      ["stamped_at", "primary key"],
      ["counter", "primary key"],
      ["fraction", "primary key"],
    ])("by %s, where the entry is %s", async (cursor, primaryKey) => {
      const db = await withLog(primaryKey);
      const project = projectOn(db, log(cursor));
      await project.deliver({}, onDay(2));
      await addEntries(db, 2, "2026-03-02", 900);
      await project.deliver({}, onDay(2));
      expect(await project.cells(AMOUNTS)).toEqual([
        [1, 4],
        [2, 4],
      ]);
      await project.expectVerified();
    });

    test("and of equal ones, the highest primary key", async () => {
      const db = await withLog("primary key");
      await db.run(`
        insert into log (entry, id, amount, counter) values (100, 1, 6, 100), (99, 1, 5, 100)`);
      const project = projectOn(db, log("counter"));
      await project.deliver({}, onDay(2));
      expect(await project.cells(AMOUNTS)).toEqual([[1, 6]]);
    });

    test("across the ranges of a first load, once it is the version", async () => {
      const db = await withLog("primary key");
      const project = projectOn(db, log("changed_at"), { rows_per_query: 2 });
      await project.deliver({}, onDay(2));
      expect(await project.cells(AMOUNTS)).toEqual([[1, 2]]);
      await project.deliver(log("changed_at", "version: changed_at"), onDay(2));
      expect(await project.cells(AMOUNTS)).toEqual([[1, 4]]);
      expect(await project.ledgerOf("orders")).toEqual({ received: 4, kept: 1, duplicate: 3 });
    });
  });

  test("the daily comparison finds hard deletes and silent updates, and takes only those", async () => {
    const db = await withOrders(valuesOf(5000, (id) => `${id * 7 - 70}, 1, '2026-01-01'`));
    await db.run("insert into orders values (1, 1, '2026-03-01')");
    const project = projectOn(db, BY_CURSOR, { rows_per_query: 900 });
    const totals = "select count(*), sum(amount) from dwd.orders";
    await project.deliver({}, onDay(2));
    await db.run(
      "delete from orders where id in (-63, 7000)",
      "update orders set amount = 5 where id = 21000",
    );
    await project.deliver({}, onDay(2));
    expect(await project.cells(totals)).toEqual([[5001, 5001]]);

    expect((await project.deliver({}, onDay(3))).received).toBe(1);
    expect(await project.cells(totals)).toEqual([[4999, 5003]]);
    expect((await project.deliver({}, onDay(4))).received).toBe(0);

    await db.run("insert into orders values (7000, 1, '2026-01-01')");
    const range = ["--from", "2026-01-01", "--to", "2026-01-01"];
    expect(await project.command("reload", "orders", ...range)).toMatchObject({ status: 0 });
    expect(await project.cells(totals)).toEqual([[5000, 5004]]);
    await project.expectVerified();
  });

  test("a table that has lost many rows is held, until that is accepted or ignored", async () => {
    const db = await withOrders(valuesOf(300, (id) => `${id}, 1, '2026-01-01'`));
    const project = projectOn(db, BY_CURSOR);
    const count = "select count(*) from dwd.orders";
    await project.deliver({}, onDay(2));
    await db.run("delete from orders where id > 100");
    expect(causesOf((await project.run(onDay(3))).failures)).toContain("200 of 300 rows have left");
    expect(await project.cells(count)).toEqual([[300]]);
    await project.accept(2);
    expect(await project.cells(count)).toEqual([[100]]);
    const ignoring = source("table: orders, cursor: changed_at, hard_deletes: ignore");
    await project.deliver({ "sources/orders.yaml": ignoring }, onDay(4));
    expect(await project.cells(count)).toEqual([[300]]);
  });

  test("a table or a query without a cursor is a snapshot, which counts only if it differs", async () => {
    const db = await withOrders("(1, 10, null), (2, 20, null)");
    const project = projectOn(db, {
      "sources/orders.yaml": source("table: ORDERS"),
      "sources/large.yaml": source('query: "select * from orders where amount > 15;"'),
    });
    expect((await project.deliver()).received).toBe(3);
    expect((await project.deliver()).received).toBe(0);
    await db.run("delete from orders where id = 1");
    expect((await project.deliver()).received).toBe(1);
    expect(await project.cells(AMOUNTS)).toEqual([[2, 20]]);
    expect(await project.ledgerOf("large")).toEqual({ received: 1, kept: 1 });
  });

  test("lines follow their header's cursor, also when one is removed", async () => {
    const db = await withOrders("(1, 0, '2026-01-01'), (2, 0, '2026-03-01')");
    await db.run(
      "create table items (item_id int primary key, order_id bigint, quantity int)",
      "insert into items values (1, 1, 1), (2, 1, 2), (3, 2, 3)",
    );
    const project = projectOn(db, {
      "sources/items.yaml": `
key: [item_id]
columns: { item_id: integer, quantity: integer }
from: { connection: db, table: items, cursor: changed_at, follows: { table: orders, on: { order_id: id } } }`,
    });
    await project.deliver({}, onDay(2));
    await db.run(
      "delete from items where item_id = 1",
      "update items set quantity = 20 where item_id = 2",
      "update orders set changed_at = '2026-03-02' where id = 1",
    );
    expect((await project.deliver({}, onDay(2))).received).toBe(1);
    expect(await project.cells("select * from dwd.items order by 1")).toEqual([
      [2, 20],
      [3, 3],
    ]);
  });

  test("sharded tables of two databases are one source, and a new shard joins it", async () => {
    const one = await withOrders("(1, 10, '2026-03-01')", ["orders_0", "orders_1"]);
    const other = await withOrders("(2, 20, '2026-01-01')", ["orders_0"]);
    const connections = JSON.stringify({ one: { url: one.url }, other: { url: other.url } });
    const feed = "shards: [one, other], table: orders_*, cursor: changed_at";
    const project = projectOn(one, {
      "tallyhouse.yaml": `connections: ${connections}`,
      "sources/orders.yaml": source(feed).replace("connection: db, ", ""),
    });
    await project.deliver({}, onDay(2));
    await other.run(
      "insert into orders_0 values (3, 30, '2026-01-02')",
      `create table orders_1 (id bigint primary key, amount int, changed_at ${other.time})`,
      "insert into orders_1 values (4, 40, '2025-01-01')",
    );
    await project.deliver({}, onDay(2));
    expect(await project.cells(AMOUNTS)).toEqual([1, 2, 3, 4].map((id) => [id, id * 10]));
  });

  test("a table without a key keeps its equal rows, and loses just those that go", async () => {
    const db = await newDatabase(server);
    await db.run(
      `create table scans (code varchar(9), seen_at ${db.time})`,
      "insert into scans values ('A', '2026-03-01'), ('A', '2026-03-01'), ('B', '2026-03-01')",
    );
    const project = projectOn(db, {
      "sources/scans.yaml":
        "columns: { code: text }\nfrom: { connection: db, table: scans, cursor: seen_at }",
    });
    await project.deliver({}, onDay(2));
    await db.run(
      "insert into scans values ('A', '2026-03-01')",
      "delete from scans where code = 'B'",
    );
    await project.deliver({}, onDay(3));
    expect(await project.cells("select code from dwd.scans")).toEqual([["A"], ["A"], ["A"]]);
    await project.expectVerified();
  });

  test("wall-clock times stay, and instants are converted once, with three zones in play", async () => {
    const db = await newDatabase(server);
    const instant = db.isPostgres ? "timestamptz" : "timestamp null";
    const insert = (id, time) => db.run(`insert into events values (${id}, '${time}', '${time}')`);
    await db.run(`create table events (id int primary key, wall ${db.time}, instant ${instant})`);
    const project = projectOn(db, {
      "sources/events.yaml": `
key: [id]
columns: { id: integer, wall: timestamp, instant: timestamp }
from: { connection: db, table: events, cursor: instant, overlap: 0m, compare_every: never }`,
    });
    for (const id of [1, 2]) {
      await insert(id, `2026-01-10 20:00:0${id}`);
      expect(await tallyhouse(project.folder, ["run"], { TZ: "Europe/Berlin" })).toMatchObject({
        status: 0,
      });
    }
    expect(await project.cells("select wall, instant from dwd.events order by id")).toEqual([
      ["2026-01-10 20:00:01", "2026-01-11 09:00:01"],
      ["2026-01-10 20:00:02", "2026-01-11 09:00:02"],
    ]);
  });

  test("a personal column is stored nowhere in the clear, and its changes are still seen", async () => {
    const db = await newDatabase(server);
    await db.run(
      "create table people (id int primary key, phone varchar(20))",
      "insert into people values (1, '13812345678')",
    );
    const project = projectOn(db, {
      "sources/people.yaml": `
key: [id]
columns: { id: integer, phone: { type: text, personal: mask } }
from: { connection: db, table: people, cursor: id }`,
    });
    await project.deliver({}, onDay(2));
    expect((await project.deliver({}, onDay(3))).received).toBe(0);
    await db.run("update people set phone = '13812340000'");
    await project.deliver({}, onDay(3));
    expect(await project.cells("select phone from ods.people order by _batch")).toEqual([
      ["138****5678"],
      ["138****0000"],
    ]);
  });

  test("a missing table or column fails its own feed by name, and the others go on", async () => {
    const db = await withOrders("(1, 10, null)");
    const project = projectOn(db, {
      ...BY_CURSOR,
      "sources/a.yaml": source("table: ordres"),
      "sources/b.yaml": source("table: orders, cursor: changed"),
      "sources/c.yaml": source("query: select nothing from orders"),
    });
    const { failures } = await project.run();
    expect(failures).toMatchObject([
      { cause: 'db has no table "ordres".', remedy: 'Did you mean "orders"?' },
      { cause: 'db.orders has no column "changed".' },
      { cause: expect.stringMatching(/db.query cannot be read: .*nothing/) },
    ]);
    expect(await project.cells(AMOUNTS)).toEqual([[1, 10]]);
  });
});

test.each(["mariadb", "mysql"])("%s: a zero date is NULL, also as a cursor", async (server) => {
  const db = await newDatabase(server);
  const zero = "'0000-00-00 00:00:00'";
  await db.run(
    "create table events (id int primary key, day date, wall datetime, instant timestamp null)",
    "insert into events values (1, '2026-03-01', '2026-03-01', '2026-03-01')",
  );
  const project = projectOn(db, {
    "sources/events.yaml": `
key: [id]
columns: { id: integer, day: date, wall: timestamp, instant: timestamp }
from: { connection: db, table: events, cursor: wall }`,
  });
  await project.deliver({}, onDay(2));
  await db.run(`insert into events values (2, ${zero}, ${zero}, ${zero})`);
  await project.deliver({}, onDay(2));
  expect(await project.cells("select * from dwd.events where id = 2")).toEqual([
    [2, null, null, null],
  ]);
});
