// What became of a row can rest on rows that have since been removed. A rebuild must still agree.
import { expect, test } from "vitest";
import {
  BY_DAY,
  createShop,
  EARLY,
  LATE,
  ordersFile,
  ordersSource,
  PERSON,
  RETAIN,
} from "../support/life-cycle.js";
import { model } from "../support/project.js";

const IDS = "select id from dwd.orders order by id";

async function expectRebuildToAgree(project, clock) {
  const standing = async () => [
    await project.cells("select * from dwd.orders order by id"),
    await project.ledgerOf("orders"),
  ];
  const before = await standing();
  await project.deliver({}, { ...clock, full: true });
  expect(await standing()).toEqual(before);
  await project.expectVerified();
}

test("a file keeps its order of day and month, and its control total, without the row that showed them", async () => {
  const rows = ordersFile("1,wang-lei,10,28/02/2026", "2,li-na,20,04/03/2026");
  const feed = "from: { files: inbox/orders/*, summary: { Total count: count(*) } }";
  const project = await createShop({
    "sources/orders.yaml": ordersSource(`${RETAIN}\n${feed}`),
    "inbox/orders/a.csv": `${rows}Total count,Total amount\n2,30\n`,
  });
  await project.deliver({}, LATE);
  await expectRebuildToAgree(project, LATE);
  expect(await project.cells("select ordered_at from dwd.orders")).toEqual([
    ["2026-03-04 00:00:00"],
  ]);
});

test("a key that has moved to a later day keeps its earlier rows", async () => {
  const project = await createShop({
    "inbox/orders/b.csv": ordersFile("1,wang-lei,10,2026-03-04"),
  });
  await project.deliver({}, LATE);
  await expectRebuildToAgree(project, LATE);
  expect(await project.ledgerOf("orders")).toMatchObject({ kept: 3, duplicate: 1, expired: 3 });
});

test("what a snapshot deleted stays deleted when its only row of that scope is erased", async () => {
  const feed = "from: { files: inbox/orders/*, mode: snapshot, scope: [ordered_at] }";
  const project = await createShop({
    "sources/orders.yaml": ordersSource(feed),
    "inbox/orders/a.csv": ordersFile("1,li-na,1,2026-03-01", "2,li-na,2,2026-03-02"),
    "inbox/orders/b.csv": ordersFile("3,wang-lei,3,2026-03-01"),
  });
  expect(await project.erase("orders", PERSON)).toMatchObject({ ok: true, rows: 1 });
  await expectRebuildToAgree(project, EARLY);
  expect(await project.cells(IDS)).toEqual([[2]]);
});

test("a check compares a summary with its detail on the days that both have", async () => {
  const check =
    "checks: [{ name: adds_up, total: { of: sum(sales), equals: select sum(amount) from dwd.orders } }]";
  const project = await createShop({
    "models/dws/sales_day.sql": model(
      `${BY_DAY}\n${check}`,
      "select cast(ordered_at as date) as day, sum(amount) as sales from dwd.orders where amount < 1e6 group by 1",
    ),
  });
  await project.deliver({}, LATE);
  await project.deliver({ "inbox/orders/b.csv": ordersFile("7,li-na,7,2026-03-04") }, LATE);
  project.write({ "inbox/orders/c.csv": ordersFile("8,li-na,2000000,2026-03-04") });
  expect((await project.run(LATE)).failures).toMatchObject([
    { cause: expect.stringContaining("adds_up") },
  ]);
});
