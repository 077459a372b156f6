// The first two guarantees: whatever happens, the ledger adds up and the tables equal a rebuild.
import "../support/few-are-many.js";
import { describe, expect, test } from "vitest";
import { createProject, model, seededRandom } from "../support/project.js";
import { expectedOrders } from "./by-hand.js";
import { FIRST_EDITION, shopFiles } from "./shop.js";

const SEEDS = Number(process.env.PROPERTY_SEEDS ?? 3);
const STEPS = Number(process.env.PROPERTY_STEPS ?? 14);
const DAYS = ["2026-01-05", "2026-01-06", "2026-02-10", "2026-03-01", null];
const STORES = ["A", "B", "C", null];

function toCsv(rows) {
  const lines = [Object.keys(rows[0]), ...rows.map(Object.values)];
  return lines.map((cells) => cells.join(",")).join("\n");
}

/** Plays seeded mishaps on the shop, and yields after each with what should now be published. */
async function* mishaps(seed, overrides = {}) {
  const random = seededRandom(seed);
  const pick = (choices) => choices[Math.floor(random() * choices.length)];
  const upTo = (most) => 1 + Math.floor(random() * most);
  const project = createProject();
  const batches = [];
  let edition = FIRST_EDITION;
  let files = 0;

  function edit(changes) {
    edition = { ...edition, ...changes };
    project.write({ ...shopFiles(edition), ...overrides });
  }

  function deliverOrders() {
    const repeated = batches.length > 0 ? [pick(pick(batches).rows)] : [];
    const fresh = Array.from({ length: upTo(8) }, () => ({
      order_id: random() < 0.05 ? "TEST" : `O${upTo(9)}`,
      version: upTo(6),
      store_id: pick(STORES),
      status: pick(["N", "N", "P", "P", "R", null]),
      amount: pick([upTo(100), upTo(100), upTo(50), upTo(50), null, "1.5"]),
      ordered_on: pick(DAYS),
      paid_on: pick(DAYS),
      is_deleted: random() < 0.15,
    }));
    const rows = [...repeated, ...fresh];
    const file = `inbox/orders/${100 + files++}.csv`;
    batches.push({ file, rows, isUndone: false });
    project.write({ [file]: toCsv(rows) });
  }

  function deliverStores() {
    const present = ["A", ...["B", "C"].filter(() => random() < 0.7)];
    const rows = present.map((store_id) => ({ store_id, region: pick(["North", "South"]) }));
    project.write({ [`inbox/stores/${100 + files++}.csv`]: toCsv(rows) });
  }

  async function reverseDecision() {
    const batch = pick(batches);
    const landed = await project.ledger({ batches: true });
    const { batch: id } = landed.find(({ origin }) => origin === batch.file);
    await (batch.isUndone ? project.accept(id) : project.undo(id));
    batch.isUndone = !batch.isUndone;
  }

  const events = [
    deliverOrders,
    deliverOrders,
    deliverOrders,
    deliverStores,
    reverseDecision,
    () => edit({ keep: pick(["latest", "earliest", "latest_non_null"]) }),
    () => edit({ codes: pick([FIRST_EDITION.codes, { N: "new", P: "new", R: "returned" }]) }),
    () => edit({ mostAmount: pick([60, 90, 100]), largeAmount: upTo(80) }),
    () => edit({ countsNew: !edition.countsNew }),
    // Changes must outlive a run that leaves tables out, and one that fails.
    async () => {
      deliverOrders();
      await project.run({ select: pick(["dwd.orders", "dws.store_day"]) });
      deliverOrders();
    },
    async () => {
      deliverOrders();
      edit({ isBroken: true });
      await project.run();
      edit({ isBroken: false });
    },
  ];

  edit({ keep: ["latest", "earliest", "latest_non_null"][seed % 3] });
  deliverStores();
  for (let step = 0; step < STEPS; step++) {
    await (step < 2 ? deliverOrders : pick(events))();
    const report = await project.run({ asOf: `2026-02-${10 + step} 04:00` });
    yield { project, report, expected: expectedOrders(batches, edition) };
  }
}

test.each(Array.from({ length: SEEDS }, (_, at) => at + 1))(
  "after every mishap of seed %i, the tables equal a rebuild and the ledger adds up",
  async (seed) => {
    for await (const { project, report, expected } of mishaps(seed)) {
      expect(report.failures).toEqual([]);
      expect(await project.query("select * from dwd.orders order by 1")).toEqual(expected.rows);
      expect(await project.ledgerOf("orders")).toEqual(expected.ledger);
      await project.expectVerified();
    }
  },
);

describe("a wrong slice mapping", () => {
  async function firstComplaint(header, sql, files = {}) {
    const wrong = { ...files, "models/dws/wrong.sql": model(header, sql) };
    for await (const { project, report } of mishaps(1, wrong)) {
      const [complaint] = report.ok ? (await project.verify()).differences : report.failures;
      if (complaint) {
        return complaint.cause;
      }
    }
    return "none";
  }

  test("is caught when it names the wrong column", async () => {
    const complaint = await firstComplaint(
      "slice: [day]\ninputs: { dwd.orders: [paid_on] }",
      "select ordered_on as day, sum(amount) as sales from dwd.orders group by 1",
    );
    expect(complaint).toMatch(/dws.wrong (gave rows outside|comes out differently)/);
  });

  test("is caught when a slice depends on its neighbours", async () => {
    const complaint = await firstComplaint(
      "slice: [day]\ninputs: { dwd.orders: [ordered_on] }",
      `select ordered_on as day, sum(count(*)) over (order by ordered_on) as orders_so_far
       from dwd.orders group by 1`,
      { "inbox/orders/0.csv": "order_id,version,ordered_on\nX,1,2026-01-01\nY,1,2026-01-02" },
    );
    expect(complaint).toMatch(/dws.wrong (comes out differently|differs from a rebuild)/);
  });
});
