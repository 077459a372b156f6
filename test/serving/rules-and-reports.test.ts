import { describe, expect, test } from "vitest";
import { alerting, brief, containing, HOURLY } from "../support/alerting.js";
import { startDingTalk, startMailServer, startWebhook } from "../support/channels.js";
import { createProject } from "../support/project.js";
import { createClock, SHOP, salesFile, startServer } from "../support/server.js";

describe("a condition on metrics", () => {
  const WEAK = {
    "alerts/weak_store.yaml": `
title: { en: Stores sell little, zh: 门店销售偏低 }
metrics: [shop.sales, shop.ticket]
by: [province]
when: shop.sales < 1000
advice: { en: Call them., zh: 请联系门店。 }`,
  };

  test("fires and recovers row by row, in one message for all", async () => {
    const { at } = await alerting(WEAK);
    expect(await at("09:00")).toMatchObject([
      {
        name: "weak_store",
        lines: ["江苏: Sales 700.00, shop.ticket 700", "浙江: Sales 30.00, shop.ticket 15"],
        advice: "Call them.",
      },
    ]);
    expect(
      await at("10:00", { "inbox/sales/b.csv": salesFile("5,S3,300,,1", "6,S1,1,,1") }),
    ).toMatchObject([{ kind: "recovery", lines: [containing("江苏")] }]);
  });

  test("is listed with its latest figures, of which nobody is told again", async () => {
    const { at, project } = await alerting(WEAK);
    await at("09:00");
    expect(await at("10:00", { "inbox/sales/b.csv": salesFile("5,S1,30,,1") })).toEqual([]);
    const { stdout } = await project.command("alerts");
    expect(stdout).toMatch(/2026-03-02 09:00:00 +浙江: Sales 60.00/);
  });

  test("looks at the clock's day, and can use a comparison", async () => {
    const { at } = await alerting({
      "alerts/jump.yaml":
        "title: Jump\nmetrics: shop.sales\ndays: 1\ncompare: prev\nwhen: shop.sales.change > 1\nadvice: Look.",
    });
    expect((await at("09:00"))[0].lines).toEqual([
      "Sales 5,700.00, Sales (before) 30.00, Sales (change) +18,900.0%",
    ]);
    expect(brief(await at("2026-03-03 09:00"))).toEqual(["recovery jump"]);
  });

  test("that cannot be judged says so, and does not pass for recovered", async () => {
    const rule =
      "title: T\nmetrics: shop.sales\nwhen: cast(shop.sales as smallint) > 0\nadvice: Look.";
    const { at } = await alerting({ "alerts/fragile.yaml": rule });
    expect(brief(await at("09:00"))).toEqual(["alert fragile"]);
    expect(brief(await at("10:00", { "inbox/sales/b.csv": salesFile("5,S3,90000,,1") }))).toEqual([
      "alert broken_alert",
    ]);
  });

  test("goes to the channels that get it, in their language, also to one added later", async () => {
    const { at, clock, hook, settings } = await alerting(WEAK);
    await at("09:00");
    const [robot, mail] = [
      await startDingTalk({ secret: "s3cret", now: clock.now }),
      await startMailServer(),
    ];
    const channels = `
channels:
  hook: { type: webhook, url: "${hook.url}" }
  group: { type: dingtalk, url: "${robot.url}", secret: s3cret, gets: weak_*, language: zh }
  mail: { type: mail, url: "${mail.url}", from: a@example.com, to: b@example.com, gets: "!weak_*" }`;
    expect(
      await at("09:01", {
        "tallyhouse.yaml": settings(HOURLY).replace(/\nchannels: .*/, channels),
      }),
    ).toEqual([]);
    expect(robot.received).toEqual([
      expect.stringMatching(/告警: 门店销售偏低.*浙江: 销售额 30.00.*请联系门店/s),
    ]);
    expect(mail.received).toEqual([]);

    await at("09:02", { "metrics/sales.yaml": "nonsense" });
    expect([robot.received.length, mail.received.length]).toEqual([1, 1]);
  });

  test.each([
    ["metrics: shop.sale\nwhen: true", "alerts/a.yaml:3", '"shop.sales"?'],
    ["metrics: shop.sales\nwhen: shop.orders > 1", "alerts/a.yaml:4", "shop"],
    ["metrics: shop.sales\nby: town\nwhen: true", "alerts/a.yaml:3", 'no dimension "town"'],
  ])("is checked with the project: %j", async (rule, place, message) => {
    const project = createProject({ ...SHOP, "alerts/a.yaml": `title: T\nadvice: A\n${rule}` });
    const error = await project.check().catch((found) => found);
    expect(error.message).toContain(`${place}: `);
    expect(error.message).toContain(message);
  });
});

test("a message outlives an outage and a restart, and its recovery does not overtake it", async () => {
  const { at, hook, restart } = await alerting();
  hook.nextReplies.push({ status: 500 }, { status: 500 });
  expect(await at("08:31:00", { "metrics/broken.yaml": "nonsense" })).toEqual([]);
  expect(await at("08:31:05", { "metrics/broken.yaml": null })).toEqual([]);
  await restart();
  expect(await at("08:31:10")).toEqual([]);
  expect(brief(await at("08:31:30"))).toEqual(["alert broken_project", "recovery broken_project"]);
  const ids = hook.requests.map(({ body }) => JSON.parse(body).id);
  expect([ids.length, new Set(ids).size]).toEqual([4, 2]);
});

test("a robot gets messages no faster than it allows", async () => {
  const clock = createClock("2026-03-02 08:59");
  const robot = await startDingTalk({ now: clock.now });
  const rules = Array.from({ length: 25 }, (_, at) => [
    `alerts/rule_${at}.yaml`,
    "title: T\nmetrics: shop.sales\nwhen: true\nadvice: Look.",
  ]);
  const project = createProject({
    ...SHOP,
    ...Object.fromEntries(rules),
    "tallyhouse.yaml": `server: { clock_every: never }\nchannels: { group: { type: dingtalk, url: "${robot.url}" } }`,
  });
  await project.deliver();
  const server = await startServer(project, clock);
  for (let round = 0; round < 50; round += 1) {
    clock.pass(2);
    await server.step();
  }
  expect([robot.requests.length, robot.received.length]).toEqual([25, 25]);
});

test("a report comes at its time with that morning's figures, and once after downtime", async () => {
  const report =
    "title: Daily\ncron: 0 9 * * *\nmetrics: [shop.sales, shop.ticket]\nby: province\ndays: 1";
  const { at, clock, restart } = await alerting({ "reports/daily.yaml": report });
  expect(await at("09:00")).toMatchObject([
    {
      kind: "report",
      title: "[shop] Report: Daily",
      lines: ["2026-03-01"],
      table: { headings: ["province", "Sales", "shop.ticket"], rows: [["浙江", "30.00", "15"]] },
    },
  ]);
  clock.set("2026-03-04 10:00");
  await restart();
  expect((await at("2026-03-04 10:00")).map(({ lines }) => lines)).toEqual([["2026-03-03"]]);
});

test("the vending pack's alerts and daily report reach a channel, and a project can adapt them", async () => {
  const clock = createClock("2026-03-10 07:59");
  const hook = await startWebhook({ now: clock.now });
  const project = createProject({
    "tallyhouse.yaml": `packs: [vending]\nchannels: { hook: { type: webhook, url: "${hook.url}", gets: vending_* } }`,
    "alerts/vending_stock_gap.yaml": "enabled: false",
    "reports/vending_daily.yaml": "by: []",
  });
  await project.command(
    ..."simulate --pack vending --rows 8000 --days 14 --until 2026-03-10".split(" "),
  );
  await project.run({ asOf: "2026-03-10 00:00" });
  const server = await startServer(project, clock);
  await server.at("2026-03-10 08:05");
  await server.settle();

  const names = hook.received.map(({ name }) => name);
  expect(new Set(names)).toEqual(
    new Set(["vending_daily", "vending_device_offline", "vending_running_out"]),
  );
  const [figures] = await project.metrics({
    metrics: ["vending.orders"],
    from: "2026-03-09",
    to: "2026-03-09",
  });
  const { table } = hook.received.find(({ kind }) => kind === "report");
  expect([table.headings[0], table.rows[0][0]]).toEqual([
    "Orders",
    figures["vending.orders"].toLocaleString("en-US"),
  ]);
});
