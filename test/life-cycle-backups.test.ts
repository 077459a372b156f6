import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { tablesWithFrozenRows } from "../src/app/life-cycle/restoring.js";
import { openEmbedded } from "../src/engine/duckdb/embedded.js";
import { openEngine } from "../src/engine/open.js";
import { backUp } from "../src/engine/trino/transfer.js";
import { engineSchema } from "../src/project/schemas/engine.js";
import { scratchFolder } from "./support/engine.js";
import {
  archivedIds,
  archiveOf,
  createShop,
  EARLY,
  LATE,
  ordersFile,
  PERSON,
} from "./support/life-cycle.js";

const TOTAL = "select sales from ads.total";
const causesOf = (problems) => problems.map(({ cause }) => cause).join("\n");

async function backUpShop(project) {
  const path = join(scratchFolder(), "shop.backup");
  await project.backup(path);
  return path;
}

/** As a cluster writes one: without the tables that a run can build. */
async function backUpSparingly({ folder }) {
  const scratch = scratchFolder();
  const path = join(scratch, "shop.backup");
  const directory = join(folder, ".tallyhouse");
  const config = engineSchema.parse({});
  const options = { config, timezone: "Asia/Shanghai", directory, access: "read" };
  const [engine, local] = [await openEngine(options), await openEmbedded(options, scratch)];
  await engine.read((reader) =>
    backUp(reader, local, path, { scratch, irreplaceable: tablesWithFrozenRows }),
  );
  local.close();
  await engine.close();
  return path;
}

test("a move between engines keeps frozen days, and expired ones stay closed", async () => {
  const project = await createShop();
  await project.deliver({}, LATE);
  await project.restore(await backUpSparingly(project));
  expect(await project.cells("select name from meta.tables")).toEqual([["dws.sales_day"]]);

  const more = ordersFile("7,li-na,7,2026-03-02 10:00", "8,li-na,600000,2026-03-04 10:00");
  await project.deliver({ "inbox/orders/b.csv": more }, LATE);
  expect(await project.cells(TOTAL)).toEqual([["654335.00"]]);
  expect(await project.ledgerOf("orders")).toEqual({
    received: 9,
    kept: 3,
    rejected: 2,
    expired: 4,
  });
  await project.expectVerified();
  expect((await project.deliver({}, LATE)).built).toEqual([]);
});

test("days that expire again after a restore neither lose nor double archived rows", async () => {
  const project = await createShop();
  const backup = await backUpShop(project);
  await project.deliver({ "inbox/orders/b.csv": ordersFile("7,li-na,7,2026-03-01") }, LATE);
  rmSync(join(project.folder, "inbox/orders/b.csv"));
  await project.restore(backup);
  await project.deliver({ "inbox/orders/c.csv": ordersFile("8,li-na,8,2026-03-01") }, LATE);
  expect(await archivedIds(project)).toEqual([[1], [2], [3], [7], [8]]);
  expect(archiveOf(project)).toEqual([
    "2026-03-01.parquet",
    "2026-03-01_1.parquet",
    "2026-03-02.parquet",
  ]);
});

test("a restore tells of the erasures that it undoes, and keeps those that it has", async () => {
  const project = await createShop();
  const before = await backUpShop(project);
  await project.erase("orders", PERSON);
  const after = await backUpShop(project);

  await project.restore(after);
  expect(project.warnings).toEqual([]);
  await project.deliver({ "inbox/orders/b.csv": ordersFile("4,wang-lei,1,2026-03-04") }, EARLY);
  expect(await project.cells(TOTAL)).toEqual([["50325.00"]]);

  const { stderr } = await project.command("restore", before);
  expect(stderr).toContain("The backup is older than an erasure from orders");
});

test("a restore tells of frozen days under a model's earlier name, which rename saves", async () => {
  const project = await createShop();
  await project.deliver({}, LATE);
  const backup = await backUpShop(project);
  await project.rename("dws.sales_day", "dws.daily");
  await project.restore(backup);
  expect(causesOf(project.warnings)).toContain("frozen days of dws.sales_day");

  await project.rename("dws.sales_day", "dws.daily");
  expect((await project.deliver({}, { ...LATE, full: true })).warnings).toEqual([]);
  expect(await project.cells(TOTAL)).toEqual([["54335.00"]]);
});
