// npm run sample: keeps a small warehouse, as this version writes it, for later versions to open.
import { createWriteStream, existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { globSync } from "tinyglobby";
import { ZipFile } from "yazl";
import { openProject } from "../../src/index.js";
import { PACKAGE_FOLDER, VERSION } from "../../src/support/package.js";
import { liveThrough } from "./history.js";

const TARGET = join(PACKAGE_FOLDER, "test/compatibility/stored", `${VERSION}.zip`);
const TABLES = ["dwd.orders", "dwd.orders_history", "dwd.stores", "dwd.visits", "dws.visit_day"];

if (existsSync(TARGET)) {
  throw new Error(`${TARGET} exists. That of a released version must stay as it is.`);
}
const folder = mkdtempSync(join(tmpdir(), "tallyhouse-"));
const secrets = await liveThrough(folder);

const warehouse = openProject(folder);
const queries: Record<string, unknown> = {};
for (const sql of TABLES.map((table) => `select * from ${table} order by all`)) {
  queries[sql] = await warehouse.query(sql);
}
const batches = await warehouse.ledger({ batches: true });
const kept = { ...secrets, queries, batches, rejects: await warehouse.rejects() };
writeFileSync(join(folder, "kept.json"), JSON.stringify(kept, null, 2));

const archive = new ZipFile();
for (const name of globSync("**", { cwd: folder, dot: true }).sort()) {
  archive.addFile(join(folder, name), name);
}
archive.end();
await pipeline(archive.outputStream, createWriteStream(TARGET));
rmSync(folder, { recursive: true });
