import { describe, expect, test } from "vitest";
import { createProject } from "../support/project.js";
import { clientOf, NO_CLOCK, SHOP, salesFile, startServer } from "../support/server.js";

const BOARD = `
title: { en: Shop, zh: 门店 }
filters: [province]
tiles:
  - { show: figures, metrics: [shop.sales, shop.total] }
  - { show: funnel, metrics: shop.share }
  - { show: list, metrics: shop.sales, columns: [id, province, amount], where: { pay: cash }, order: -amount }
`;

async function shop(files = {}, asOf = "2026-03-02 12:00") {
  const project = createProject({
    ...SHOP,
    "tallyhouse.yaml": NO_CLOCK,
    "boards/shop.yaml": BOARD,
    ...files,
  });
  await project.deliver({}, { asOf });
  return project;
}

describe("a board's file", () => {
  const tile = (keys) =>
    `title: Shop\ntiles:\n  - show: figures\n    metrics: shop.sales\n  - ${keys}`;

  const refusalOf = (board) =>
    createProject({ ...SHOP, "boards/shop.yaml": board })
      .check()
      .catch((error) => error);

  test.each([
    ["{ show: line, metrics: shop.sale }", 'There is no metric "shop.sale"'],
    ["{ show: ranking, metrics: shop.sales, by: provinc }", 'has no dimension "provinc"'],
    ["{ show: ranking, metrics: shop.sales }", 'needs "by"'],
    ["{ show: figures, metrics: shop.sales, by: store }", 'has no "by"'],
    ["{ show: line, metrics: shop.total }", "no course over time"],
    ["{ show: line, metrics: [shop.sales, shop.orders], across: pay }", "has one metric"],
    ["{ show: ranking, metrics: shop.sales, by: store, order: -x }", 'no "x" to order by'],
    ["{ show: ranking, metrics: shop.sales, by: store, opens: nowhere }", 'no board "nowhere"'],
    ["{ show: list, metrics: shop.sales, columns: [amont] }", '"amont"'],
    ["{ show: line, metrics: shop.sales, period: lately }", "Write today"],
    ["{ show: line, metrics: shop.sales, where: { colour: red } }", 'no dimension "colour"'],
  ])("is refused with its line for %s", async (keys, words) => {
    const { problems } = await refusalOf(tile(keys));
    expect(problems).toMatchObject([{ place: { file: "boards/shop.yaml", line: 5 } }]);
    expect(`${problems[0].cause} ${problems[0].remedy}`).toContain(words);
  });

  test("cannot offer a filter that none of its metrics has", async () => {
    const { problems } = await refusalOf(BOARD.replace("[province]", "[provinces]"));
    expect(problems).toMatchObject([{ cause: 'There is no dimension "provinces".' }]);
  });

  test("adapts or hides a pack's board of its name", async () => {
    const project = createProject({
      "tallyhouse.yaml": `packs: [apparel]\n${NO_CLOCK}`,
      "boards/apparel_store.yaml": "period: 7d",
      "boards/apparel_region.yaml": "enabled: false",
      "words.yaml": "names: { store: { en: Shop } }",
    });
    await project.deliver();
    const viewer = await (await startServer(project)).client("viewer");
    const { boards } = (await viewer.get("/boards")).body;
    expect(boards.find(({ name }) => name === "apparel_store")).toMatchObject({
      period: "7d",
      subject: "store",
    });
    expect(boards.map(({ name }) => name)).not.toContain("apparel_region");
    const { names } = (await viewer.get("/site")).body.words;
    expect([names.store, names.region.zh]).toEqual([{ en: "Shop" }, "区域"]);
  });
});

describe("over HTTP", () => {
  test("a limited viewer gets only the tiles and rows that their policy allows", async () => {
    const server = await startServer(await shop());
    const limited = await server.client("viewer", { where: { province: ["浙江"] } });
    const [board] = (await limited.get("/boards")).body.boards;
    expect(board.tiles.map(({ number, metrics }) => [number, metrics])).toEqual([
      [1, ["shop.sales"]],
      [3, ["shop.sales"]],
    ]);
    expect((await limited.get("/site")).body.limitedBy).toEqual(["province"]);
    expect(await limited.rows("/boards/shop/lists/3")).toEqual([[1, "浙江", "10.00"]]);
    expect(await limited.rows("/boards/shop/lists/3?where=province=江苏")).toEqual([]);
  });

  test("a list gives a viewer no row or column that the board does not name", async () => {
    const viewer = await (await startServer(await shop())).client("viewer");
    const ids = async (query) =>
      (await viewer.rows(`/boards/shop/lists/3?${query}`)).map(([id]) => id);
    expect(await ids("")).toEqual([4, 3, 1]);
    expect(await ids("where=pay=card")).toEqual([4, 3, 1]);
    expect(await ids("order=id&from=2026-03-02")).toEqual([3, 4]);
    expect((await viewer.get("/boards/shop/lists/3?limit=2")).body).toMatchObject({
      rows: [{ id: 4 }, { id: 3 }],
      more: true,
    });
    expect((await viewer.get("/boards/shop/lists/3?order=sold_at")).status).toBe(400);
    expect((await viewer.get("/boards/shop/lists/1")).status).toBe(404);
    const { text } = await viewer.get("/boards/shop/lists/3?format=csv");
    expect(text.trim().split(/\r?\n/)).toEqual([
      "id,province,amount",
      "4,,5000.00",
      "3,江苏,700.00",
      "1,浙江,10.00",
    ]);
  });

  test("a board about one value gives no list of all", async () => {
    const project = await shop({
      "boards/shop.yaml": `title: Store\nsubject: store\ntiles: [{ show: list, metrics: shop.sales, columns: [id] }]`,
    });
    const viewer = await (await startServer(project)).client("viewer");
    expect(await viewer.rows("/boards/shop/lists/1?where=store=S2")).toEqual([[2]]);
    for (const query of ["", "where=store=S1,S2", "format=csv"]) {
      expect((await viewer.get(`/boards/shop/lists/1?${query}`)).status).toBe(400);
    }
  });

  test("figures can be ordered and cut, and values searched by their names", async () => {
    const viewer = await (await startServer(await shop())).client("viewer");
    const { body } = await viewer.get(
      "/metrics/query?metrics=shop.sales&by=store&order=-shop.sales&limit=2",
    );
    expect([body.rows.map(({ store }) => store), body.more]).toEqual([["S9", "S3"], true]);
    expect(
      await viewer.rows(
        "/metrics/values?metrics=shop.sales&dimension=store&label=province&search=江苏",
      ),
    ).toEqual([["S3", "江苏"]]);
  });

  test("freshness tells when rows came, whatever the clock has done since", async () => {
    const project = await shop();
    const more = { "inbox/sales/b.csv": salesFile("5,S1,1,2026-03-03 08:00,1") };
    await project.deliver(more, { asOf: "2026-03-03 09:00" });
    await project.deliver(
      { "inbox/stores/b.csv": "store,province\nS4,江苏\n" },
      { asOf: "2026-03-05 09:00" },
    );
    await project.deliver({}, { asOf: "2026-03-06 09:00" });
    const viewer = await (await startServer(project)).client("viewer");
    expect((await viewer.get("/metrics/freshness?metrics=shop.ticket")).body.sources).toEqual([
      { name: "sales", fedAt: "2026-03-03 09:00:00", isMain: true },
      { name: "stores", fedAt: "2026-03-05 09:00:00", isMain: false },
    ]);
  });

  test("the page and its scripts come compressed, without a token, and no other file does", async () => {
    const { url } = await startServer(await shop());
    const page = await fetch(`${url}/boards/shop?period=7d`);
    expect(page.headers.get("content-security-policy")).toContain("default-src 'self'");
    const [script] = /\/assets\/[^"]+\.js/.exec(await page.text());
    const { status, headers } = await fetch(url + script);
    expect([status, headers.get("content-encoding")]).toEqual([200, "gzip"]);
    expect(headers.get("cache-control")).toContain("immutable");
    for (const path of ["/assets/none.js", "/assets/..%2F..%2F..%2Fpackage.json"]) {
      expect((await fetch(url + path)).status).toBeGreaterThanOrEqual(400);
    }
    expect((await clientOf(url).get("/boards")).status).toBe(401);
  });
});

describe("a comparison at the same time of day", () => {
  const SALES = salesFile(
    "1,S1,10,2026-02-01 08:00,1",
    "2,S1,20,2026-02-02 08:00,1",
    "3,S1,40,2026-02-02 15:00,1",
    "4,S1,100,2026-03-01 08:00,1",
    "5,S1,200,2026-03-01 15:00,1",
    "6,S1,150,2026-03-02 08:00,1",
  );

  test.each([
    [{ from: "2026-03-02", to: "2026-03-02" }, ["300.00"], ["100.00"]],
    [{ from: "2026-03-01", to: "2026-03-31" }, ["70.00"], ["30.00"]],
    [{ from: "2026-03-01", by: ["month"] }, ["70.00"], ["30.00"]],
    [{ from: "2026-03-01", by: ["day"] }, ["0.00", "300.00"], ["0.00", "100.00"]],
    [{ from: "2026-02-02", to: "2026-02-02" }, ["10.00"], ["10.00"]],
  ])("cuts only the day that answers to the clock's, for %j", async (range, whole, cut) => {
    const project = await shop({ "inbox/sales/a.csv": SALES });
    async function earlier(sameTime) {
      const rows = await project.metrics({
        metrics: ["shop.sales"],
        ...range,
        compare: "prev",
        sameTime,
      });
      return rows.map((row) => row["shop.sales.prev"]);
    }
    expect([await earlier(false), await earlier(true)]).toEqual([whole, cut]);
  });

  test("warns where rows have only a date", async () => {
    const daily =
      "metrics: { daily: { model: dwd.sales, time: cast(sold_at as date), sum: amount } }";
    const project = await shop({ "inbox/sales/a.csv": SALES, "metrics/daily.yaml": daily });
    const request = { from: "2026-03-02", to: "2026-03-02", compare: "prev", sameTime: true };
    await project.metrics({ metrics: ["shop.sales"], ...request });
    expect(project.warnings).toEqual([]);
    await project.metrics({ metrics: ["daily"], ...request });
    expect(project.warnings).toMatchObject([{ unfinished: "day" }]);
  });

  test("leaves out the whole day while none of its rows has come, as after a nightly load", async () => {
    const project = await shop({ "inbox/sales/a.csv": SALES }, "2026-03-03 16:00");
    const request = { from: "2026-03-02", to: "2026-03-03", compare: "prev", sameTime: true };
    const [row] = await project.metrics({ metrics: ["shop.sales"], ...request });
    expect(row).toMatchObject({ "shop.sales": "150.00", "shop.sales.prev": "0.00" });
  });
});
