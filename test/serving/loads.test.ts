import { readdirSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, it, onTestFinished } from "vitest";
import { dueAmong, noteRefreshes, waitsOf } from "../../src/app/live/pacing.js";
import { scratchFolder } from "../support/engine.js";
import { createProject, model } from "../support/project.js";
import {
  clientOf,
  createClock,
  NO_CLOCK,
  SHOP,
  salesFile,
  serving,
  spawnServer,
  startServer,
  startSlowApi,
} from "../support/server.js";

const sale = (id, amount = 1) => `${id},S1,${amount},2026-03-02 00:30,1`;

async function put({ url }, { token }, body, label = undefined, source = "sales") {
  const headers = { authorization: `Bearer ${token}`, ...(label ? { label } : {}) };
  const response = await fetch(`${url}/api/v1/sources/${source}/load`, {
    method: "PUT",
    headers,
    body,
  });
  return { status: response.status, headers: response.headers, body: await response.json() };
}

async function loading(files = {}) {
  const { project, server, clock } = await serving("", undefined, files);
  await project.deliver({}, { asOf: "2026-03-02 01:00" });
  const loader = await server.client("loader");
  const load = (...args) => put(server, loader, ...args);
  const sales = async () => (await project.metrics({ metrics: ["shop.sales"] }))[0]["shop.sales"];
  return { project, server, clock, load, sales };
}

describe("a load", () => {
  it("is taken as CSV, JSON Lines or gzip, and counts once under its label", async () => {
    const { project, server, load, sales } = await loading();
    expect((await load(salesFile(sale(5, 100)), "a")).body).toMatchObject({
      received: 1,
      repeated: false,
    });
    await load(
      '{"ID":6,"amount":0.10,"soldAt":"2026-03-02T00:00:00Z"}\n{"ID":7,"amount":"x"}\n',
      "b",
    );
    await load(gzipSync(salesFile(sale(8, 4))));
    expect(await project.ledgerOf("sales")).toEqual({ received: 8, kept: 4, pending: 4 });

    await server.settle(1);
    expect(await sales()).toBe("5834.10");
    expect((await load(salesFile(sale(5, 100)), "a")).body).toMatchObject({
      repeated: true,
      warnings: [],
    });
    const other = await load(salesFile(sale(9)), "a");
    expect(other.body.warnings[0].cause).toContain("for other content");
    await server.settle(1);

    expect(await project.ledgerOf("sales")).toEqual({ received: 8, kept: 7, rejected: 1 });
    expect(await project.rejects()).toMatchObject([
      { origin: "loads › b", line: 2, column: "amount" },
    ]);
    const rows = await project.metricRows({ metrics: ["shop.sales"] });
    expect(rows.find(({ id }) => id === 5)).toMatchObject({ _origin: "loads › a", _line: 2 });
    expect(rows.find(({ id }) => id === 1)).toMatchObject({
      _origin: "inbox/sales/a.csv",
      _line: 2,
    });
    expect(readdirSync(join(project.folder, ".tallyhouse/transfers"))).toEqual([]);
    await project.expectVerified();
  });

  it("is warned that it lacks the feeds' select, until loads have a feed", async () => {
    const source = (more) => `
columns: { customer: text }
from:
  - { files: inbox/visits/*, select: { customer: "split_part(customer, '.', 1)" } }${more}`;
    const { project, server, load } = await loading({ "sources/visits.yaml": source("") });
    const warnings = async () => (await load("customer\n501.0", undefined, "visits")).body.warnings;
    expect(await warnings()).toMatchObject([{ cause: expect.stringContaining('"select"') }]);

    project.write({ "sources/visits.yaml": source("\n  - { load: true }") });
    await server.settle(1);
    expect(await warnings()).toEqual([]);
  });

  it("that was undone after a backup is named by the restore, whatever was undone before", async () => {
    const { project, load } = await loading();
    const backup = join(scratchFolder(), "backup");
    await project.undo((await load(salesFile(sale(5)))).body.batch);
    const { batch } = (await load(salesFile(sale(6)))).body;
    await project.backup(backup);
    await project.undo(batch);
    await project.restore(backup);
    const undone = project.warnings.filter(({ cause }) => cause.includes("older than the undo"));
    expect(undone).toMatchObject([{ place: { file: "loads" } }]);
  });

  it("joins the hour's batch, which is never held and leaves no record per publish", async () => {
    const { project, server, clock, load, sales } = await loading();
    for (let round = 0; round < 4; round += 1) {
      await load(salesFile(sale(10 + round), sale(5, round), sale(20 + round, "bad")));
      await (round === 3 ? project.expectVerified() : undefined);
      await server.settle(1);
    }
    const counts =
      "select (select count(*) from meta.batches where source = 'sales'), (select count(*) from meta.runs)";
    expect(await project.cells(counts)).toEqual([[2, 2]]);
    expect(await project.ledgerOf("sales")).toEqual({
      received: 16,
      kept: 9,
      duplicate: 3,
      rejected: 4,
    });

    clock.set("2026-03-02 02:00");
    const { batch } = (await load(salesFile(sale(5, 50)))).body;
    await server.settle(1);
    expect(await sales()).toBe("5784.00");
    await project.undo(batch);
    expect(await sales()).toBe("5737.00");
    expect((await load(salesFile(sale(30)))).body.batch).toBe(batch + 1);
    await project.deliver({}, { full: true });
    expect(await sales()).toBe("5738.00");
  });

  it("stays in order with the files that come between", async () => {
    const { project, server, load } = await loading();
    const amount = () => project.cells("select amount from dwd.sales where id = 1");
    await load(salesFile(sale(1, 11)));
    await project.deliver({ "inbox/sales/b.csv": salesFile(sale(1, 12)) });
    expect(await amount()).toEqual([["12.00"]]);
    await load(salesFile(sale(1, 13)));
    await server.settle(1);
    expect(await amount()).toEqual([["13.00"]]);
  });

  it("reads a value alike whichever rows come with it, and a spreadsheet's CSV as a file", async () => {
    const { project, server, load } = await loading();
    await load(salesFile("5,S1,1,03/04/2026,1", "6,S1,1,03/04/2026,1", "7,S1,1,2026-03-01,1"));
    await load("id;amount\n8;1,5\n9;1.234,5\n");
    await server.settle(1);
    await load(salesFile("10,S1,1,25/04/2026,1"));
    await server.settle(1);
    expect(
      await project.cells("select id, amount from dwd.sales where id between 5 and 9 order by id"),
    ).toEqual([
      [7, "1.00"],
      [8, "1.50"],
      [9, "1234.50"],
    ]);
    await project.expectVerified();
  });

  it("is refused whole, with the cause, where nothing of it could be used", async () => {
    const { project, load } = await loading();
    const noKey = await load("ident,amount\n1,2\n", "a");
    expect([noKey.status, noKey.body.error]).toEqual([
      400,
      expect.stringContaining('"id" is missing'),
    ]);
    expect((await load("%PDF-1.4")).status).toBe(400);
    expect((await load("")).status).toBe(400);
    expect((await load(salesFile(sale(5)), "x".repeat(129))).status).toBe(400);
    const unknown = await load(salesFile(sale(5)), "a", "sale");
    expect([unknown.status, unknown.body.error]).toEqual([404, expect.stringContaining('"sales"')]);
    expect((await load(Buffer.alloc(65 * 2 ** 20, "a"))).status).toBe(413);
    expect(await project.ledgerOf("sales")).toEqual({ received: 4, kept: 4 });
    expect((await load(salesFile(sale(5)), "a")).body.repeated).toBe(false);
  });

  it("hides personal values, and takes change events where its feed says so", async () => {
    const people = "key: [id]\ncolumns: { id: integer, phone: { type: text, personal: mask } }";
    const from = "from: { load: true, format: maxwell }";
    const { project, server, load } = await loading({
      "sources/people.yaml": `${people}\n${from}`,
    });
    const event = (type, data) => JSON.stringify({ database: "d", table: "t", type, ts: 1, data });
    const body = [
      event("insert", { id: 1, phone: "13812345678" }),
      event("insert", { id: 2, phone: "13812345678" }),
      event("insert", { mobile: "13812345678" }),
      event("delete", { id: 2 }),
      '{"phone":"13812345678"',
    ];
    await load(body.join("\n"), "a", "people");
    await server.settle(1);
    expect(await project.cells("select * from dwd.people")).toEqual([[1, "138****5678"]]);
    const stored = [await project.query("select * from ods.people"), await project.rejects()];
    expect(JSON.stringify(stored)).not.toContain("13812345678");
    expect(await project.ledgerOf("people")).toMatchObject({ received: 5, rejected: 2 });
  });

  it("is turned away while too many wait behind a run, and none that waited is lost", async () => {
    const api = await startSlowApi();
    const project = createProject({ ...SHOP, ...api.files(NO_CLOCK) });
    const server = await startServer(project);
    const loader = await server.client("loader");
    const running = project.run();
    await expect.poll(() => api.waiting.length, { timeout: 60_000 }).toBe(1);

    const loads = Array.from({ length: 65 }, () => put(server, loader, salesFile(sale(5)), "one"));
    const refused = await Promise.race(loads);
    expect([refused.status, refused.headers.get("retry-after")]).toEqual([503, "5"]);
    api.release();
    await running;
    const taken = (await Promise.all(loads)).filter(({ status }) => status === 200);
    expect(taken.filter(({ body }) => !body.repeated)).toHaveLength(1);
    expect((await project.ledgerOf("sales")).received).toBe(5);
  });

  it("that was acknowledged outlives a kill, and is published by the next server", async () => {
    const project = createProject({ ...SHOP, "tallyhouse.yaml": "server: { live_every: 1h }" });
    const token = (
      await project.command("token", "create", "feeder", "--role", "admin")
    ).stdout.trim();
    const first = await spawnServer(project);
    expect((await put(first, { token }, salesFile(sale(5, 7)), "a")).status).toBe(200);
    await first.end("SIGKILL");

    const second = await spawnServer(project);
    expect((await put(second, { token }, salesFile(sale(5, 7)), "a")).body.repeated).toBe(true);
    const ask = async () =>
      (await clientOf(second.url, token).get("/metrics/query?metrics=shop.sales")).body.rows;
    await expect.poll(ask, { timeout: 60_000 }).toEqual([{ "shop.sales": "7.00" }]);
  });
});

it("a load after a quiet spell is published at once, and the next waits for its round", async () => {
  const clock = createClock("2026-03-02 09:00");
  const config = "server: { live_every: 1h, clock_every: never }";
  const project = createProject({ ...SHOP, "tallyhouse.yaml": config });
  await project.deliver();
  const server = await startServer(project, clock);
  const admin = await server.client("admin");
  const pending = async () => (await project.ledgerOf("sales")).pending ?? 0;
  const [live] = server.chores;
  clock.pass(3600);
  server.startChores();

  await put(server, admin, salesFile(sale(5)));
  await expect.poll(pending, { timeout: 60_000 }).toBe(0);

  const call = live.nextCall().then(() => "called");
  await put(server, admin, salesFile(sale(6)));
  expect(await Promise.race([call, pending()])).toBe(1);
});

describe("between runs", () => {
  const HEAVY = {
    "models/dws/by_store.sql": model(
      "slice: [store]\nrefresh_every: 5m\ninputs: { dwd.sales: [store] }",
      "select store, sum(amount) as amount from dwd.sales group by store",
    ),
    "models/ads/total.sql": "select sum(amount) as amount from dws.by_store",
    "metrics/heavy.yaml": "metrics: { shop.heavy: { model: ads.total, sum: amount } }",
  };

  it("a heavy model lags and says so, then catches up without further rows", async () => {
    const { project, server, clock, load, sales } = await loading(HEAVY);
    const heavy = async () => (await project.metrics({ metrics: ["shop.heavy"] }))[0]["shop.heavy"];
    for (const id of [5, 6, 7]) {
      await load(salesFile(sale(id)));
      await server.settle(1);
    }
    expect([await sales(), await heavy()]).toEqual(["5733.00", "5731.00"]);
    expect(project.warnings.map(({ cause }) => cause)).toEqual([
      "These figures rest on dws.by_store, which is stale: it follows streams within 5 minutes, and is as of 2026-03-02 01:00:00.",
    ]);

    clock.pass(300);
    await server.settle(1);
    expect(await heavy()).toBe("5733.00");
    expect((await project.status()).items).toEqual([]);
    await project.expectVerified();
  });

  it("a model that may lag is built as often as a twentieth of the time allows", async () => {
    const { server } = await serving("", undefined, HEAVY);
    const project = server.service.project();
    const waits = waitsOf(project, []);
    const behind = new Set(["dwd.sales", "dws.by_store", "ads.total"]);
    function dueAfter(cost, seconds) {
      const refreshes = new Map();
      noteRefreshes(refreshes, waits, new Map([["dws.by_store", cost]]), 0);
      return dueAmong(project, behind, { waits, refreshes, now: seconds * 1000 }).size;
    }
    expect([dueAfter(1, 19), dueAfter(1, 20), dueAfter(60, 299), dueAfter(60, 300)]).toEqual([
      1, 3, 1, 3,
    ]);
  });

  it("a failed check keeps the last figures, until a later row mends it", async () => {
    const { project, server, clock, load, sales } = await loading();
    await load(salesFile(sale(5, 200_000), sale(6)));
    await server.settle(1);
    expect(await sales()).toBe("5730.00");
    expect(server.log.join()).toContain("sane");
    await load(salesFile(sale(5, 2)));
    clock.pass(600);
    await server.settle(1);
    expect(await sales()).toBe("5733.00");
    expect((await project.status()).items).toEqual([]);
  });

  it("listeners hear which metrics each publish has changed, until their token is revoked", async () => {
    const { project, server, clock, load } = await loading({
      "metrics/stores.yaml": "metrics: { shop.stores: { model: dwd.stores, count: '*' } }",
    });
    const { token } = await server.client("viewer", { name: "wall" });
    const response = await fetch(`${server.url}/api/v1/events`, {
      headers: { authorization: `Bearer ${token}` },
    });
    expect(response.headers.get("content-type")).toBe("text/event-stream");
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    onTestFinished(() => reader.cancel());
    const next = async () =>
      JSON.parse(/^event: publish\ndata: (.*)\n\n$/.exec((await reader.read()).value)[1]);
    expect((await next()).metrics).toContain("shop.stores");

    await load(salesFile(sale(5)));
    await server.settle(1);
    const { clock: shown, metrics } = await next();
    expect([shown, metrics.includes("shop.sales"), metrics.includes("shop.stores")]).toEqual([
      "2026-03-02 01:00:00",
      true,
      false,
    ]);

    await project.command("token", "revoke", "wall");
    clock.pass(15);
    await server.step();
    expect((await reader.read()).done).toBe(true);
  });

  it("the clock moves on under a stream that never rests", async () => {
    const clock = createClock("2026-03-02 01:00");
    const project = createProject(SHOP);
    await project.deliver({}, { asOf: "2026-03-02 01:00" });
    const server = await startServer(project, clock);
    const loader = await server.client("loader");
    let isSending = true;
    const senders = [5, 6, 7].map(async (id) => {
      while (isSending) {
        await put(server, loader, salesFile(sale(id)));
      }
    });
    await server.at("2026-03-02 01:01");
    isSending = false;
    await Promise.all(senders);
    expect((await project.status()).lastRun.clock).toBe("2026-03-02 01:01:00");
  });
});
