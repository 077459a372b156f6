import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { clausesOf } from "../src/catalog/dictionary/clauses.js";
import { edited, GOVERNED_SHOP } from "./support/governed-shop.js";
import { createProject } from "./support/project.js";
import { startServer } from "./support/server.js";

const METRICS = "metrics/shop.yaml";
const DAYS = "models/dws/days.sql";

const entryOf = async (project, name) => (await project.dictionary([name]))[0];
const approve = (project, ...metrics) =>
  project.decideMetrics({ metrics, status: "approved", by: "Li Na" });

test("an entry has the business definition beside the one in the code", async () => {
  const project = createProject(GOVERNED_SHOP);
  await project.deliver();
  const all = await project.dictionary();
  expect(all.map(({ domain, subdomain }) => subdomain ?? domain)).toEqual([
    "sales",
    "sales",
    "sales",
    "trends",
    "finance",
  ]);
  expect(await entryOf(project, "shop.sales")).toMatchObject({
    ...{ kind: "base", owner: "Li Na", status: "draft", usedBy: ["shop.ticket"] },
    purpose: { en: "Sets the bonus." },
    formula: "sum(days.sales)",
    dimensions: expect.arrayContaining(["store", "region"]),
    computations: [
      { model: "dws.days", joins: ["left join dim.store as store on store.store = store"] },
    ],
    tables: ["dws.days", "dwd.sales"],
    steps: [{ filters: ["amount >= setting('shop.least')"] }, { filters: ["amount > 0"] }],
  });
  expect(await entryOf(project, "shop.ticket")).toMatchObject({
    kind: "derived",
    parts: ["shop.sales", "shop.orders"],
  });
  expect((await entryOf(project, "shop.total")).steps[0].joins).toEqual([
    "inner join dim.store on store.store = recent.store",
  ]);
});

test("a clause is quoted to its end, whatever words it holds", () => {
  const sql = `
    select count(*) filter (where paid) as n
    from dwd.sales
    left join dim.store on left(store, 2) = code -- by region
    where kind is distinct from 'test' and id in (select id from dwd.kept where ok)
    group by day
    having percentile_cont(0.5) within group (order by amount) > 1
    union all select 1`;
  expect(clausesOf(sql)).toEqual({
    joins: ["left join dim.store on left(store, 2) = code"],
    filters: [
      "kind is distinct from 'test' and id in (select id from dwd.kept where ok)",
      "ok",
      "percentile_cont(0.5) within group (order by amount) > 1",
    ],
  });
});

describe("an approval", () => {
  async function lapsesBy(project, change) {
    project.write({ ...GOVERNED_SHOP, ...change });
    const { status, lapsedBy } = await entryOf(project, "shop.ticket");
    expect(status).toBe(lapsedBy.length > 0 ? "draft" : "approved");
    return lapsedBy;
  }

  test("lapses with whatever changes the meaning, however far beneath, and with nothing else", async () => {
    const project = createProject(GOVERNED_SHOP);
    await approve(project, "shop.ticket");
    for (const [change, ...expected] of [
      [edited(METRICS, "shop.orders }", "shop.orders, definition: New }"), "wording shop.ticket"],
      [edited(METRICS, "/ shop.orders", "/ shop.orders * 2"), "metric shop.ticket"],
      [edited(METRICS, "sum: orders", "sum: orders, where: sales > 5"), "metric shop.orders"],
      [edited(DAYS, "sum(amount)", "max(amount)"), "model dws.days"],
      [edited("models/dim/store.sql", "north", "North"), "model dim.store"],
      [edited("tallyhouse.yaml", "least: 1", "least: 6"), "setting shop.least"],
      [edited("sources/sales.yaml", "amount > 0", "amount > 5"), "source sales"],
      [edited("maps/pay.csv", "2,card", "2,cash"), "map pay"],
      [edited(DAYS, "from dwd.sales", "-- All of them.\nFROM   dwd.sales")],
      [edited(DAYS, "< 9000", "< 10000")],
      [edited(METRICS, "Li Na", "Wang Wei")],
      [edited(METRICS, "by: [store.region]", "by: [store]")],
      [edited("models/ads/totals.sql", "sum(sales)", "max(sales)")],
    ]) {
      expect(await lapsesBy(project, change), JSON.stringify(change)).toEqual(expected);
    }
  });

  test("keeps who gave it, and what had changed since the one before", async () => {
    const project = createProject(GOVERNED_SHOP);
    await approve(project, "shop.*");
    project.write(edited(DAYS, "sum(amount)", "max(amount)"));
    const lapsed = await project.command("dictionary", "--only", "lapsed", "--format", "json");
    expect(JSON.parse(lapsed.stdout)[0]).toMatchObject({
      metric: "shop.sales",
      remark: "the approval by Li Na lapsed: model dws.days changed",
    });
    await project.command("approve", "shop.sales", "--by", "王伟", "--note", "agreed: #1");
    const { stdout } = await project.command("dictionary", "shop.sales");
    expect(stdout).toMatch(
      /approved by 王伟 \(entered by .+\), after model dws.days changed: agreed: #1/,
    );
    expect(stdout).toContain("approved by Li Na");
  });

  test("is not given by a word in the file, or to a project with mistakes", async () => {
    const project = createProject({
      ...GOVERNED_SHOP,
      ...edited(METRICS, "time:", "status: approved\ntime:"),
    });
    expect(await entryOf(project, "shop.sales")).toMatchObject({
      status: "draft",
      isUnsigned: true,
    });
    await expect(approve(project, "shop.sale")).rejects.toThrow("shop.sales");
    project.write(edited(METRICS, "sum: orders", "sum: ordres"));
    await expect(approve(project, "shop.orders")).rejects.toThrow("ordres");
  });

  test("by a pack holds until the project changes what the pack shipped", async () => {
    const project = createProject({ "tallyhouse.yaml": "packs: [express]" });
    const drafts = async () =>
      (await project.dictionary()).filter(({ status }) => status === "draft");
    expect(await drafts()).toEqual([]);
    project.write({
      "tallyhouse.yaml": "packs: [express]\nsettings: { express: { stranded_hours: 1 } }",
    });
    const lapsed = await drafts();
    expect(lapsed.map(({ name }) => name)).toContain("express.stranded");
    expect(lapsed[0].lapsedBy).toEqual(["setting express.stranded_hours"]);
  });
});

test("a deprecated metric still answers, with a warning that formulas pass on", async () => {
  const project = createProject(GOVERNED_SHOP);
  await project.deliver();
  const verdict = { metrics: ["shop.sales"], status: "deprecated", by: "Li Na" };
  await expect(project.decideMetrics({ ...verdict, instead: "shop.sales" })).rejects.toThrow(
    "instead",
  );
  await project.decideMetrics({ ...verdict, instead: "shop.total", note: "gross" });
  expect(await approve(project, "shop.*")).not.toContain("shop.sales");
  expect(await project.metrics({ metrics: ["shop.ticket"] })).toHaveLength(1);
  expect(project.warnings).toEqual([
    {
      cause: "These figures use shop.sales, which is deprecated: gross.",
      remedy: "Use shop.total instead.",
    },
  ]);

  await project.decideMetrics({ ...verdict, metrics: ["shop.total"], instead: "shop.recent" });
  await project.metrics({ metrics: ["shop.sales"] });
  expect(project.warnings.at(-1).remedy).toBe("Use shop.recent instead.");
});

test("two names for one computation are reported until one is deprecated", async () => {
  const project = createProject({
    ...GOVERNED_SHOP,
    [METRICS]: `
model: dwd.sales
time: day
metrics:
  cash: { sum: amount, where: pay = 'cash' and amount > 5 }
  till: { sum: '("Amount")', where: (amount>5) AND pay='cash' }
  other_value: { sum: amount, where: pay = 'CASH' and amount > 5 }
  other_time: { sum: amount, where: pay = 'cash' and amount > 5, time: day + 1 }
  either_way: { sum: amount, where: id = 1 or id = 2 and amount > 5 }
  other_way: { sum: amount, where: amount > 5 and id = 1 or id = 2 }
  paid: { sum: amount }
  priced: { count: amount }
  mean: { average: amount }
  quotient: { formula: paid / priced }
  inverse: { formula: priced / paid }
  one_sum: { formula: cash + paid }
  same_sum: { formula: paid + till }`,
  });
  async function twins() {
    const all = await project.dictionary();
    return all.flatMap(({ name, sameAs }) =>
      sameAs.filter((other) => name < other).map((other) => `${name} ${other}`),
    );
  }
  expect(await twins()).toEqual(["cash till", "mean quotient", "one_sum same_sum"]);
  await project.decideMetrics({ metrics: ["till"], status: "deprecated", by: "Li Na" });
  expect(await twins()).toEqual(["mean quotient", "one_sum same_sum"]);
  expect((await project.command("dictionary")).stderr).toContain(
    "mean and quotient compute the same",
  );
});

test("the server shows each reader their part, and approves only the version that was seen", async () => {
  const project = createProject(GOVERNED_SHOP);
  await project.deliver();
  const server = await startServer(project);
  const admin = await server.client("admin", { name: "boss" });
  const limited = await server.client("analyst", { where: { region: ["north"] } });
  const path = "/dictionary/metrics/shop.sales";
  for (const address of ["/dictionary", "/dictionary/rows"]) {
    expect((await admin.get(address)).text).toContain("shop.total");
    expect((await limited.get(address)).text).not.toMatch(/shop.total|shop.least/);
  }
  expect((await limited.get("/dictionary/metrics/shop.total")).status).toBe(404);
  expect((await (await server.client("viewer")).get(path)).body.steps).toBeUndefined();

  const seen = (await admin.get(path)).body.version;
  const approveAs = (version) =>
    admin.call("PUT", `${path}/status`, { status: "approved", version });
  project.write(edited(DAYS, "sum(amount)", "max(amount)"));
  expect((await approveAs(seen)).status).toBe(409);
  project.write(GOVERNED_SHOP);
  expect((await approveAs(seen)).status).toBe(200);
  const { metrics } = (await limited.get("/metrics")).body;
  expect(metrics.find(({ name }) => name === "shop.sales").status).toBe("approved");
  expect(readFileSync(join(project.folder, "approvals.yaml"), "utf8")).toContain("by: boss");
});
