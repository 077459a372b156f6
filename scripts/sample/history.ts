// Takes the sample project through all that leaves a record of its own, short of other systems.
import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { openProject } from "../../src/index.js";
import { PACKAGE_FOLDER } from "../../src/support/package.js";
import { writeFiles } from "../services/processes.js";

const COMMAND = join(PACKAGE_FOLDER, "dist/src/cli/bin.cjs");
const POLL_MILLISECONDS = 200;

const lines = (...rows: string[]) => `${rows.join("\n")}\n`;
const orders = (...rows: string[]) =>
  lines("id,store,phone,status,amount,ordered_at,updated_at", ...rows);

const FIRST = {
  "inbox/stores/1.csv": lines(
    "store,province,manager",
    "S1,浙江,east",
    "S2,四川,west",
    "S3,四川,west",
  ),
  "inbox/visits/1.csv": lines("id,visited_at", "1,2026-01-05 09:00", "2,2026-03-01 09:00"),
  "inbox/orders/1.csv": orders(
    "1,S1,13800000001,1,10.00,2026-03-01 08:00,2026-03-01 08:00",
    "2,S2,13800000002,1,20.00,2026-03-01 09:00,2026-03-01 09:00",
    "3,S2,13800000003,1,40.00,2026-03-01 10:00,2026-03-01 10:00",
    "4,S1,13800000001,1,much,2026-03-01 11:00,2026-03-01 11:00",
  ),
};

/** A snapshot that deletes, a correction, a file to take back, and one that is held. */
const SECOND = {
  "inbox/stores/2.csv": lines("store,province,manager", "S1,浙江,east", "S2,四川,west"),
  "inbox/orders/2.csv": orders("1,S1,13800000001,2,11.00,2026-03-01 08:00,2026-03-02 08:00"),
  "inbox/orders/3.csv": orders("5,S1,13800000005,1,5000.00,2026-03-02 08:00,2026-03-02 08:00"),
  "inbox/orders/4.csv": orders(
    "6,S2,13800000006,9,100.00,2026-03-02 09:00,2026-03-02 09:00",
    "7,S2,13800000007,9,200.00,2026-03-02 10:00,2026-03-02 10:00",
  ),
};

const LOAD = orders("8,S1,13800000008,1,0.50,2026-03-02 11:00,2026-03-02 11:00");

/** Gives what is needed to sign in to it. */
export async function liveThrough(folder: string) {
  cpSync(join(PACKAGE_FOLDER, "scripts/sample/project"), folder, { recursive: true });
  const warehouse = openProject(folder, { now: () => new Date("2026-03-03T04:00:00Z") });
  for (const files of [FIRST, SECOND]) {
    writeFiles(folder, files);
    await warehouse.run();
  }
  const batches = await warehouse.ledger({ batches: true });
  await warehouse.undo(
    Number(batches.find(({ origin }) => origin === "inbox/orders/3.csv")?.batch),
  );
  await warehouse.erase("orders", { where: { phone: ["13800000003"] } });
  await warehouse.decideMetrics({ status: "approved", metrics: ["sample.sales"], by: "finance" });

  const command = (...args: string[]) =>
    execFileSync(process.execPath, [COMMAND, ...args], { cwd: folder, encoding: "utf8" }).trim();
  const token = command("token", "create", "owner", "--role", "admin");
  const password = command("user", "create", "east", "--role", "viewer", "--policy", "stores");

  const server = await warehouse.serve({ port: 0 });
  const headers = { authorization: `Bearer ${token}`, label: "first" };
  const ask = async (path: string, request?: RequestInit) =>
    (await fetch(`${server.url}/api/v1/${path}`, { headers, ...request })).text();
  async function waitFor(path: string, text: string): Promise<void> {
    const patience = AbortSignal.timeout(60_000);
    while (!(await ask(path)).includes(text)) {
      await sleep(POLL_MILLISECONDS, undefined, { signal: patience });
    }
  }
  await ask("sources/orders/load", { method: "PUT", body: LOAD });
  await waitFor("metrics/query?metrics=sample.sales", "31.50");
  await ask("runs", { method: "POST" });
  await waitFor("runs", '"failed"');
  await waitFor("alerts", "large_sales");
  await server.stop();
  await warehouse.compact();
  return { token, password };
}
