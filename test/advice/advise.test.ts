import { expect, test } from "vitest";
import { ranked } from "../../src/catalog/advice/advice.js";
import { criticalPath } from "../../src/catalog/advice/deadlines.js";
import { openProject } from "../../src/index.js";
import { loadProject } from "../../src/project/load.js";
import { createProject, model } from "../support/project.js";
import { createClock, NO_CLOCK, SHOP, startServer, startSlowApi } from "../support/server.js";

const DAY = 86_400;
const STOCKED = 100_000;

function timedAt(start, files) {
  const clock = createClock(start);
  const project = createProject(files);
  const timed = openProject(project.folder, { now: clock.now });
  async function deliver(changes = {}) {
    project.write(changes);
    expect((await timed.run()).failures).toEqual([]);
  }
  return { clock, project, timed, deliver };
}

function pointsOf({ advice }) {
  return advice.map(({ kind, subject }) => `${kind} ${subject}`).sort();
}

function csv(header, count, lineOf) {
  return [header, ...Array.from({ length: count }, (_, at) => lineOf(at))].join("\n");
}

/** Six in ten items have no shelf. From one day to the next, ten items change. */
function stockFile(day) {
  const lineOf = (at) => `${at},${at % 10 < 6 ? "" : at % 1000},${at < 10 ? day : 0}`;
  return { [`inbox/stock/${day}.csv`]: csv("item,shelf,units", STOCKED, lineOf) };
}

function sorting(rows) {
  return `
    select max(place) as last
    from (select row_number() over (order by md5(range::varchar)) as place from range(${rows}))`;
}

const BY_ITEM = "slice: [item]\ninputs: { dwd.stock: item }";
const TOTALS = "select item, sum(units) as units from dwd.stock group by item";
const COPY = "select item, units + 1 as more from dwd.stock";

const FAULTS = {
  "sources/stock.yaml": `
key: [item]
columns: { item: integer, shelf: integer, units: integer }
from: { files: inbox/stock/*, mode: snapshot }`,
  "sources/scans.yaml": "key: [parcel]\ncolumns: { parcel: text, n: integer }",
  "inbox/scans/a.csv": csv("parcel,n", 51_000, (at) => `${at < 1000 ? `P${at}` : "0000"},${at}`),
  "models/dws/totals.sql": TOTALS,
  "models/dws/copy.sql": COPY,
  "models/dws/shelves.sql": model(
    "slice: [shelf]\ninputs: { dwd.stock: shelf }",
    "select shelf, sum(units) as units from dwd.stock group by shelf",
  ),
  "models/dws/pairs.sql": `
    with few as (select n % 100 as bin, n from range(5000) as numbers (n))
    select sum(one.n - other.n) as total from few as one join few as other on one.bin = other.bin`,
  "models/dws/forgotten.sql": "select 1 as one",
  "metrics/stock.yaml": `
model: dwd.stock
metrics: { stock.units: { sum: units }, stock.forgotten: { max: units } }`,
};

/** Each is near a fault, and is none. */
const SOUND = {
  "models/dws/sliced.sql": model(BY_ITEM, TOTALS),
  "models/dws/filtered.sql": model(BY_ITEM, "select item from dwd.stock where item < 100"),
  "models/dws/followed.sql": model(BY_ITEM, COPY),
  "models/ads/follower.sql": model(
    "slice: [item]\ninputs: { dws.followed: item }",
    "select item, max(more) as more from dws.followed group by item",
  ),
  "models/dws/windows.sql": `
    with few as (select n % 100 as bin, n from range(6000) as numbers (n))
    select sum(other.n) as total
    from few as one join few as other on one.bin = other.bin and one.n > other.n`,
};

const READ = [
  ..."totals copy shelves pairs sliced filtered windows".split(" ").map((name) => `dws.${name}`),
  ...["ads.follower", "dwd.scans"],
];

test("each fault gets its advice, nothing else gets any, and advice ends when it is followed", async () => {
  // The story ends today, which is the only day that the command knows.
  const start = new Date(Date.now() - 89 * DAY * 1000).toISOString();
  const { clock, project, timed, deliver } = timedAt(start, { ...FAULTS, ...SOUND });
  await deliver();
  clock.pass(88 * DAY);
  for (const day of [1, 2, 3]) {
    await deliver(stockFile(day));
  }
  // Built again, since evidence from long ago has lapsed.
  await deliver({ "models/dws/pairs.sql": `${FAULTS["models/dws/pairs.sql"]} and true` });
  await deliver({ "models/dws/windows.sql": `${SOUND["models/dws/windows.sql"]} and true` });
  await deliver(stockFile(4));
  await deliver(stockFile(5));
  await timed.query(READ.map((name) => `select count(*) from ${name}`).join(" union all "));
  await timed.metrics({ metrics: ["stock.units"] });
  expect(pointsOf(await timed.advise()).filter((one) => one.startsWith("unused"))).toEqual([]);

  clock.pass(DAY);
  const report = await timed.advise();
  expect(pointsOf(report)).toEqual([
    "join dws.pairs",
    "skew dwd.scans",
    "skew dws.shelves",
    "snapshot dwd.stock",
    "unused dws.forgotten",
    "unused stock.forgotten",
    "view dws.copy",
    "whole_rebuild dws.totals",
  ]);
  const about = (name) => report.advice.find(({ subject }) => subject === name);
  expect(about("dws.pairs").evidence.en).toContain("bin = bin took 10,000 rows and gave 250,000");
  expect(about("dwd.scans").evidence.en).toContain(`parcel = "0000" has 50,000 rows of ods.scans`);
  expect(about("dws.shelves").evidence.en).toContain("shelf = NULL has 60,000 rows of dwd.stock");
  expect(about("dws.shelves").place).toEqual({ file: "models/dws/shelves.sql", line: 3 });
  expect(about("dwd.stock").evidence.en).toContain("about 100,000 rows");
  expect(about("dws.totals").fix.en).toContain("how rows of dwd.stock map");

  const { stdout } = await project.command("advise", "--format", "json");
  const printed = JSON.parse(stdout).map(({ subject, fix }) => [subject, fix]);
  expect(printed).toEqual(report.advice.map(({ subject, fix }) => [subject, fix.en]));

  await deliver({
    "models/dws/totals.sql": model(BY_ITEM, TOTALS),
    "models/dws/copy.sql": model("kind: view", COPY),
    "models/dws/pairs.sql": "select 0 as total",
    "models/dws/shelves.sql": null,
    "models/dws/forgotten.sql": null,
    "sources/scans.yaml": `${FAULTS["sources/scans.yaml"]}
rules: { is_known: parcel <> '0000' }
max_rejects: 50000`,
  });
  expect(pointsOf(await timed.advise())).toEqual(["snapshot dwd.stock", "unused stock.forgotten"]);
});

test.each([
  ["spills", 1_500_000, /did not fit into the 64 MB of memory, and spilled/],
  ["nearly spills", 0, /took [\d.]+ MB of the 64 MB/],
])("a build that %s is named, until it has more memory", async (_, rows, evidence) => {
  const { timed, deliver } = timedAt("2026-01-01 12:00", {
    "tallyhouse.yaml": "engine: { memory: 64MB, threads: 1 }",
    "models/dws/heavy.sql": rows
      ? sorting(rows)
      : "select max(n) as n from (select unnest(list(range)) as n from range(2000000))",
    "models/dws/light.sql": sorting(1000),
  });
  await deliver();
  const report = await timed.advise();
  expect(pointsOf(report)).toEqual(["memory dws.heavy"]);
  expect(report.advice[0].evidence.en).toMatch(evidence);

  await deliver({ "tallyhouse.yaml": "engine: { memory: 1GB, threads: 1 }" });
  expect(pointsOf(await timed.advise())).toEqual([]);
});

test("what is named by a file, needed by a check or still young is not unused", async () => {
  const { clock, timed, deliver } = timedAt("2026-01-01 12:00", {
    ...SHOP,
    "tallyhouse.yaml":
      "policies: { stores: { dimension: store, table: dwd.managers, user: login } }",
    "reports/yearly.yaml": "title: Yearly\nmetrics: shop.ticket\ncron: 0 8 1 1 *",
    "boards/shop.yaml": "title: Shop\ntiles: [{ show: figures, metrics: shop.share }]",
    "models/dws/base.sql": "select 1 as one",
    "models/dws/control.sql": "select 1 as one",
  });
  await deliver();
  clock.pass(90 * DAY);
  const check = "checks: [{ name: agrees, query: select * from dws.control where one > 1 }]";
  await deliver({ "models/ads/young.sql": model(check, "select * from dws.base") });
  const { advice } = await timed.advise();
  expect(pointsOf({ advice })).toEqual(["unused shop.share", "unused shop.total"]);
  expect(advice.map(({ fix }) => fix.en).join()).toContain("also from the boards: shop.");
});

test("a metric that a check watches is needed, and one that is deprecated can go", async () => {
  const { clock, timed, deliver } = timedAt("2026-01-01 12:00", {
    "sources/sales.yaml": `
columns: { day: date, amount: integer }
checks: [{ name: usual, forecast: { metric: watched } }]`,
    "metrics/sales.yaml": `
model: dwd.sales
time: day
metrics: { watched: { sum: amount }, old: { max: amount, status: deprecated } }`,
  });
  await deliver();
  clock.pass(90 * DAY);
  await timed.query("select * from dwd.sales");
  expect((await timed.advise()).advice).toMatchObject([
    { subject: "old", fix: { en: "It is deprecated, so remove it." } },
  ]);
});

test("a copy that keeps other days than its input is not to become a view", async () => {
  const source = "columns: { day: date, n: integer }";
  const copy = (header) =>
    model(`slice: [day]\ninputs: { dwd.scans: day }\n${header}`, "select day, n from dwd.scans");
  const { timed, deliver } = timedAt("2026-01-01 12:00", {
    "sources/scans.yaml": source,
    "inbox/scans/a.csv": csv("day,n", STOCKED + 1, (at) => `${at ? 2026 : 2020}-01-01,${at}`),
    "models/dws/copy.sql": copy(""),
  });
  async function pointsAfter(changes) {
    await deliver(changes);
    return pointsOf(await timed.advise());
  }
  expect(await pointsAfter({})).toEqual(["view dws.copy"]);
  expect(
    await pointsAfter({ "models/dws/copy.sql": copy("retain: { by: day, for: 9y }") }),
  ).toEqual([]);
  const expiring = { "sources/scans.yaml": `${source}\nretain: { by: day, for: 1y }` };
  expect(await pointsAfter({ ...expiring, "models/dws/copy.sql": copy("") })).toEqual([]);
  // Its expired day is frozen, also once nothing expires any more.
  expect(await pointsAfter({ "sources/scans.yaml": source })).toEqual([]);
});

test("snapshots are not judged by the small changes of another feed", async () => {
  const { timed, deliver } = timedAt("2026-01-01 12:00", {
    "sources/stock.yaml": `
key: [item]
columns: { item: integer, units: integer }
from: [{ files: inbox/counts/*, mode: snapshot }, { files: inbox/moves/* }]`,
  });
  for (const day of [1, 2, 3]) {
    const count = csv("item,units", STOCKED, (at) => `${at},${day}`);
    await deliver({ [`inbox/counts/${day}.csv`]: count });
  }
  for (const day of [4, 5, 6]) {
    await deliver({ [`inbox/moves/${day}.csv`]: `item,units\n1,${day}` });
  }
  expect(pointsOf(await timed.advise())).toEqual([]);
});

test("a summary is used by the questions that it answers, and is not judged as a model", async () => {
  const { clock, timed, deliver } = timedAt("2026-01-01 12:00", {
    ...SHOP,
    "metrics/summaries.yaml": `
summaries:
  by_pay: { metrics: [shop.sales], by: [pay] }
  by_store: { metrics: [shop.sales], by: [store] }`,
  });
  await deliver();
  clock.pass(90 * DAY);
  await timed.metrics({ metrics: ["shop.sales"], by: ["pay"] });
  const { advice } = await timed.advise();
  expect(advice.filter(({ subject }) => subject.startsWith("dws."))).toMatchObject([
    { subject: "dws.by_store", fix: { en: expect.stringContaining("out of summaries") } },
  ]);
});

test("a run that takes most of the time before its deadline is named, with its path", async () => {
  const api = await startSlowApi();
  const night = (cron) => `${NO_CLOCK}\nschedules: { night: { cron: ${cron}, deadline: "06:30" } }`;
  const files = api.files(night("0 4 * * *"));
  const { clock, project, timed } = timedAt("2026-03-02 03:00", {
    ...files,
    "models/ads/calls.sql": "select count(*) as calls from dwd.calls",
  });
  const server = await startServer(project, clock);
  clock.set("2026-03-02 04:00");
  await server.step();
  await expect.poll(() => api.waiting.length, { timeout: 60_000 }).toBe(1);
  clock.pass(3600);
  api.release();
  await server.idle();
  expect(await server.states()).toEqual(["succeeded"]);
  expect(pointsOf(await timed.advise())).toEqual([]);

  async function evidenceWith(changes) {
    project.write({ ...files, ...changes });
    const { advice } = await timed.advise();
    expect(pointsOf({ advice })).toEqual(["deadline night"]);
    return advice[0].evidence.en;
  }
  expect(await evidenceWith(api.files(night("20 * * * *")))).toMatch(
    /^It starts at 06:20, which leaves 10 min until 06:30, and run 1 took 60 min\. Its critical/,
  );
  const promised = `${files["sources/calls.yaml"]}\nfresh_by: "05:20"`;
  expect(await evidenceWith({ "sources/calls.yaml": promised })).toMatch(
    /^calls is promised by 05:20, which leaves 70 min/,
  );
});

test("the critical path is the slowest chain, not the slowest steps", async () => {
  const { folder } = createProject({
    ...SHOP,
    "models/dws/between.sql": model("kind: view", "select * from dwd.sales, dwd.stores"),
    "models/ads/top.sql": "select count(*) as n from dws.between",
    "exports/top.yaml": "model: ads.top\nto: { file: top.csv }",
  });
  const times = { "dwd.managers": 8, "dwd.sales": 5, "dwd.stores": 4, "ads.top": 3, top: 1 };
  const steps = Object.entries(times).map(([name, seconds]) => ({
    ...{ kind: name === "top" ? "export" : "table", name, seconds },
  }));
  const path = criticalPath((await loadProject(folder)).project, steps);
  expect(path.map(({ name }) => name)).toEqual(["dwd.sales", "ads.top", "top"]);
});

test("deadlines come first, and then the shares of time and storage that are saved", () => {
  const point = (kind, seconds, bytes) => ({ kind, saves: { seconds, bytes } });
  const advice = [
    point("join", 10, 0),
    point("view", 1, 2e9),
    point("skew", 30, 0),
    point("deadline", 0, 0),
  ];
  const kinds = ranked(advice, [{ seconds: 100, bytes: 1e10 }]).map(({ kind }) => kind);
  expect(kinds).toEqual(["deadline", "skew", "view", "join"]);
});
