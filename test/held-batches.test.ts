import { describe, expect, test } from "vitest";
import { createProject } from "./support/project.js";

const ORDERS = {
  "sources/orders.yaml": "key: id\ncolumns: { id: integer, state: { type: text, map: states } }",
  "maps/states.csv": "code,value\n1,paid\n",
  "models/dws/total.sql": "select count(*) as orders from dwd.orders",
};

const SNAPSHOTS = {
  ...ORDERS,
  "sources/orders.yaml": `${ORDERS["sources/orders.yaml"]}\nfrom: { files: inbox/orders/*, mode: snapshot }`,
};

/** A file of `count` orders from the id `first` on, which starts with `bad` of an unknown state. */
function orders(first, count, bad = 0) {
  const rows = Array.from({ length: count }, (_, at) => `${first + at},${at < bad ? 9 : 1}\n`);
  return `id,state\n${rows.join("")}`;
}

async function total(project) {
  return (await project.query("from dws.total"))[0].orders;
}

async function standings(project) {
  return (await project.ledger({ batches: true })).map(({ status }) => status);
}

describe("too many rejects", () => {
  test("hold a batch only beyond both 100 rows and 5%, until its map is fixed", async () => {
    const project = createProject({
      ...ORDERS,
      "inbox/orders/1.csv": orders(10_000, 2019, 101),
      "inbox/orders/2.csv": orders(20_000, 2020, 101),
      "inbox/orders/3.csv": orders(30_000, 100, 100),
    });
    const { failures } = await project.run();
    expect(failures).toHaveLength(1);
    expect(failures[0].cause).toContain("Batch 1 of orders is held. It would reject 101 of 2,019");
    expect(await standings(project)).toEqual(["held", "admitted", "admitted"]);
    expect(await total(project)).toBe(1919);
    expect((await project.run()).failures).toEqual(failures);

    await project.deliver({ "maps/states.csv": "code,value\n1,paid\n9,void\n" });
    expect(await project.ledgerOf("orders")).toEqual({ received: 4139, kept: 4139 });
    expect(await project.rejects()).toEqual([]);
    await project.expectVerified();
  });

  test("an accepted batch takes its own place in the order of arrival", async () => {
    const project = createProject({
      ...ORDERS,
      "maps/states.csv": "code,value\n1,paid\n2,shipped\n",
      "inbox/orders/1.csv": orders(1, 103, 101),
      "inbox/orders/2.csv": "id,state\n103,2\n",
    });
    await project.run();
    expect((await project.accept(1)).ok).toBe(true);
    expect(await project.cells("from dwd.orders order by id")).toEqual([
      [102, "paid"],
      [103, "shipped"],
    ]);
    await project.deliver({}, { full: true });
    expect(await total(project)).toBe(2);
  });

  test("a corrected file takes the held one's place", async () => {
    const project = createProject({ ...ORDERS, "inbox/orders/1.csv": orders(1, 200, 200) });
    await project.run();
    await project.deliver({ "inbox/orders/1.csv": orders(1, 200) });
    expect(await project.ledgerOf("orders")).toEqual({ received: 400, kept: 200, withdrawn: 200 });
  });

  test("an edit that would hold a published batch fails, and removes no row", async () => {
    const project = createProject(ORDERS);
    await project.deliver({ "inbox/orders/1.csv": orders(1, 200) });
    project.write({ "maps/states.csv": "code,value\n2,shipped\n" });
    const { failures } = await project.run();
    expect(failures[0].remedy).toContain("tallyhouse accept 1");
    expect(await total(project)).toBe(200);
    expect((await project.accept(1)).ok).toBe(true);
    expect(await total(project)).toBe(0);
  });
});

test.each(["select: { state: lower(code) }", "where: code <> 'TEST'"])(
  "a file that lacks a header of the feed's %s is held alone",
  async (setting) => {
    const project = createProject({
      ...ORDERS,
      "sources/orders.yaml": `${ORDERS["sources/orders.yaml"]}\nfrom:\n  files: inbox/orders/*\n  ${setting}`,
      "inbox/orders/1.csv": "id,code\n1,1\n",
      "inbox/orders/2.csv": "id,note\n2,1\n",
      "inbox/orders/3.csv": "id,code\n3,1\n",
    });
    const { failures } = await project.run();
    expect(failures.map(({ cause }) => cause)).toEqual([expect.stringMatching(/Batch 2.*code/)]);
    expect(await standings(project)).toEqual(["admitted", "held", "admitted"]);
    expect(await total(project)).toBe(2);
  },
);

describe("a snapshot", () => {
  test.each(["3,1,1", '3,"1', "three,1", ",1"])(
    "does not delete the key that the row %s may have, until it is accepted",
    async (row) => {
      const project = createProject(SNAPSHOTS);
      await project.deliver({ "inbox/orders/1.csv": orders(1, 3) });
      project.write({ "inbox/orders/2.csv": `${orders(1, 2)}${row}\n` });
      const { failures } = await project.run();
      expect(failures[0].cause).toContain("whose key cannot be read (line 4)");
      expect(failures[0].remedy).toContain("tallyhouse accept 2");
      expect(await total(project)).toBe(3);
      await project.expectVerified();

      await project.accept(2);
      expect(await total(project)).toBe(2);
      await project.expectVerified();
    },
  );

  test("that deletes nothing may have rows without a key", async () => {
    const project = createProject(SNAPSHOTS);
    await project.deliver({ "inbox/orders/1.csv": orders(1, 3) });
    await project.deliver({ "inbox/orders/2.csv": `${orders(1, 4)}five,1\n` });
    await project.deliver({}, { full: true });
    expect(await total(project)).toBe(4);
  });

  test("is held when empty, until it is accepted", async () => {
    const project = createProject({
      ...SNAPSHOTS,
      "inbox/orders/1.csv": orders(1, 3),
      "inbox/orders/2.csv": orders(1, 0),
    });
    expect((await project.run()).failures[0].cause).toContain("The snapshot is empty");
    expect(await total(project)).toBe(3);
    await project.accept(2);
    expect(await project.ledgerOf("orders")).toEqual({ received: 3, deleted: 3 });
  });

  test("is held only beyond both 100 deletes and 20%, and later ones go on", async () => {
    const project = createProject(SNAPSHOTS);
    await project.deliver({
      "inbox/orders/1.csv": orders(1, 505),
      "inbox/orders/2.csv": orders(1, 404),
    });
    project.write({ "inbox/orders/3.csv": orders(1, 303), "inbox/orders/4.csv": orders(1, 304) });
    const { failures } = await project.run();
    expect(failures[0].cause).toContain("would delete 101 of 404 rows");
    expect(await standings(project)).toEqual(["admitted", "admitted", "held", "admitted"]);
    expect(await total(project)).toBe(304);

    expect((await project.accept(3)).ok).toBe(true);
    expect(await total(project)).toBe(304);
    await project.undo(4);
    expect(await total(project)).toBe(303);
    await project.expectVerified();
  });
});

describe("undo", () => {
  test("takes a file's name, unless that could mean several batches", async () => {
    const project = createProject({
      "sources/a.yaml": "columns: { id: integer }",
      "sources/b.yaml": "columns: { id: integer }",
      "inbox/a/day1.csv": "id\n1",
      "inbox/a/today1.csv": "id\n2",
      "inbox/a/day2.csv": "id\n3",
      "inbox/b/day2.csv": "id\n4",
    });
    await project.deliver();
    await expect(project.undo("day2.csv")).rejects.toThrow('Several batches came from "day2.csv"');
    await expect(project.undo("day3.csv")).rejects.toThrow('no batch from a file "day3.csv"');
    await project.undo("day1.csv");
    expect((await project.command("undo", "./inbox/a/day2.csv")).status).toBe(0);
    expect(await project.cells("from dwd.a union all from dwd.b order by 1")).toEqual([[2], [4]]);
  });

  test("takes a batch out of every table for good, unless it is accepted again", async () => {
    const project = createProject(ORDERS);
    await project.deliver({
      "inbox/orders/1.csv": orders(1, 2),
      "inbox/orders/2.csv": orders(2, 4, 1),
    });
    await project.undo(2);
    const { warnings } = await project.deliver({ "inbox/orders/again.csv": orders(2, 4, 1) });
    expect(warnings[0].remedy).toContain("tallyhouse accept 2");
    expect(await project.ledgerOf("orders")).toEqual({ received: 6, kept: 2, withdrawn: 4 });
    expect(await project.rejects()).toEqual([]);
    expect(await total(project)).toBe(2);

    await project.accept(2);
    expect(await project.ledgerOf("orders")).toEqual({ received: 6, kept: 5, rejected: 1 });
    await expect(project.undo(3)).rejects.toThrow("There is no batch 3");
  });

  test("of a replacement brings back what it replaced, and a blank one is held", async () => {
    const source = "columns: { id: integer }\nfrom: { files: inbox/a.csv, on_change: replace }";
    const project = createProject({ ...ORDERS, "sources/orders.yaml": source });
    await project.deliver({ "inbox/a.csv": orders(1, 3) });
    project.write({ "inbox/a.csv": "" });
    expect((await project.run()).failures[0].cause).toContain("would replace batch 1");
    expect(await total(project)).toBe(3);

    await project.deliver({ "inbox/a.csv": orders(1, 5) });
    expect(await total(project)).toBe(5);
    await project.undo(3);
    expect(await total(project)).toBe(3);
    await project.undo(2);
    await project.deliver({ "inbox/a.csv": orders(1, 7) });
    expect(await total(project)).toBe(7);
    await project.expectVerified();
  });
});
