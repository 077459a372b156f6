import { readdirSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { salesFile, serving } from "../support/server.js";

const PEOPLE = {
  "sources/people.yaml": `
key: [id]
columns:
  id: integer
  phone: { type: text, personal: mask }
  card: { type: text, personal: hash }
  age: integer
from:
  - { files: inbox/people/web_* }
  - { name: shop, files: inbox/people/shop_*, columns: { id: 编号, phone: 电话 } }`,
};

const BAD_SALES = salesFile(
  "5,S1,1,2026-03-02 10:00,7",
  "6,S1,2,2026-03-02 10:00,7",
  "7,S1,ten,2026-03-02 10:00,1",
  "8,S1,many,2026-03-02 10:00,1",
  "9,S1,300,2026-03-02 10:00,1",
);

async function servingShop(files = {}) {
  const { project, server } = await serving("", "2026-03-02 12:00", files);
  const admin = await server.client("admin");
  async function run() {
    await admin.post("/runs", {});
    await server.settle(2);
  }
  async function send(action, source, query, body) {
    const response = await fetch(`${server.url}/api/v1/sources/${source}/${action}?${query}`, {
      method: "PUT",
      headers: { authorization: `Bearer ${admin.token}` },
      body,
    });
    const text = await response.text();
    return { status: response.status, text, body: JSON.parse(text) };
  }
  const total = async () => (await admin.rows("/metrics/query?metrics=shop.sales"))[0][0];
  const batches = async (query = "") => (await admin.get(`/sources/sales/batches${query}`)).body;
  await run();
  return { project, server, admin, run, send, total, batches };
}

describe("a preview", () => {
  test("counts as the load then does, and leaves nothing behind", async () => {
    const { project, server, admin, send, total, batches } = await servingShop();
    const file = gzipSync(
      salesFile("5,S1,1,2026-03-02 10:00,1", "5,S1,2,2026-03-02 10:00,2", "6,S1,4,2026-03-02,7"),
    );
    const stateOf = async () => [await server.service.stamp(), (await admin.get("/ledger")).text];
    const before = await stateOf();
    const { body } = await send("preview", "sales", "file=b.csv.gz", file);
    expect(body).toMatchObject({
      counts: { received: 3, kept: 1, duplicate: 1, rejected: 1 },
      sample: { rows: [{ _line: 3, id: 5, amount: "2.00", pay: "card" }] },
      rejects: { rows: [{ line: 4, column: "pay" }] },
      unmapped: [{ column: "pay", code: "7", map: "maps/pay.csv", rows: 1 }],
      hold: null,
    });
    expect(await stateOf()).toEqual(before);
    expect(readdirSync(join(project.folder, ".tallyhouse/transfers"))).toEqual([]);

    expect((await send("upload", "sales", "file=b.csv.gz", file)).body.run).toBe(2);
    await server.settle(2);
    const [batch] = (await batches()).batches;
    expect([batch.file, batch.counts]).toEqual(["upload/b.csv.gz", body.counts]);
    expect(await total()).toBe("5732.00");
    expect((await project.verify()).ok).toBe(true);
  });

  test("reads by the feed that fits the name, and shows no personal value", async () => {
    const { send } = await servingShop(PEOPLE);
    const file = "编号,电话,card,age\n1,13812345678,6222001,30\n2,13987654321,6222002,old\n";
    const { body, text } = await send("preview", "people", "file=shop_1.csv", file);
    expect([body.feed, body.columns[1].header]).toEqual(["shop", "电话"]);
    expect(body.sample.rows).toMatchObject([{ phone: "138****5678" }]);
    expect(body.rejects.rows[0].raw).toContain("139****4321");
    expect(text).not.toMatch(/13812345678|13987654321|622200/);

    const headless = await send("preview", "people", "file=shop_2.csv", "3,13812345678,6222001\n");
    expect(headless.status).toBe(400);
    expect(headless.text).not.toContain("13812345678");
  });

  test.each([
    ["too many rejects", BAD_SALES, true, 1],
    ["a missing key", "store,amount\nS1,1\n", false, 0],
  ])("foretells a hold for %s", async (_, file, canAccept, kept) => {
    const { send } = await servingShop();
    const { hold, counts } = (await send("preview", "sales", "file=b.csv", file)).body;
    expect([hold.canAccept, counts.kept]).toEqual([canAccept, kept]);
  });

  test.each([
    ["sales", "file=../b.csv", "id\n1\n", 400],
    ["sales", "file=b.csv&feed=other", "id\n1\n", 400],
    ["sales", "file=b.xlsx", Buffer.from("PK\x03\x04 cut short"), 400],
    ["sale", "file=b.csv", "id\n1\n", 404],
  ])("and an upload refuse %s?%s", async (source, query, file, status) => {
    const { send, batches } = await servingShop();
    for (const action of ["preview", "upload"]) {
      expect((await send(action, source, query, file)).status).toBe(status);
    }
    expect((await batches()).batches).toHaveLength(1);
  });
});

describe("an upload", () => {
  test("of content that the feed has had loads nothing", async () => {
    const { send, batches } = await servingShop();
    const file = salesFile("5,S1,1,2026-03-02 10:00,1");
    const { batch } = (await send("upload", "sales", "file=b.csv", file)).body;
    expect((await send("preview", "sales", "file=c.csv", file)).body.repeats.id).toBe(batch);
    const again = await send("upload", "sales", "file=c.csv", file);
    expect(again.body).toMatchObject({ batch, repeated: true, run: null });
    expect((await batches()).batches).toHaveLength(2);
  });

  test("joins the loads of a source that has no feed of files", async () => {
    const { project, server, admin, send } = await servingShop({
      "sources/taps.yaml": "columns: { door: text }\nfrom: { load: true, columns: { door: 门 } }",
    });
    await admin.call("PUT", "/sources/taps/load", "门\nA\n");
    await send("upload", "taps", "file=taps.csv", "门\nB\n");
    await admin.call("PUT", "/sources/taps/load", "门\nC\n");
    await server.settle(2);
    expect(await project.cells("select door from dwd.taps order by 1")).toEqual([
      ["A"],
      ["B"],
      ["C"],
    ]);
    await project.expectVerified();
  });

  test("under a held file's name corrects it, also for later runs", async () => {
    const { project, run, send, total, batches } = await servingShop();
    project.write({ "inbox/sales/b.csv": BAD_SALES });
    await run();
    const file = salesFile("9,S1,300,2026-03-02 10:00,1");
    const { replaces } = (await send("preview", "sales", "file=b.csv", file)).body;
    expect(replaces).toMatchObject([{ file: "inbox/sales/b.csv" }]);
    await send("upload", "sales", "file=b.csv", file);
    await run();
    const standings = (await batches()).batches.map(({ standing }) => standing);
    expect([standings, await total()]).toEqual([["admitted", "withdrawn", "admitted"], "6030.00"]);
  });
});

test("a held batch is listed with its reasons, and can be accepted and undone", async () => {
  const { project, admin, run, total, batches } = await servingShop();
  project.write({ "inbox/sales/b.csv": BAD_SALES });
  await run();
  const { sources } = (await admin.get("/sources")).body;
  expect(sources.find(({ name }) => name === "sales")).toMatchObject({ batches: 2, held: 1 });
  const [{ id, counts }, ...others] = (await batches("?standing=held")).batches;
  expect([counts.pending, others]).toEqual([5, []]);
  expect((await batches("?limit=1")).more).toBe(true);
  expect(await batches(`?before=${id}`)).toMatchObject({ batches: [{ counts: { kept: 4 } }] });
  expect((await admin.get("/sources/sales/rejections")).body.reasons).toEqual([
    { column: "amount", reason: "… is not a number", rows: 2 },
    { column: "pay", reason: "… is unmapped in maps/pay.csv", rows: 2 },
  ]);
  expect(await admin.rows(`/rejects?batch=${id}&column=pay`)).toHaveLength(2);
  expect(await admin.rows(`/rejects?batch=${id - 1}`)).toEqual([]);

  expect((await admin.post(`/batches/${id}/accept`)).body.batch.standing).toBe("admitted");
  expect(await total()).toBe("6030.00");
  expect((await admin.post(`/batches/${id}/undo`)).body.batch.standing).toBe("withdrawn");
  expect(await total()).toBe("5730.00");
  expect((await admin.post("/batches/99/undo")).status).toBe(400);
});

test("a table tells its size and its readers, and an export whether it is sent", async () => {
  const exported = (file) => `model: dwd.sales\nto: { file: ${file} }`;
  const { project, server, admin } = await servingShop({
    "exports/good.yaml": exported("out/sales.csv"),
    "exports/bad.yaml": exported("maps/pay.csv/sales.csv"),
  });
  const { body } = await admin.get("/tables/dwd.sales");
  expect(body).toMatchObject({ rows: 4, source: "sales", checks: [{ name: "sane" }] });
  expect(body.exports.toSorted()).toEqual(["bad", "good"]);
  expect(body.metrics.map(({ name }) => name)).toContain("shop.ticket");
  expect((await admin.get("/tables/meta.facts")).status).toBe(404);

  project.write({ "exports/new.yaml": exported("out/new.csv") });
  await server.service.refresh();
  const { exports } = (await admin.get("/exports")).body;
  expect(Object.fromEntries(exports.map(({ name, state }) => [name, state]))).toEqual({
    good: "sent",
    bad: "failing",
    new: "waiting",
  });
});

test("a corrected file in the inbox replaces the upload of its name", async () => {
  const source = "columns: { amount: integer }\nfrom: { files: inbox/fees/*, on_change: replace }";
  const { project, run, send } = await servingShop({ "sources/fees.yaml": source });
  await send("upload", "fees", "file=march.csv", "amount\n100\n200\n");
  await run();
  project.write({ "inbox/fees/march.csv": "amount\n100\n250\n" });
  await run();
  expect(await project.cells("select amount from dwd.fees order by 1")).toEqual([[100], [250]]);
});
