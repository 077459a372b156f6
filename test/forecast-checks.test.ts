import { expect, test } from "vitest";
import { loadProject } from "../src/project/load.js";
import { createProject } from "./support/project.js";
import { NO_CLOCK, startServer } from "./support/server.js";
import { ordersFile, ordersSource } from "./support/trade.js";

const TUESDAY = "2026-11-03";
const WEDNESDAY = "2026-11-04";
const NEWEST = "select max(day) from dwd.orders";

/** Published up to Monday. Its history has a bad day, which is no reason to stop it. */
async function shop(files = {}) {
  const project = createProject({
    "tallyhouse.yaml": `holidays: none\n${NO_CLOCK}`,
    "sources/orders.yaml": ordersSource("by: day"),
    "inbox/orders/0.csv": ordersFile("2026-09-01", "2026-11-02", { "2026-10-30": 0.3 }),
    ...files,
  });
  await project.deliver({}, { asOf: TUESDAY });
  return project;
}

function dayFile(day, factor = 1) {
  return { [`inbox/orders/${day} ${factor}.csv`]: ordersFile(day, day, { [day]: factor }) };
}

async function lightOf(project) {
  const [{ light }] = await project.checks("usual");
  return light;
}

test("a half-loaded Tuesday blocks, also on later days, until the rest has come", async () => {
  const project = await shop();
  expect(await lightOf(project)).toBe("green");
  project.write(dayFile(TUESDAY, 0.5));
  const { ok, failures } = await project.run({ asOf: WEDNESDAY });
  expect(ok).toBe(false);
  expect(failures[0].cause).toMatch(
    /On 2026-11-03, count\(\*\) is 5\d; the forecast allows \d+ to/,
  );
  expect(failures[0].remedy).toMatch(/accept: \[2026-11-03\].*tallyhouse undo 2/);

  project.write({ "inbox/orders/later.csv": ordersFile(WEDNESDAY, "2026-11-17") });
  for (const asOf of ["2026-11-17", "2026-11-18"]) {
    const later = await project.run({ asOf });
    expect(later.failures[0].sample.rows).toMatchObject([{ day: TUESDAY }]);
  }
  expect(await project.cells(NEWEST)).toEqual([["2026-11-02"]]);
  expect(await lightOf(project)).toBe("red");

  await project.deliver(dayFile(TUESDAY, 0.48), { asOf: "2026-11-18" });
  expect(await project.cells(NEWEST)).toEqual([["2026-11-17"]]);
  expect(await lightOf(project)).toBe("green");
});

test("a published day that is loaded again blocks, and undo turns the light green", async () => {
  const project = await shop();
  await project.deliver(dayFile(TUESDAY), { asOf: WEDNESDAY });
  await project.deliver(dayFile(WEDNESDAY), { asOf: "2026-11-05" });
  project.write(dayFile(TUESDAY, 0.95));
  const { failures } = await project.run({ asOf: "2026-11-05" });
  expect(failures[0].sample.rows).toMatchObject([{ day: TUESDAY }]);
  expect((await project.undo(4)).failures).toEqual([]);
  expect(await lightOf(project)).toBe("green");
});

test("11 November passes once it is in the calendar, and an accepted day does", async () => {
  const project = await shop();
  const factors = { "2026-11-05": 0.4, "2026-11-11": 3 };
  project.write({ "inbox/orders/1.csv": ordersFile(TUESDAY, "2026-11-11", factors) });
  async function redDaysWith(files) {
    project.write(files);
    const { failures } = await project.run({ asOf: "2026-11-12" });
    return failures.flatMap(({ sample }) => sample.rows.map(({ day }) => day));
  }
  expect(await redDaysWith({})).toEqual(["2026-11-05", "2026-11-11"]);
  const promotions = "first_day,last_day,name\n2026-11-11,,双11";
  expect(await redDaysWith({ "promotions.csv": promotions })).toEqual(["2026-11-05"]);
  const accepting = ordersSource("by: day, accept: 2026-11-05");
  expect(await redDaysWith({ "sources/orders.yaml": accepting })).toEqual([]);

  const { stdout } = await project.command("checks");
  expect(stdout).toMatch(/amber {2}dwd.orders: usual \(blocks\)\n +On 2026-11-11 \(双11\)/);
  const listed = await project.command("checks", "usual", "--days", "--format", "json");
  expect(JSON.parse(listed.stdout)).toContainEqual(
    expect.objectContaining({ day: "2026-11-05", light: "amber", ground: "accepted" }),
  );
  await expect(project.checks("usal")).rejects.toThrow('Did you mean "usual"');
});

test("a missing day warns once it is due, and for a week", async () => {
  const source = ordersSource("by: day, of: sum(amount), after: 5h", "warn");
  const project = await shop({ "sources/orders.yaml": source });
  async function warnedAt(asOf, files = {}) {
    const { warnings } = await project.deliver(files, { asOf });
    return warnings.flatMap(({ sample }) => sample.rows);
  }
  expect(await warnedAt(`${WEDNESDAY} 04:59`)).toEqual([]);
  expect(await warnedAt(`${WEDNESDAY} 05:00`)).toMatchObject([{ day: TUESDAY, actual: 0 }]);
  expect((await project.status()).items).toMatchObject([{ state: "warning" }]);
  const later = { "inbox/orders/1.csv": ordersFile(WEDNESDAY, "2026-11-11") };
  expect(await warnedAt("2026-11-11 06:00", later)).toMatchObject([{ day: TUESDAY }]);
  expect(await warnedAt("2026-11-12 06:00")).toEqual([]);
});

test("a check goes on guarding a table whose old rows expire", async () => {
  const source = `${ordersSource("by: day")}\nretain: { by: day, for: 35d }`;
  const project = await shop({ "sources/orders.yaml": source });
  expect(await project.cells("select min(day) from dwd.orders")).toEqual([["2026-09-29"]]);
  await project.deliver(dayFile(TUESDAY), { asOf: WEDNESDAY });
  expect(await lightOf(project)).toBe("green");
  project.write(dayFile(WEDNESDAY, 0.5));
  const { failures, expired } = await project.run({ asOf: "2026-11-05" });
  expect([failures[0].sample.rows, expired]).toMatchObject([[{ day: WEDNESDAY }], []]);
});

const METRICS = {
  "models/dws/sales.sql": "select day, store, sum(amount) as sales from dwd.orders group by 1, 2",
  "metrics/sales.yaml": `
model: dws.sales
time: day
dimensions: { store: store }
metrics: { sales: { sum: sales } }
summaries: { sales_by_day: { metrics: sales, by: [store] } }`,
};

test("a metric guards the table that it is made from, and the API shows its days", async () => {
  const source = ordersSource("metric: sales, where: { store: S1 }");
  const project = await shop({ ...METRICS, "sources/orders.yaml": source });
  const withoutStore = ordersFile(TUESDAY, TUESDAY).replaceAll("S1", "S0");
  project.write({ "inbox/orders/1.csv": withoutStore });
  const { stale } = await project.run({ asOf: WEDNESDAY });
  expect(stale).toEqual(expect.arrayContaining(["dwd.orders", "dws.sales"]));

  const server = await startServer(project);
  const { body } = await (await server.client("analyst")).get("/checks");
  const [{ light, forecast }] = body.checks;
  expect([light, forecast.subject]).toEqual(["red", "sales"]);
  expect(forecast.deciding).toMatchObject({ day: TUESDAY, actual: 0 });
  const request = { metrics: ["sales"], from: "2026-11-02", where: { store: "S1" } };
  const [monday] = await project.metrics(request);
  expect(forecast.days.at(-2).actual).toBe(Number(monday.sales));
});

test.each([
  [{ "promotions.csv": "first_day,last_day,name\n2026-11-31,,a" }, /promotions.csv:2.*not a day/],
  [{ "promotions.csv": "first_day,last_day,name\n2026-11-11,2026-11-01,a" }, /ends before/],
  [
    { "promotions.csv": "first_day,last_day,name\n2026-11-01,2026-11-11,a\n2026-11-11,,b" },
    /promotions.csv:3.*shares days/,
  ],
  [{ "promotions.csv": "first_day,last_day,name,effects\n2026-11-11,,a,less" }, /csv:1.*"effects"/],
  [{ "promotions.csv": "Promotions\nfirst_day,name\n2026-11-11,a" }, /csv:2.*lacks "last_day"/],
  [{ "sources/other.yaml": ordersSource("metric: sales") }, /not made from dwd.other/],
  [
    { "sources/orders.yaml": ordersSource("metric: sales, where: { stor: S1 }") },
    /orders.yaml:3.*no dimension "stor"/,
  ],
])("mistake %# is found without data", async (files, message) => {
  const source = ordersSource("by: day");
  const project = createProject({ ...METRICS, "sources/orders.yaml": source, ...files });
  await expect(project.check()).rejects.toThrow(message);
});

test.each([
  "first_day,last_day,name,expected effect\n2026/11/11,,双11,threefold",
  "First Day,Last Day,Name,Effect\n２０２６-１１-１１,,双１１\u00a0,ｍｏｒｅ",
  "name;Effect;first_day;last_day\r\n双11;More;2026-11-11T00:00:00+08:00;2026-11-10T16:00:00Z",
])("a promotion is read however it is written: %j", async (text) => {
  const { project, problems } = await loadProject(createProject({ "promotions.csv": text }).folder);
  expect(problems).toEqual([]);
  expect(project.calendar.promotions).toEqual([
    { name: "双11", firstDay: "2026-11-11", lastDay: "2026-11-11", isLull: false },
  ]);
});
