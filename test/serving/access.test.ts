import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { createHttp } from "../../src/server/http.js";
import { ROUTES } from "../../src/server/routes/index.js";
import { createProject } from "../support/project.js";
import { clientOf, createClock, SHOP, startServer } from "../support/server.js";

const POLICY = "policies: { stores: { dimension: store, table: dwd.managers, user: login } }";
const BOARD = "title: Shop\ntiles: [{ show: list, metrics: shop.sales, columns: [id] }]";
const PASSWORD = "correct horse battery";

async function servingShop(config = "") {
  const clock = createClock("2026-03-02 12:00");
  const project = createProject({
    ...SHOP,
    "boards/shop.yaml": BOARD,
    "models/dws/one.sql": "select 1 as one",
    "tallyhouse.yaml": `${POLICY}\n${config}`,
  });
  await project.deliver();
  const server = await startServer(project, clock);
  return {
    clock,
    project,
    server,
    admin: await server.client("admin"),
    nobody: clientOf(server.url),
  };
}

const ANALYSTS = ["analyst", "admin"];
const ALL_ANALYSTS = [...ANALYSTS, "limited analyst"];
const VIEWERS = [...ALL_ANALYSTS, "viewer", "limited viewer"];
const SIGNED_IN = [...VIEWERS, "loader"];
const EVERYONE = [...SIGNED_IN, "nobody", "revoked"];
const SALES = "?metrics=shop.sales";

/** Who may call each route, and a call that works. Written apart from the routes on purpose. */
const RULES = {
  "GET /health": [EVERYONE],
  "POST /session": [EVERYONE, "", { name: "li", password: PASSWORD }],
  "DELETE /session": [SIGNED_IN],
  "GET /me": [SIGNED_IN],
  "PUT /me/password": [SIGNED_IN, "", { current: PASSWORD, password: PASSWORD }],
  "GET /openapi.json": [SIGNED_IN],
  "GET /prometheus": [[...ANALYSTS, "viewer"]],
  "GET /metrics": [VIEWERS],
  "GET /metrics/query": [VIEWERS, SALES],
  "GET /metrics/values": [VIEWERS, `${SALES}&dimension=store`],
  "GET /metrics/sql": [VIEWERS, SALES],
  "GET /metrics/freshness": [VIEWERS, SALES],
  "GET /dictionary": [VIEWERS],
  "GET /dictionary/rows": [VIEWERS],
  "GET /dictionary/metrics/:name": [VIEWERS],
  "PUT /dictionary/metrics/:name/status": [["admin"], "", { status: "approved" }],
  "POST /tables/:name/rename": [["admin"], "", { to: "ads.one", dryRun: true }],
  "GET /site": [VIEWERS],
  "GET /boards": [VIEWERS],
  "GET /boards/:name/lists/:tile": [VIEWERS],
  "GET /metrics/rows": [ALL_ANALYSTS, SALES],
  "POST /sql": [ANALYSTS, "", { sql: "select 1" }],
  "GET /tables": [ANALYSTS],
  "GET /tables/:name": [ANALYSTS],
  "GET /lineage": [ANALYSTS, "?name=dwd.sales.amount"],
  "GET /search": [ANALYSTS, "?words=sales"],
  "GET /exports": [ANALYSTS],
  "GET /sources": [ANALYSTS],
  "GET /sources/:name/batches": [ANALYSTS],
  "GET /sources/:name/rejections": [ANALYSTS],
  "GET /status": [ANALYSTS],
  "GET /usage": [ANALYSTS],
  "GET /advice": [ANALYSTS],
  "GET /checks": [ANALYSTS],
  "GET /ledger": [ANALYSTS],
  "GET /rejects": [ANALYSTS],
  "GET /streams": [ANALYSTS],
  "GET /events": [VIEWERS],
  "PUT /sources/:name/load": [["loader", "admin"], "", "id,amount\n9,1\n"],
  "POST /runs": [["admin"]],
  "GET /runs": [ANALYSTS],
  "GET /runs/:id": [ANALYSTS],
  "POST /runs/:id/repeat": [["admin"]],
  "POST /runs/:id/cancel": [["admin"]],
  "PUT /sources/:name/preview": [["admin"], "?file=b.csv", "id,amount\n8,1\n"],
  "PUT /sources/:name/upload": [["admin"], "?file=b.csv", "id,amount\n8,1\n"],
  "POST /batches/:id/undo": [["admin"]],
  "POST /batches/:id/accept": [["admin"]],
  "GET /retention": [ANALYSTS],
  "POST /sources/:name/erase": [["admin"], "", { where: { id: "4" } }],
  "POST /compact": [["admin"]],
  "GET /schedules": [ANALYSTS],
  "GET /alerts": [ANALYSTS],
  "POST /users": [["admin"], "", { name: "new", password: PASSWORD, role: "viewer" }],
  "GET /users": [["admin"]],
  "PUT /users/:name": [["admin"], "", { role: "analyst" }],
  "PUT /users/:name/password": [["admin"], "", { password: PASSWORD }],
  "DELETE /users/:name": [["admin"]],
  "POST /tokens": [["admin"], "", { name: "new", role: "viewer" }],
  "GET /tokens": [["admin"]],
  "DELETE /tokens/:name": [["admin"]],
  "GET /audit": [["admin"]],
};

describe("every route", () => {
  test("has a rule here, and the server takes none without one of its own", async () => {
    expect(ROUTES.map(({ method, path }) => `${method} ${path}`).sort()).toEqual(
      Object.keys(RULES).sort(),
    );
    const { server } = await servingShop();
    const http = createHttp([], { service: server.service });
    expect(() => http.get("/new", () => "")).toThrow("does not say who may call it");
  });

  // Both kinds of stranger at one server would make more requests than an address may in a minute.
  test.each([[EVERYONE.filter((who) => who !== "revoked")], [["revoked"]]])(
    "lets in exactly those that its rule names, as its schema says: %j",
    async (tried) => {
      const { server, admin, nobody } = await servingShop(
        "schedules: { night: { cron: 0 2 * * * } }",
      );
      const where = { province: ["浙江"] };
      const callers = {
        nobody,
        revoked: await server.client("admin", { name: "revoked" }),
        loader: await server.client("loader"),
        viewer: await server.client("viewer"),
        analyst: await server.client("analyst"),
        "limited viewer": await server.client("viewer", { where }),
        "limited analyst": await server.client("analyst", { policies: ["stores"] }),
        admin,
      };
      await admin.call("DELETE", "/tokens/revoked");
      await admin.post("/users", { name: "li", password: PASSWORD, role: "viewer" });

      for (const [name, [allowed, query = "", body]] of Object.entries(RULES)) {
        const [method, path] = name.split(" ");
        const named = path
          .replace("sources/:name", "sources/sales")
          .replace("metrics/:name", "metrics/shop.sales")
          .replace("tables/:name/rename", "tables/dws.one/rename")
          .replace("tables/:name", "tables/dwd.sales")
          .replace("boards/:name/lists/:tile", "boards/shop/lists/1")
          .replace(":name", "new");
        const address = named.replace(":id", "1") + query;
        const { output } = ROUTES.find((one) => one.method === method && one.path === path);
        for (const [who, client] of Object.entries(callers).filter(([one]) =>
          tried.includes(one),
        )) {
          const answer = await client.call(method, address, body);
          const isForUsers = path === "/me/password" || name === "DELETE /session";
          const refusal = SIGNED_IN.includes(who) ? 403 : 401;
          const welcome = isForUsers ? 400 : "done";
          const outcome = answer.status < 300 ? "done" : answer.status;
          expect([name, who, outcome]).toEqual([
            name,
            who,
            allowed.includes(who) ? welcome : refusal,
          ]);
          if (outcome === "done") {
            output.parse(answer.body ?? answer.text);
            expect(answer.text).not.toMatch(/"digest"|scrypt/);
          }
        }
      }
      expect((await nobody.get("/no/such/route")).status).toBe(401);
      expect((await admin.get("/no/such/route")).status).toBe(404);
    },
  );
});

describe("a row policy", () => {
  const ZHEJIANG = { where: { province: ["浙江"] } };

  test("holds in metrics, detail rows, filter values and downloads", async () => {
    const { server } = await servingShop();
    const limited = await server.client("analyst", ZHEJIANG);
    expect(await limited.rows("/metrics/query?metrics=shop.sales,shop.ticket")).toEqual([
      ["30.00", 15],
    ]);
    expect(
      await limited.rows(
        `/metrics/query${SALES}&by=day&compare=prev&from=2026-03-02&to=2026-03-02`,
      ),
    ).toEqual([["2026-03-02", "0.00", "30.00", -1]]);
    expect((await limited.rows(`/metrics/rows${SALES}`)).map(([id]) => id)).toEqual([1, 2]);
    expect(await limited.rows(`/metrics/values${SALES}&dimension=store`)).toEqual([["S1"], ["S2"]]);
    expect((await limited.get(`/metrics/query${SALES}&format=csv`)).text).toBe(
      "shop.sales\n30.00\n",
    );
    expect((await limited.get(`/metrics/rows${SALES}&format=csv`)).text).not.toMatch(/S3|S9/);
  });

  test.each([
    ["province=江苏", "0.00"],
    ["province=江苏,浙江", "30.00"],
    ["province=", "0.00"],
    ["store_province=江苏", "0.00"],
    ["store=S1,S3", "10.00"],
    ["province=x') or ('1'='1", "0.00"],
  ])("can only be narrowed by the filter %s", async (filter, sales) => {
    const { server } = await servingShop();
    const limited = await server.client("viewer", ZHEJIANG);
    expect(
      await limited.rows(`/metrics/query${SALES}&where=${encodeURIComponent(filter)}`),
    ).toEqual([[sales]]);
  });

  test("keeps callers' cached answers apart", async () => {
    const { server, admin } = await servingShop();
    const callers = [
      [admin, "5730.00"],
      [await server.client("viewer", ZHEJIANG), "30.00"],
      [await server.client("viewer", { name: "wang", policies: ["stores"] }), "10.00"],
      [await server.client("viewer", { name: "zhao", policies: ["stores"] }), "700.00"],
    ];
    for (const cache of ["miss", "hit"]) {
      for (const [client, sales] of callers) {
        const { body, headers } = await client.get(`/metrics/query${SALES}`);
        expect([body.rows, headers.get("tallyhouse-cache")]).toEqual([
          [{ "shop.sales": sales }],
          cache,
        ]);
      }
    }
  });

  test("in a table follows that table, and allows nothing to whoever is not in it", async () => {
    const { server, project } = await servingShop();
    const newcomer = await server.client("viewer", { name: "Sun", policies: ["stores"] });
    expect(await newcomer.rows(`/metrics/query${SALES}&by=store`)).toEqual([]);
    await project.deliver({ "inbox/managers/b.csv": "login,store\nsun,S2\nsun,S3\n" });
    expect(await newcomer.rows(`/metrics/query${SALES}`)).toEqual([["720.00"]]);
    project.write({ "inbox/managers/c.csv": "name\nsun\n" });
    await project.run();
    expect((await newcomer.get(`/metrics/query${SALES}`)).body.warnings).toMatchObject([
      { cause: "These figures lack the held batch 5." },
    ]);

    project.write({ "tallyhouse.yaml": "name: test" });
    await server.step();
    expect((await newcomer.get(`/metrics/query${SALES}`)).status).toBe(403);
  });

  test("refuses and hides a metric that lacks its dimension, also within a formula", async () => {
    const { server } = await servingShop();
    const limited = await server.client("analyst", ZHEJIANG);
    for (const route of [
      "query?",
      "query?format=xlsx&",
      "rows?",
      "sql?",
      "values?dimension=pay&",
    ]) {
      for (const metrics of ["shop.total", "shop.share", "shop.sales,shop.total"]) {
        const { status, body } = await limited.get(`/metrics/${route}metrics=${metrics}`);
        expect([status, body.error]).toEqual([403, expect.stringContaining("limited by province")]);
      }
    }
    const { metrics } = (await limited.get("/metrics")).body;
    expect(metrics.map(({ name }) => name)).toEqual(["shop.sales", "shop.orders", "shop.ticket"]);
    expect(metrics[0].dimensions).toEqual(expect.arrayContaining(["store", "province", "pay"]));
  });

  test("keeps other rows' values out of error messages", async () => {
    const { server, project, admin } = await servingShop();
    project.write({
      "metrics/odd.yaml":
        "metrics: { odd: { model: dwd.stores, sum: cast(province as integer), dimensions: { province: province } } }",
    });
    await server.settle();
    const limited = await server.client("viewer", { where: { province: ["浙江"] } });
    expect((await admin.get("/metrics/query?metrics=odd")).text).toMatch(/浙江|江苏/);
    expect((await limited.get("/metrics/query?metrics=odd")).text).not.toMatch(/浙江|江苏/);
  });

  test.each([
    [{ role: "admin", where: { province: "浙江" } }, "cannot be limited"],
    [{ role: "viewer", policies: ["store"] }, 'Did you mean "stores"?'],
    [{ role: "viewer", were: { province: "浙江" } }, 'Did you mean "where"?'],
  ])("is not granted as %j", async (grant, message) => {
    const { admin } = await servingShop();
    const { status, body } = await admin.post("/tokens", { name: "t", ...grant });
    expect([status, body.error]).toEqual([400, expect.stringContaining(message)]);
  });
});

describe("a user", () => {
  async function withUser(config = "") {
    const own = await servingShop(config);
    await own.admin.post("/users", { name: "li", password: PASSWORD, role: "analyst" });
    const attempt = (password, name = "li", headers = {}) =>
      own.nobody.call("POST", "/session", { name, password }, headers);
    const signIn = async (password = PASSWORD) =>
      clientOf(own.server.url, (await attempt(password)).body.token);
    return { ...own, attempt, signIn };
  }

  test("has a session until signing out, a new password, removal or twelve hours", async () => {
    const { admin, clock, signIn } = await withUser();
    const ends = [
      (session) => session.call("DELETE", "/session"),
      (session) => session.call("PUT", "/me/password", { current: PASSWORD, password: PASSWORD }),
      () => clock.pass(12 * 3600),
      () => admin.call("DELETE", "/users/li"),
    ];
    for (const end of ends) {
      const session = await signIn();
      expect((await session.get("/me")).body).toMatchObject({ name: "li", role: "analyst" });
      await end(session);
      expect((await session.get("/me")).status).toBe(401);
    }
  });

  test("feels a new limit at once, even in cached answers", async () => {
    const { admin, signIn } = await withUser();
    const session = await signIn();
    expect(await session.rows(`/metrics/query${SALES}`)).toEqual([["5730.00"]]);
    await admin.call("PUT", "/users/li", { role: "viewer", where: { province: "江苏" } });
    expect(await session.rows(`/metrics/query${SALES}`)).toEqual([["700.00"]]);
  });

  test("gets five guesses, even all at once, and no hint at which names exist", async () => {
    const { admin, attempt } = await withUser();
    expect((await attempt("wrong", "nobody")).text).toBe((await attempt("wrong")).text);
    const forged = (at) => ({ "x-forwarded-for": `192.0.2.${at}` });
    const guesses = await Promise.all(
      Array.from({ length: 10 }, (_, at) => attempt("wrong", "LI", forged(at))),
    );
    expect(guesses.filter(({ status }) => status === 401)).toHaveLength(4);
    const { status, headers } = await attempt(PASSWORD);
    expect([status, Number(headers.get("retry-after")) > 600]).toEqual([429, true]);
    expect((await admin.get("/audit?who=li")).text.match(/locked out/g)).toHaveLength(1);
  });

  test("behind a named proxy is not locked out by guesses from elsewhere", async () => {
    const { attempt } = await withUser("server: { proxies: [127.0.0.1] }");
    for (let guess = 0; guess < 6; guess += 1) {
      await attempt("wrong", "li", { "x-forwarded-for": "192.0.2.1" });
    }
    expect((await attempt(PASSWORD, "li", { "x-forwarded-for": "192.0.2.1" })).status).toBe(429);
    expect((await attempt(PASSWORD, "li", { "x-forwarded-for": "192.0.2.2" })).status).toBe(201);
  });

  test("leaves a trail in the audit log, and no secret on the disk", async () => {
    const { admin, attempt, clock, project, server, signIn } = await withUser();
    const session = await signIn();
    const deeds = [
      () => attempt("a wrong password"),
      () => session.post("/sql", { sql: "select 42" }),
      () => session.get(`/metrics/query${SALES}`),
      () => session.get(`/metrics/query${SALES}&format=csv`),
      () => session.post("/users", { name: "x", password: "another password", role: "admin" }),
    ];
    for (const deed of deeds) {
      clock.pass(1);
      await deed();
    }
    const { entries } = (await admin.get("/audit?who=li")).body;
    expect(
      entries.toReversed().map(({ action, outcome, detail }) => [action, outcome, detail]),
    ).toEqual([
      ["sign in", "done", ""],
      ["sign in", "refused", ""],
      ["POST /sql", "done", '{"sql":"select 42"}'],
      ["GET /metrics/query", "done", '{"metrics":"shop.sales","format":"csv"}'],
      ["POST /users", "refused", ""],
    ]);

    await server.stop();
    const folder = join(project.folder, ".tallyhouse/server");
    const stored = readdirSync(folder)
      .map((name) => readFileSync(join(folder, name), "latin1"))
      .join();
    expect(
      [PASSWORD, session.token, admin.token].filter((secret) => stored.includes(secret)),
    ).toEqual([]);
    expect(statSync(folder).mode & 0o077).toBe(0);
  });
});

test("a token expires, and one that is revoked does not come back with a restored warehouse", async () => {
  const { admin, clock, project, server } = await servingShop();
  const [brief, revoked] = [
    await server.client("viewer", { seconds: 60 }),
    await server.client("viewer", { name: "old" }),
  ];
  await project.backup(join(project.folder, "before.backup"));
  await admin.call("DELETE", "/tokens/old");
  await project.restore(join(project.folder, "before.backup"));
  expect([(await brief.get("/me")).status, (await revoked.get("/me")).status]).toEqual([200, 401]);
  clock.pass(60);
  expect((await brief.get("/me")).body.error).toContain("has expired");
});
