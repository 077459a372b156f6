import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text as readText } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { parse } from "csv-parse/sync";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { simulate as apparel } from "../packs/apparel/simulator/index.js";
import { simulate as express } from "../packs/express/simulator/index.js";
import { simulate as hub } from "../packs/hub/simulator/index.js";
import { simulate as vending } from "../packs/vending/simulator/index.js";
import { messageFor } from "../src/app/simulate-live/topic.js";
import { wayOf } from "../src/app/simulate-live/ways.js";
import { loadSoundProject } from "../src/app/workspace.js";
import { playDeliveries, runSimulator } from "../src/simulate/index.js";
import { wallClock } from "../src/support/time.js";
import { scratchFolder } from "./support/engine.js";
import { COMMAND, createProject, tallyhouse } from "./support/project.js";
import { clientOf, NO_CLOCK, startServer } from "./support/server.js";

const PATIENCE = { timeout: 60_000, interval: 100 };

describe.each(Object.entries({ express, hub, vending, apparel }))("%s", (_, simulator) => {
  const simulation = { rows: 1500, days: 9, seed: 3, until: "2026-03-02 13:20:07", daysAfter: 3 };
  const spelled = ({ source, cells }) =>
    JSON.stringify([source, Object.entries(cells).map(([name, text]) => [name, text ?? ""])]);

  function rowsIn(inbox) {
    return readdirSync(inbox).flatMap((folder) => {
      const source = simulator.sourceByFolder?.[folder] ?? folder;
      return readdirSync(join(inbox, folder))
        .flatMap((name) => parse(readFileSync(join(inbox, folder, name)), { columns: true }))
        .map((cells) => ({ source, cells }));
    });
  }

  test("the files hold what is delivered before their end, and the live rows the rest", async () => {
    const inbox = scratchFolder();
    await runSimulator(simulator, { ...simulation, inbox, filesPer: "day" });
    const all = [...playDeliveries(simulator, simulation)];
    const rest = [...playDeliveries(simulator, simulation, "rest")];

    const times = all.map(({ deliveredAt }) => deliveredAt);
    expect(times).toEqual(times.toSorted());
    expect(times.at(-1).slice(0, 10)).toBe("2026-03-05");
    expect(rest).toEqual(all.filter(({ deliveredAt }) => deliveredAt >= simulation.until));
    expect([...rowsIn(inbox), ...rest].map(spelled).sort()).toEqual(all.map(spelled).sort());

    // The size is the history's, and the days after it are about as busy.
    const mainRows = (rows) => rows.filter(({ source }) => source === simulator.mainSource).length;
    const history = mainRows(all) - mainRows(rest);
    expect(history / simulation.rows).toBeGreaterThan(0.8);
    expect(history / simulation.rows).toBeLessThan(1.25);
    expect(mainRows(rest) / history).toBeGreaterThan(0.15);
  });
});

test("a source goes to its topic of plain JSON, or is loaded, or is left out", async () => {
  const { folder } = createProject({
    "tallyhouse.yaml": `
packs: [apparel]
connections: { bus: { url: "kafka://127.0.0.1:9092" } }`,
    "sources/apparel_sale.yaml":
      "from: { connection: bus, topic: tills, columns: { receipt_no: 小票号 } }",
    "sources/apparel_sku.yaml": "from: { connection: bus, topic: skus, format: debezium }",
    "sources/apparel_store.yaml": "from: { files: inbox/stores/*, on_change: replace }",
  });
  const project = await loadSoundProject({ folder });
  const kinds = ["sale", "sku", "movement", "store", "online_sale"].map(
    (name) => wayOf(project, `apparel_${name}`).kind,
  );
  expect(kinds).toEqual(["topic", "load", "load", "none", "none"]);
  const cells = { receipt_no: "R1", line_no: "2", amount: null };
  expect(messageFor(wayOf(project, "apparel_sale"), { cells })).toEqual({
    key: "R1",
    value: '{"小票号":"R1","line_no":"2","amount":null}',
  });
});

/** The command in a process of its own, which a test can stop. */
function launch(folder, args, environment = {}) {
  const options = { cwd: folder, env: { ...process.env, ...environment } };
  const child = spawn(process.execPath, [COMMAND, ...args], options);
  const ended = once(child, "close");
  const output = { stdout: "", stderr: "" };
  child.stdout.on("data", (text) => (output.stdout += text));
  child.stderr.on("data", (text) => (output.stderr += text));
  onTestFinished(async () => {
    child.kill("SIGKILL");
    await ended;
  });
  async function end(signal = undefined) {
    if (signal) {
      child.kill(signal);
    }
    return { status: (await ended)[0], ...output };
  }
  return { output, end };
}

async function servingPack(pack) {
  const project = createProject({ "tallyhouse.yaml": `packs: [${pack}]\n${NO_CLOCK}` });
  await project.deliver();
  const server = await startServer(project);
  server.startChores();
  const { token } = await server.client("loader");
  return { project, server, environment: { TALLYHOUSE_TOKEN: token } };
}

/** Passes requests on to a server. `meddle` gets each load's number and may take it over. */
async function startProxy(target, meddle) {
  let loads = 0;
  const proxy = createServer(async (request, response) => {
    const { method, url } = request;
    const { authorization, label = "none", "content-type": type = "text/plain" } = request.headers;
    const body = method === "PUT" ? await readText(request) : undefined;
    const headers = { authorization, label, "content-type": type };
    const forward = () => fetch(target + url, { method, headers, body });
    if (method !== "PUT" || !(await meddle(++loads, { forward, response }))) {
      const answer = await forward();
      response.writeHead(answer.status).end(await answer.text());
    }
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => proxy.close().closeAllConnections());
  return `http://127.0.0.1:${proxy.address().port}`;
}

test("live rows give the ledger and figures of files, through lost answers and a kill", async () => {
  const until = "2026-03-04 00:00:00";
  const request = ["simulate", "--pack", "express", "--rows", "2500", "--days", "6"];
  const filed = createProject({ "tallyhouse.yaml": "packs: [express]" });
  expect((await filed.command(...request, "--until", until)).status).toBe(0);
  await filed.deliver({}, { asOf: until });

  const { project, server, environment } = await servingPack("express");
  const times = [];
  const url = await startProxy(server.url, async (load, { forward, response }) => {
    times[load] = performance.now();
    if (load === 2) {
      return response.writeHead(503, { "retry-after": "1" }).end();
    }
    if (load === 4 || load === 8) {
      await forward();
      await (load === 8 ? first.end("SIGKILL") : undefined);
      return response.destroy();
    }
    return false;
  });
  const live = [...request, "--until", until, "--live", "--url", url, "--rate"];
  const first = launch(project.folder, [...live, "1200"], environment);
  expect((await first.end()).stderr).toMatch(/warning: .*HTTP 503[\s\S]*cannot be reached/);
  expect(times[3] - times[2]).toBeGreaterThan(950);

  // Another rate cuts the rows into other rounds.
  const second = await tallyhouse(project.folder, [...live, "100000"], environment);
  expect(second).toMatchObject({ status: 0, stderr: expect.stringContaining("sent earlier") });
  expect(second.stdout).toMatch(/^express_event: [\d,]+ rows to the load route$/m);

  const ledger = await filed.ledger();
  await vi.waitFor(async () => expect(await project.ledger()).toEqual(ledger), PATIENCE);
  const metrics = ["express.ordered", "express.signed", "express.late_rate"];
  const figures = await filed.metrics({ metrics, by: ["day"] });
  expect(figures).toHaveLength(6);
  expect(await project.metrics({ metrics, by: ["day"] })).toEqual(figures);
});

test("without a rate, what is due today is sent at once, and nothing before its time", async () => {
  const { project, server, environment } = await servingPack("vending");
  const request = ["simulate", "--pack", "vending", "--rows", "900", "--days", "3", "--live"];
  const command = launch(project.folder, [...request, "--url", server.url], environment);
  const ledgerOf = (source) => project.ledgerOf(`vending_${source}`);
  await vi.waitFor(async () => expect((await ledgerOf("product")).kept).toBe(18), PATIENCE);
  const { status, stdout, stderr } = await command.end("SIGINT");
  expect([status, stderr]).toEqual([0, expect.stringContaining("Stopped.")]);

  const sent = Number(/^vending_heartbeat: ([\d,]+) row/m.exec(stdout)[1].replace(",", ""));
  await vi.waitFor(async () => {
    const { received = 0, pending } = await ledgerOf("heartbeat");
    expect([received, pending]).toEqual([sent, undefined]);
  }, PATIENCE);
  const now = wallClock(new Date(), "Asia/Shanghai");
  const ahead = `select count(*) from dwd.vending_heartbeat where beat_at > timestamp '${now}'`;
  expect(await project.cells(ahead)).toEqual([[0]]);
});

test("says what is wrong before it simulates", async () => {
  const { project, server, environment } = await servingPack("vending");
  const { token } = await server.client("viewer");
  const request = ["simulate", "--pack", "vending", "--rows", "100", "--url", server.url];
  async function refusal(args, variables) {
    const { status, stdout, stderr } = await tallyhouse(
      project.folder,
      [...request, ...args],
      variables,
    );
    expect(stdout).toBe("");
    return `${status} ${stderr}`;
  }
  expect(await refusal([], environment)).toMatch(/^2 .*--url is for rows that are sent live/);
  expect(await refusal(["--live"], { TALLYHOUSE_TOKEN: "" })).toMatch(/^2 [\s\S]*token create/);
  expect(await refusal(["--live"], { TALLYHOUSE_TOKEN: token })).toMatch(/^2 .*role viewer/);
  expect(await refusal(["--live"], { TALLYHOUSE_TOKEN: "old" })).toMatch(/^1 .*is unknown/);
  await server.stop();
  expect(await refusal(["--live"], environment)).toMatch(/^1 [\s\S]*"tallyhouse serve"/);
});

test("the demo's company goes on while it is served, and counts each row once", async () => {
  // A demo that was first started some hours ago has rows due at once, whatever the time of day.
  const firstStart = wallClock(new Date(Date.now() - 5 * 3_600_000), "Asia/Shanghai");
  const { folder } = createProject(
    { "tallyhouse.yaml": "packs: [vending]", ".tallyhouse/demo-clock": firstStart },
    scratchFolder(),
    null,
  );
  const simulation = { rows: 15_000, days: 28, seed: 1, until: firstStart, daysAfter: 365 };
  function beatsUntil(time) {
    let beats = 0;
    for (const { source, deliveredAt } of playDeliveries(vending, simulation)) {
      if (deliveredAt > time) {
        break;
      }
      beats += source === "vending_heartbeat" ? 1 : 0;
    }
    return beats;
  }
  const dueBeats = () => beatsUntil(wallClock(new Date(), "Asia/Shanghai"));
  async function receivedBeats() {
    const { stdout } = await tallyhouse(folder, ["ledger", "--format", "json"]);
    return JSON.parse(stdout).find(({ source }) => source === "vending_heartbeat").received;
  }

  for (const start of ["first", "second"]) {
    const due = dueBeats();
    expect(due).toBeGreaterThan(beatsUntil(firstStart));
    const demo = launch(folder, ["demo", ".", "--port", "0"]);
    await vi.waitFor(() => expect(demo.output.stderr).toContain("in real time"), PATIENCE);
    const [, url, token] = /(http:\S+)\/#token=(\S+)/.exec(demo.output.stdout);
    const sql = "select count(*) from ods.vending_heartbeat";
    await vi.waitFor(async () => {
      const { body } = await clientOf(url, token).post("/sql", { sql });
      expect(Object.values(body.rows[0])[0]).toBeGreaterThanOrEqual(due);
    }, PATIENCE);
    // Long enough for a start that had lost its place to send the rows again.
    await sleep(start === "second" ? 2000 : 0);
    const { status, stderr } = await demo.end("SIGINT");
    expect([status, stderr]).toEqual([0, expect.not.stringMatching(/error:/)]);
    expect(await receivedBeats()).toBeLessThanOrEqual(dueBeats());
  }
});
