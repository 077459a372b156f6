import { describe, expect, test } from "vitest";
import { createProject, model, seededRandom } from "./support/project.js";

const ORDERS = "key: id\ncolumns: { id: integer, day: date, store: text, amount: integer }\n";
const csv = (...rows) => `id,day,store,amount\n${rows.join("\n")}\n`;
const checks = (...all) => `checks:\n${all.map((check) => `  - { ${check} }`).join("\n")}`;

function sales(header, condition = "true") {
  return model(
    `key: day\nslice: [day]\ninputs: { dwd.orders: [day] }\n${header}`,
    `select day, sum(amount) as sales from dwd.orders where ${condition} group by day`,
  );
}

const SHOP = {
  "sources/orders.yaml": ORDERS,
  "inbox/orders/1.csv": csv("1,2026-03-01,S1,10"),
  "models/ads/total.sql": "select sum(sales) as sales from dws.sales",
};

describe("a blocking check", () => {
  const POSITIVE = checks("name: positive, expect: sales >= 0");

  test("keeps its table and those below as they were, and shows the rows", async () => {
    const project = createProject({
      ...SHOP,
      "models/dws/sales.sql": sales(POSITIVE),
      "models/dws/other.sql": "select count(*) as orders from dwd.orders",
      "metrics/sales.yaml": "model: ads.total\nmetrics: { sales: { sum: sales } }",
    });
    await project.deliver();
    project.write({ "inbox/orders/2.csv": csv("2,2026-03-02,S1,-4", "3,2026-03-03,S1,7") });
    const report = await project.run();
    expect(report).toMatchObject({ ok: false, stale: ["dws.sales", "ads.total"] });
    expect(report.failures).toMatchObject([
      {
        place: { file: "models/dws/sales.sql", line: 6 },
        sample: { rows: [{ day: "2026-03-02", sales: -4 }] },
        remedy: expect.stringContaining('"tallyhouse undo 2"'),
      },
    ]);
    expect(await project.cells("from dws.sales")).toEqual([["2026-03-01", 10]]);
    expect(await project.cells("from dws.other")).toEqual([[3]]);
    expect(await project.metrics({ metrics: ["sales"] })).toEqual([{ sales: 10 }]);
    expect(project.warnings[0].cause).toContain("dws.sales, which is stale");

    await project.deliver({ "inbox/orders/3.csv": csv("2,2026-03-02,S1,4") });
    expect(await project.cells("from ads.total")).toEqual([[21]]);
    const results = "select run, passed, failing_rows from meta.checks where name = 'positive'";
    expect(await project.cells(`${results} order by run`)).toEqual([
      [1, true, 0],
      [2, false, 1],
      [3, true, 0],
    ]);
  });

  test("of a source or a view keeps the delivery itself from readers", async () => {
    const project = createProject({
      "sources/orders.yaml": ORDERS + checks("name: small, expect: amount < 100"),
      "models/dws/sales.sql": model(
        `kind: view\n${POSITIVE}`,
        "select amount as sales from dwd.orders",
      ),
    });
    await project.deliver({ "inbox/orders/1.csv": csv("1,2026-03-01,S1,10", "2,2026-03-01,S1,") });
    for (const [batch, amount] of [
      [2, 100],
      [3, -1],
    ]) {
      project.write({ [`inbox/orders/${batch}.csv`]: csv(`1,2026-03-01,S1,${amount}`) });
      expect((await project.run()).failures).toHaveLength(1);
      expect(await project.cells("select sum(sales) from dws.sales")).toEqual([[10]]);
      expect((await project.undo(batch)).ok).toBe(true);
    }
  });

  test("comes with a model's key", async () => {
    const project = createProject({
      "sources/orders.yaml": ORDERS,
      "inbox/orders/1.csv": csv("1,2026-03-01,S1,10", "2,2026-03-01,S2,5"),
      "models/dws/days.sql": model("key: day", "select day from dwd.orders"),
    });
    const { failures } = await project.run();
    expect(failures[0].sample.rows).toEqual([{ day: "2026-03-01", _rows: 2 }]);
    await expect(project.query("from dws.days")).rejects.toThrow("does not exist");
  });
});

test("a reference is checked when either side changes, and NULL refers to nothing", async () => {
  const project = createProject({
    "sources/orders.yaml":
      ORDERS + checks("name: known_store, references: { columns: store, table: dwd.stores }"),
    "sources/stores.yaml":
      "key: code\ncolumns: { code: text }\nfrom: { files: inbox/stores/*, mode: snapshot }",
    "inbox/stores/1.csv": "code\nS1\n",
    "inbox/orders/1.csv": csv("1,2026-03-01,S1,10", "2,2026-03-01,,5"),
  });
  await project.deliver();
  project.write({ "inbox/orders/2.csv": csv("3,2026-03-01,S2,1") });
  expect((await project.run()).failures[0].sample.rows).toEqual([{ id: 3, store: "S2" }]);
  await project.deliver({ "inbox/stores/2.csv": "code\nS1\nS2\n" });

  project.write({ "inbox/stores/3.csv": "code\nS2\n" });
  expect((await project.run()).failures[0].sample.rows).toEqual([{ id: 1, store: "S1" }]);
  expect(await project.cells("select count(*) from dwd.stores")).toEqual([[2]]);

  // New orders change nothing about that: the published ones would be left without their store.
  project.write({ "inbox/orders/3.csv": csv("4,2026-03-01,S2,1") });
  const { failures } = await project.run();
  expect(await project.cells("select count(*) from dwd.stores")).toEqual([[2]]);
  expect(failures).toHaveLength(1);
  expect(failures[0].remedy).toContain('"tallyhouse undo 5" (inbox/stores/3.csv)');
  expect((await project.undo(5)).ok).toBe(true);

  project.write({
    "inbox/orders/4.csv": csv("5,2026-03-01,S9,1"),
    "inbox/stores/4.csv": "code\nS1\nS2\nS3\n",
  });
  expect((await project.run()).stale).toEqual(["dwd.orders"]);
});

test("totals must agree across layers, within their tolerance", async () => {
  const total = `of: sum(sales), equals: select sum(amount) from dwd.orders, tolerance: 1`;
  const project = createProject({
    ...SHOP,
    "models/dws/sales.sql": sales(checks(`name: complete, total: { ${total} }`), "store = 'S1'"),
  });
  await project.deliver({ "inbox/orders/2.csv": csv("2,2026-03-01,S2,1") });
  project.write({ "inbox/orders/3.csv": csv("3,2026-03-01,S2,1", "4,2026-03-01,S1,5") });
  const { failures } = await project.run();
  expect(failures[0].sample.rows).toEqual([{ total: 15, expected: 17, difference: -2 }]);
  expect(await project.cells("from ads.total")).toEqual([[10]]);
});

test("a total that reads a view is measured anew, also when the run leaves the view out", async () => {
  const total =
    'name: agrees, total: { of: sum(amount), equals: "select sum(amount) from dwd.shown" }';
  const project = createProject({
    "sources/orders.yaml": ORDERS,
    "models/dwd/shown.sql": model("kind: view", "select * from dwd.orders"),
    "models/dws/copy.sql": model(checks(total), "select * from dwd.orders"),
  });
  await project.deliver({ "inbox/orders/1.csv": csv("1,2026-03-01,A,5") });
  await project.deliver({ "inbox/orders/2.csv": csv("2,2026-03-01,A,7") }, { select: "dws.copy" });
  expect(await project.cells("select sum(amount) from dws.copy")).toEqual([[12]]);
});

test("freshness goes by the clock, and a warning publishes and stays in status", async () => {
  const project = createProject({
    "sources/orders.yaml":
      ORDERS + checks("name: fresh, severity: warn, freshness: { column: day, within: 30h }"),
  });
  const warned = async (asOf, files = {}) => (await project.deliver(files, { asOf })).warnings;
  expect(await warned("2026-03-02 06:00")).toHaveLength(1);
  const delivery = { "inbox/orders/1.csv": csv("1,2026-03-01,S1,10") };
  expect(await warned("2026-03-02 06:00", delivery)).toEqual([]);
  expect((await project.status()).items).toEqual([]);

  const [late] = await warned("2026-03-02 06:01");
  expect(late.cause).toContain("The newest day must be at most 30 hours old.");
  expect(late.sample.rows).toEqual([{ newest: "2026-03-01", clock: "2026-03-02 06:01:00" }]);
  expect((await project.status()).items).toMatchObject([{ state: "warning" }]);
});

test("a query selects the failing rows, and a check that cannot run blocks", async () => {
  const twice = "query: select store from dwd.orders group by store having count(*) > 1";
  const project = createProject({
    "sources/orders.yaml": ORDERS + checks(`name: once, severity: warn, ${twice}`),
    "models/dws/sales.sql": model(
      checks("name: numbered, expect: cast(store as integer) > 0"),
      "select store from dwd.orders",
    ),
    "inbox/orders/1.csv": csv("1,2026-03-01,S1,10", "2,2026-03-01,S1,5"),
  });
  const { warnings, failures } = await project.run();
  expect(warnings[0].sample.rows).toEqual([{ store: "S1" }]);
  expect(failures[0].cause).toContain("The check numbered of dws.sales cannot run");
});

test.each([
  ["name: empty", "must test exactly one thing"],
  ["name: typo, expect: amont > 0", "amont"],
  ["name: lost, references: { columns: store, table: dwd.order }", 'Did you mean "dwd.orders"'],
  ["name: odd, references: { columns: [store, day], table: dwd.orders }", "key"],
  ["name: slow, freshness: { column: day, within: soon }", "such as 30m"],
  ["name: usual, forecast: { of: sum(amount) }", "either a metric, or by"],
  ["name: usual, forecast: { by: store }", "store is not a date"],
  ["name: usual, forecast: { by: day, of: max(store) }", "max(store) is not a number"],
  ["name: usual, forecast: { by: day, of: amount }", "amount"],
  ["name: usual, forecast: { by: day, accept: 2026-02-30 }", "Write a day"],
  ["name: usual, forecast: { metric: sales }", 'no metric "sales"'],
])("the mistake in { %s } is found without data", async (check, message) => {
  const project = createProject({ "sources/orders.yaml": ORDERS + checks(check) });
  const error = await project.check().catch((thrown) => thrown);
  expect(error.message).toContain("sources/orders.yaml:4");
  expect(error.message).toContain(message);
});

describe("a check that reads only what changed", () => {
  const LATEST = `
    select name, failing_rows, json_extract_string(finding, '$.sample.rows[0].difference') as difference
    from meta.checks
    where severity = 'warn'
    qualify run = max(run) over (partition by name)
    order by name`;

  test("finds what a check of everything finds", async () => {
    const random = seededRandom(7);
    const pick = (count) => Math.floor(random() * count);
    const files = {
      "sources/orders.yaml": ORDERS,
      "sources/stores.yaml": "key: store\ncolumns: { store: text }",
      "models/dws/lines.sql": model(
        `slice: [day]\ninputs: { dwd.orders: [day] }\n${checks(
          "name: small, severity: warn, expect: amount < 3",
          "name: typical, severity: warn, expect: amount <= (select avg(amount) from dws.lines)",
          "name: listed, severity: warn, references: { columns: store, table: dwd.stores }",
          "name: sums, severity: warn, total: { of: sum(amount), equals: select count(*) from dwd.orders where amount > 1 }",
          "name: spread, severity: warn, total: { of: count(distinct store), equals: select count(*) from dwd.stores }",
        )}`,
        "select day, store, cast(amount / 2 as decimal(9, 1)) * 2 as amount from dwd.orders",
      ),
    };
    const [carried, whole] = [createProject(files), createProject(files)];
    for (let step = 0; step < 8; step++) {
      const row = () => `${pick(20)},2026-03-0${1 + pick(3)},S${pick(4)},${pick(7) - 2}`;
      const delivery = {
        [`inbox/orders/${step}.csv`]: csv(...Array.from({ length: 8 }, row)),
        ...(step % 3 === 2 ? { [`inbox/stores/${step}.csv`]: `store\nS${step % 4}\n` } : {}),
      };
      await carried.deliver(delivery);
      await whole.deliver(delivery, { full: true });
      expect(await carried.query(LATEST)).toEqual(await whole.query(LATEST));
    }
  });

  test.each([
    ["holds the slice", "[day, store]", "2,2026-03-01,S1,5"],
    ["does not hold the slice", "[store]", "2,2026-03-02,S1,5"],
  ])("meets a key again that %s", async (_, key, row) => {
    const project = createProject({
      ...SHOP,
      "models/dws/sales.sql": model(
        `key: ${key}\nslice: [day]\ninputs: { dwd.orders: [day] }`,
        "select day, store, amount as sales from dwd.orders",
      ),
    });
    await project.deliver();
    project.write({ "inbox/orders/2.csv": csv(row) });
    expect((await project.run()).failures).toMatchObject([
      {
        cause: expect.stringContaining("unique_key"),
        sample: { rows: [{ store: "S1", _rows: 2 }] },
      },
    ]);
  });
});
