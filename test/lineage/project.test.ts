import { describe, expect, test } from "vitest";
import { createProject, model } from "../support/project.js";
import { NO_CLOCK, startServer } from "../support/server.js";

const daily = (fee = "fee", where = "true") =>
  model(
    "description: 每家门店的日销售\nkey: [day, store]",
    `select day, store, sum(amount) as amount, sum(${fee}) as fee
from dwd.sales
where status <> 'cancelled' and ${where}
group by day, store`,
  );

const METRICS = `
model: dws.daily
time: day
dimensions: { store: { column: store, table: dwd.stores } }
metrics:
  shop.sales: { sum: amount, owner: Wang, purpose: Sets the bonus, label: { en: Net sales, zh: 销售额 } }
  shop.fees: { sum: fee, owner: Zhao, label: { en: Fees, zh: 手续费 } }
  shop.fee_rate: { formula: shop.fees / shop.sales, owner: Li }`;

const FILES = {
  "tallyhouse.yaml": NO_CLOCK,
  "sources/sales.yaml": `
key: [id]
columns:
  id: text
  day: date
  store: text
  status: { type: text, map: status }
  amount: integer
  fee: { type: integer, description: What the bank keeps. }
from:
  files: inbox/sales/*
  columns: { amount: 金额 }
  select: { fee: "cast(fee_in_fen as integer) // 100" }
  where: till <> 'TEST'`,
  "sources/stores.yaml": "key: [store]\ncolumns: { store: text, province: text, phone: text }",
  "maps/status.csv": "code,value\n1,paid\n2,cancelled\n",
  "models/dws/daily.sql": daily(),
  "metrics/shop.yaml": METRICS,
  "boards/takings.yaml": `
title: { en: Takings, zh: 营业看板 }
tiles: [{ show: ranking, metrics: shop.sales, by: province }]`,
  "boards/costs.yaml": "title: Costs\ntiles: [{ show: figures, metrics: shop.fee_rate }]",
  "exports/daily.yaml": "model: dws.daily\ncolumns: { fee: null }\nto: { file: out/daily.csv }",
  "alerts/dear.yaml": "title: Dear\nmetrics: [shop.fees]\nwhen: shop.fees > 1000\nadvice: Haggle.",
  "inbox/stores/a.csv": "store,province,phone\nS1,浙江,1\nS2,江苏,2\n",
  "inbox/sales/a.csv": `id,day,store,status,金额,fee_in_fen,till
1,2026-03-01,S1,1,10,100,A
2,2026-03-01,S2,1,20,200,A
3,2026-03-02,S2,2,40,400,A
`,
};

async function usesOf(project, name, options) {
  const { related } = await project.lineage(name, options);
  return Object.fromEntries(related.map((one) => [one.name, one.uses.join(", ")]));
}

describe("lineage", () => {
  const project = () => createProject(FILES);

  test("leads from a feed's column to boards, exports and alerts, before any run", async () => {
    const values = { direction: "downstream", values: true };
    expect(await usesOf(project(), "feeds.inbox/sales/*.金额", values)).toEqual({
      "ods.sales.金额": "value",
      "dwd.sales.amount": "value",
      "dws.daily.amount": "value",
      "exports.daily": "value",
      "shop.sales": "value",
      "shop.fee_rate": "value",
      "boards.takings": "value",
      "boards.costs": "value",
    });
    const ofFee = Object.keys(await usesOf(project(), "ods.sales.fee_in_fen", values));
    expect(ofFee).toContain("alerts.dear");
    expect(ofFee).not.toContain("exports.daily");
  });

  test("leads back from a board, and tells how each column is used", async () => {
    const uses = await usesOf(project(), "boards.takings");
    expect(uses).toMatchObject({
      "ods.sales.金额": "value, reject",
      "dwd.sales.status": "filter",
      "maps.status": "filter, reject",
      "feeds.inbox/sales/*.till": "filter",
      "dwd.stores.store": "join",
      "dwd.stores.province": "group",
      "ods.sales.fee_in_fen": "reject",
    });
    expect(uses).not.toHaveProperty(["dwd.stores.phone"]);
  });

  test("a dimension reaches its metrics, and only the boards that ask by it", async () => {
    const downstream = { direction: "downstream" };
    expect(await usesOf(project(), "dwd.stores.province", downstream)).toEqual({
      "boards.takings": "group",
      "shop.sales": "dimension",
      "shop.fees": "dimension",
      "shop.fee_rate": "dimension",
    });
  });

  test("a summary stands beside its metric, and adds nothing to its sources", async () => {
    const summed = project();
    const before = await usesOf(summed, "shop.sales");
    const summaries = "summaries: { by_day: { metrics: [shop.sales, shop.fees], by: [store] } }";
    summed.write({ "metrics/shop.yaml": `${METRICS}\n${summaries}` });
    expect(await usesOf(summed, "shop.sales")).toEqual({ ...before, "dws.by_day": "summary" });
    expect(await usesOf(summed, "dws.by_day", { direction: "downstream" })).toEqual({
      "shop.sales": "summary",
      "shop.fees": "summary",
    });
    expect((await summed.search("_rows_1")).total).toBe(0);
  });

  test("the column by which rows expire filters them", async () => {
    const expiring = createProject({
      "sources/scans.yaml": "columns: { at: date, n: integer }",
      "models/dws/recent.sql": model(
        "retain: { by: day, for: 9d }",
        `select "at" as day, n from dwd.scans`,
      ),
    });
    expect(await usesOf(expiring, "dws.recent.n")).toMatchObject({ "dwd.scans.at": "filter" });
  });

  test.each([
    "once_per: [(select max(phone) from dwd.stores)]",
    "balance: { until: (select max(day) from dwd.sales) }",
    "balance: { latest_per: [(select max(phone) from dwd.stores)] }",
  ])("no metric reads a table behind its back: %s", async (key) => {
    const metrics = `${METRICS}\n  shop.sly: { sum: fee, ${key} }`;
    const sly = createProject({ ...FILES, "metrics/shop.yaml": metrics });
    await expect(sly.lineage("shop.sly")).rejects.toThrow("sees one row at a time");
  });

  test("the command gives rows, and the nearest name for a wrong one", async () => {
    const { command } = project();
    const { stdout } = await command("lineage", "shop.fee_rate", "--values", "--format", "json");
    expect(JSON.parse(stdout)).toContainEqual({
      ...{ direction: "upstream", name: "dwd.sales.fee", kind: "column" },
      ...{ used_as: "value", steps: 3 },
    });
    const wrong = await command("lineage", "dws.daily.amont");
    expect(wrong).toMatchObject({ status: 2, stderr: expect.stringContaining("dws.daily.amount") });
  });
});

test("the engine agrees: each column of a file changes only what is predicted", async () => {
  const source = FILES["sources/sales.yaml"].replace("from:", "from:\n  on_change: replace");
  const project = createProject({ ...FILES, "sources/sales.yaml": source });
  async function columnsAfter(changes) {
    await project.deliver(changes);
    const columns = {};
    for (const table of ["dwd.sales", "dws.daily"]) {
      const rows = await project.query(`select * from ${table}`);
      for (const name of Object.keys(rows[0])) {
        columns[`${table}.${name}`] = rows.map((row) => row[name]).sort();
      }
    }
    return columns;
  }
  const before = await columnsAfter({});
  const [header, first, ...rest] = FILES["inbox/sales/a.csv"].split("\n");
  const others = ["2", "2026-03-09", "S7", "2", "11", "900", "TEST"];
  for (const [at, name] of header.split(",").entries()) {
    const row = first.split(",").with(at, others[at]).join(",");
    const after = await columnsAfter({ "inbox/sales/a.csv": [header, row, ...rest].join("\n") });
    const changed = Object.keys(before).filter((one) => `${before[one]}` !== `${after[one]}`);
    const uses = await usesOf(project, `feeds.inbox/sales/*.${name}`, { direction: "downstream" });
    // No row is rejected here, so that use cannot explain a change.
    const isPredicted = (one) => (uses[one] ?? "reject") !== "reject";
    const tableOf = (column) => column.slice(0, column.lastIndexOf("."));
    const surprises = changed.filter((one) => !isPredicted(one) && !isPredicted(tableOf(one)));
    expect(changed, name).not.toEqual([]);
    expect(surprises, name).toEqual([]);
  }
});

test("diff lists what an edit affects, and leaves out what reads only other columns", async () => {
  const project = createProject(FILES);
  await project.deliver();
  async function affectedBy(edit) {
    project.write({ ...FILES, ...edit });
    const { assets, owners } = (await project.diff()).affected;
    return [...assets.map(({ name }) => name), ...owners];
  }
  expect(await affectedBy({ "models/dws/daily.sql": daily("fee + 0") })).toEqual([]);
  expect(await affectedBy({ "models/dws/daily.sql": daily("fee * 2") })).toEqual([
    ...["shop.fee_rate", "shop.fees", "boards.costs", "alerts.dear"],
    ...["Li", "Zhao"],
  ]);
  expect((await project.command("diff")).stdout).toMatch(
    /This affects\n +metrics +shop.fee_rate, shop.fees\n +boards +costs\n +alerts +dear\n +owners +Li, Zhao\n/,
  );

  const fewerRows = { "models/dws/daily.sql": daily("fee", "store <> 'S1'") };
  expect(await affectedBy(fewerRows)).toEqual(
    expect.arrayContaining(["boards.takings", "exports.daily", "Wang"]),
  );
  const redefined = { "metrics/shop.yaml": METRICS.replace("sum: amount", "max: amount") };
  expect(await affectedBy(redefined)).toEqual([
    ...["shop.fee_rate", "shop.sales", "boards.costs", "boards.takings"],
    ...["Li", "Wang"],
  ]);
  // No total shows this one.
  const moved = `${FILES["sources/stores.yaml"]}\nfrom: { files: inbox/stores/*, select: { province: "'上海'" } }`;
  const ofMoved = await affectedBy({ "sources/stores.yaml": moved });
  expect(ofMoved).toContain("boards.takings");
  expect(ofMoved).not.toContain("boards.costs");
});

test("diff lists the readers of a dropped column, a dimension's setting and a removed metric", async () => {
  const files = {
    ...FILES,
    "tallyhouse.yaml": "settings: { shop: { large: 15 } }",
    "models/ads/fees.sql": "select day, fee from dws.daily",
    "exports/fees.yaml": "model: ads.fees\nto: { file: out/fees.csv }",
    "metrics/sizes.yaml": `
model: dwd.sales
dimensions: { is_large: { column: amount > setting('shop.large') } }
metrics: { shop.orders: { count: "*", owner: Sun } }`,
  };
  const project = createProject(files);
  await project.deliver();
  async function affectedBy(edit) {
    project.write({ ...files, ...edit });
    const { assets, owners } = (await project.diff()).affected;
    return [...assets.map(({ name }) => name), ...owners];
  }
  const narrower = { "models/ads/fees.sql": "select day from dws.daily" };
  expect(await affectedBy(narrower)).toEqual(["exports.fees"]);
  const larger = { "tallyhouse.yaml": "settings: { shop: { large: 30 } }" };
  expect(await affectedBy(larger)).toEqual(["shop.orders", "Sun"]);
  expect(await affectedBy({ "metrics/sizes.yaml": null })).toEqual(["shop.orders", "Sun"]);
});

describe("search", () => {
  test.each([
    ["销售额", "shop.sales", "label"],
    ["NET", "shop.sales", "label"],
    ["ＦＥＥ＿ＲＡＴＥ", "shop.fee_rate", "name"],
    ["营业", "boards.takings", "label"],
    ["门店销售", "dws.daily", "description"],
    ["bank", "dwd.sales.fee", "description"],
    ["stores province", "dwd.stores.province", "name"],
    ["bonus", "shop.sales", "description"],
    ["till test", "dwd.sales", "sql"],
    ["zhao", "shop.fees", "domain"],
  ])("%s finds %s first", async (words, name, part) => {
    const { found } = await createProject(FILES).search(words);
    expect(found[0]).toMatchObject({ name, match: { in: part } });
  });

  test("finds SQL with its line, keeps to a kind, and counts what it leaves out", async () => {
    const project = createProject(FILES);
    expect((await project.command("search", "cancelled")).stdout).toMatch(
      /dws.daily +table +sql, line 7 +where status <> 'cancelled'/,
    );
    const { total, found } = await project.search("fee", { kind: "metric", limit: 1 });
    expect([total, found.length, found[0].kind]).toEqual([2, 1, "metric"]);
    expect(await project.search("fee (zebra")).toEqual({ total: 0, found: [] });
    await expect(project.search(" ")).rejects.toThrow("A search takes from 1");
  });
});

test("the server answers as the library does, and takes up an edit", async () => {
  const project = createProject(FILES);
  const server = await startServer(project);
  const { get } = await server.client("analyst");
  expect((await get("/lineage?name=dws.daily.fee&values=true")).body).toEqual(
    await project.lineage("dws.daily.fee", { values: true }),
  );
  expect((await get("/search?words=手续费")).body).toEqual(await project.search("手续费"));
  expect((await get("/lineage?name=dws.nothing")).status).toBe(404);
  expect((await get("/search?words=")).status).toBe(400);

  project.write({ "models/ads/fresh.sql": "select fee from dws.daily" });
  await server.settle();
  expect((await get("/lineage?name=dws.daily.fee")).text).toContain("ads.fresh.fee");
});
