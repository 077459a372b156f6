import { describe, expect, test } from "vitest";
import { causesOf, newDatabase, projectOn, valuesOf } from "./databases.js";
import { AMOUNTS, BY_CURSOR, onDay, source } from "./orders-feed.js";

describe("a feed that changes", () => {
  async function withTables(...tables) {
    const db = await newDatabase("mariadb");
    for (const [name, rows] of tables) {
      await db.run(
        `create table ${name} (id bigint primary key, amount bigint, changed_at datetime)`,
        ...(rows ? [`insert into ${name} values ${rows}`] : []),
      );
    }
    return db;
  }

  test("from snapshots to a cursor and back brings no deleted row back", async () => {
    const db = await withTables(["orders", valuesOf(4, (id) => `${id}, 1, '2026-03-01'`)]);
    const project = projectOn(db);
    const ways = ["", "", "cursor: changed_at", "cursor: changed_at", ""];
    for (const [at, way] of ways.entries()) {
      await db.run(
        `delete from orders where id = ${at}`,
        `insert into orders values (${10 + at}, 1, null)`,
      );
      await project.deliver(
        { "sources/orders.yaml": source(`table: orders, ${way}`) },
        onDay(2 + at),
      );
      const ids = await project.cells("select cast(id as varchar) from dwd.orders order by id");
      expect(ids).toEqual(await db.run("select id from orders order by id"));
    }
    await project.expectVerified();
  });

  describe("whose rows change their key, or leave its where,", () => {
    const CODES = "select code, amount from dwd.orders order by code";
    const byCode = (feed) => `
key: [code]
columns: { code: text, amount: integer, changed_at: timestamp }
from: { connection: db, table: orders, where: "amount <> '0'", ${feed} }`;

    async function withCodes(feed) {
      const db = await newDatabase("mariadb");
      await db.run(
        "create table orders (id int primary key, code text, amount text, changed_at datetime)",
        `insert into orders values ${valuesOf(3, (id) => `${id}, 'C${id}', ${id}, '2026-03-01'`)}`,
      );
      const project = projectOn(db, { "sources/orders.yaml": byCode(feed) });
      await project.deliver({}, onDay(1));
      let day = 1;
      async function change(id, settings) {
        day += 1;
        await db.run(
          `update orders set ${settings}, changed_at = '2026-03-0${day}' where id = ${id}`,
        );
        await project.deliver({}, onDay(day));
        await project.expectVerified();
        return (await project.cells(CODES)).join(" ");
      }
      return { project, change };
    }

    test.each(["", "cursor: changed_at"])("has what the table has, with '%s'", async (feed) => {
      const { change } = await withCodes(feed);
      expect(await change(1, "amount = 10")).toBe("C1,10 C2,2 C3,3");
      expect(await change(1, "code = 'C4'")).toBe("C2,2 C3,3 C4,10");
      expect(await change(2, "amount = 0")).toBe("C3,3 C4,10");
      expect(await change(3, "amount = 'many'")).toBe("C3,3 C4,10");
      expect(await change(1, "code = 'C1'")).toBe("C1,10 C3,3");
      expect(await change(2, "amount = 20")).toBe("C1,10 C2,20 C3,3");
    });

    test("gets the old key back by an undo, and not by erasing the new one", async () => {
      const { project, change } = await withCodes("cursor: changed_at");
      await change(1, "code = 'C4'");
      await project.undo(2);
      expect((await project.cells(CODES)).join(" ")).toBe("C1,1 C2,2 C3,3");
      await project.accept(2);
      await project.erase("orders", { where: { code: "C4" } });
      await project.deliver({}, { ...onDay(3), full: true });
      expect((await project.cells(CODES)).join(" ")).toBe("C2,2 C3,3");
      await project.expectVerified();
    });
  });

  test("loses the rows of a shard that is dropped, and an empty table is no failure", async () => {
    const db = await withTables(
      ["orders_1", "(1, 10, null)"],
      ["orders_2", "(2, 20, null)"],
      ["nothing"],
    );
    const project = projectOn(db, {
      "sources/orders.yaml": source("table: orders_*, cursor: changed_at"),
      "sources/nothing.yaml": source("table: nothing"),
    });
    await project.deliver({}, onDay(2));
    await db.run("drop table orders_1");
    await project.deliver({}, onDay(2));
    expect(await project.cells(AMOUNTS)).toEqual([[2, 20]]);
  });

  test("is held by all that a comparison finds gone, in however many commits", async () => {
    const db = await withTables(["orders", valuesOf(20_000, (id) => `${id}, 1, '2026-01-01'`)]);
    await db.run("insert into orders values (0, 1, '2026-03-01')");
    const project = projectOn(db, BY_CURSOR, { rows_per_query: 700 });
    await project.deliver({}, onDay(2));
    await db.run("delete from orders where id % 10 between 1 and 3");
    expect(causesOf((await project.run(onDay(3))).failures)).toContain(
      "6,000 of 20,001 rows have left",
    );
    expect(await project.cells("select count(*) from dwd.orders")).toEqual([[20_001]]);
  });

  test("by milliseconds since 1970 keeps its overlap, whatever one row claims", async () => {
    const noon = Date.parse("2026-03-01T12:00Z");
    const db = await withTables(["orders", `(1, ${noon}, null), (2, ${noon * 2}, null)`]);
    const project = projectOn(db, {
      "sources/orders.yaml": source("table: orders, cursor: amount, overlap: 2h"),
    });
    await project.deliver({}, onDay(2));
    await db.run(`insert into orders values (3, ${noon - 7_000_000}, null)`);
    expect((await project.deliver({}, onDay(2))).received).toBe(1);
  });

  test("has each shard of lines follow the header of its own number", async () => {
    const db = await withTables(
      ...["07", "17"].flatMap((shard) => [
        [`orders_${shard}`, `(${shard}, 0, '2026-03-01')`],
        [`items_${shard}`, `(${shard}, 1, null)`],
      ]),
    );
    const feed =
      'table: "items_[0-9]*", cursor: changed_at, follows: { table: "orders_[0-9]*", on: id }';
    const project = projectOn(db, { "sources/orders.yaml": source(feed) });
    await project.deliver({}, onDay(2));
    await db.run("update items_17 set amount = 2");
    await project.deliver({}, onDay(2));
    expect(await project.cells(AMOUNTS)).toEqual([
      [7, 1],
      [17, 2],
    ]);
  });
});
