// Each archive in stored/ is a project as `npm run sample` left it in that version.
import { createWriteStream, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { describe, expect, test } from "vitest";
import { openPromise } from "yauzl";
import { VERSION } from "../../src/support/package.js";
import { scratchFolder } from "../support/engine.js";
import { createProject, ROOT } from "../support/project.js";
import { clientOf, createClock, startServer } from "../support/server.js";

const STORED = join(ROOT, "test/compatibility/stored");
const HEADER = "id,store,phone,status,amount,ordered_at,updated_at\n";

async function unpack(archive) {
  const folder = scratchFolder();
  const project = createProject({}, folder);
  const zip = await openPromise(join(STORED, archive));
  for await (const entry of zip.eachEntry()) {
    const path = join(folder, entry.fileName);
    mkdirSync(dirname(path), { recursive: true });
    await pipeline(await zip.openReadStreamPromise(entry), createWriteStream(path));
  }
  return { project, kept: JSON.parse(readFileSync(join(folder, "kept.json"), "utf8")) };
}

async function salesOf(project) {
  const [row] = await project.metrics({ metrics: ["sample.sales"] });
  return row["sample.sales"];
}

test("this version has its sample", () => {
  expect(readdirSync(STORED)).toContain(`${VERSION}.zip`);
});

describe.each(readdirSync(STORED))("the warehouse of %s", (archive) => {
  test("opens whole, and verifies", async () => {
    const { project, kept } = await unpack(archive);
    for (const [sql, rows] of Object.entries(kept.queries)) {
      expect(await project.query(sql), sql).toEqual(rows);
    }
    expect(await project.ledger({ batches: true })).toMatchObject(kept.batches);
    expect(await project.rejects()).toMatchObject(kept.rejects);
    expect(await salesOf(project)).toBe("31.50");
    expect(await project.dictionary(["sample.sales"])).toMatchObject([{ status: "approved" }]);
    await project.expectVerified();
  });

  test("goes on from where it was", async () => {
    const { project } = await unpack(archive);
    const erased = "3,S2,13800000003,2,40.00,2026-03-01 10:00,2026-03-04 10:00\n";
    const fresh = "9,S2,13800000001,1,1000.00,2026-03-04 10:00,2026-03-04 10:00\n";
    await project.deliver(
      {
        "maps/status.csv": "code,value\n1,open\n2,paid\n9,refunded\n",
        "inbox/orders/5.csv": HEADER + erased + fresh,
      },
      { asOf: "2026-03-05" },
    );
    // The held file counts now. What was undone or erased stays out, and a known phone is no new one.
    expect(await project.metrics({ metrics: ["sample.sales", "sample.customers"] })).toEqual([
      { "sample.sales": "1331.50", "sample.customers": 5 },
    ]);
    expect(await project.cells("select day, visits from dws.visit_day order by day")).toEqual([
      ["2026-01-05", 1],
      ["2026-03-01", 1],
    ]);
    expect(await project.ledgerOf("visits")).toEqual({ received: 2, kept: 1, expired: 1 });
    await project.expectVerified();
  });

  test("has its users, runs, alerts and labels", async () => {
    const { project, kept } = await unpack(archive);
    const server = await startServer(project, createClock("2026-03-04 12:00"));
    const credentials = { name: "east", password: kept.password };
    const session = await clientOf(server.url).post("/session", credentials);
    const east = clientOf(server.url, session.body.token);
    expect(await east.rows("/metrics/query?metrics=sample.sales&by=store")).toEqual([
      ["S1", "11.50"],
    ]);

    const owner = clientOf(server.url, kept.token);
    expect(await server.states()).toContain("failed");
    expect((await owner.get("/alerts")).text).toContain("large_sales");
    const row = "10,S1,1,1,1,2026-03-04 10:00,2026-03-04 10:00\n";
    const again = await owner.call("PUT", "/sources/orders/load", HEADER + row, { label: "first" });
    expect(again.body).toMatchObject({ repeated: true });
  });
});
