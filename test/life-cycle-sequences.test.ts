// Deliveries, expiry, erasures, decisions, renames and restores, in a seeded order.
import "./support/few-are-many.js";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createShop, ordersFile } from "./support/life-cycle.js";
import { seededRandom } from "./support/project.js";

const SEEDS = Array.from({ length: Number(process.env.PROPERTY_SEEDS ?? 1) }, (_, at) => at + 1);
const STEPS = 16;

const METRICS = `
  model: dwd.orders
  time: ordered_at
  metrics:
    plain.sales: { sum: amount }
    plain.buyers: { count_distinct: customer }
    fast.sales: { sum: amount }
    fast.buyers: { count_distinct: customer }
  summaries:
    sales: { metrics: [fast.sales], by: [customer] }
    buyers: { metrics: [fast.buyers] }`;

const dayOf = (number) => new Date(Date.UTC(2026, 2, number)).toISOString().slice(0, 10);

function stepsOn(project, world, random) {
  const below = (limit) => Math.floor(random() * limit);
  const run = (options = {}) => project.deliver({}, { asOf: dayOf(world.today), ...options });
  async function anyBatch() {
    const [[last]] = await project.cells("select max(id) from meta.batches");
    return 1 + below(last);
  }
  return {
    async deliver() {
      const row = () =>
        `${below(40)},person-${below(8)},${below(20) ? below(1000) : "x"},${dayOf(world.today - below(13))}`;
      world.files += 1;
      const file = ordersFile(...Array.from({ length: 8 }, row));
      project.write({ [`inbox/orders/b${world.files}.csv`]: file });
      // Models fall behind, and old rows must wait for them.
      await run(below(3) ? {} : { select: "dwd.orders" });
    },
    async wait() {
      world.today += 1 + below(4);
      await run({ full: below(3) === 0 });
    },
    async erase() {
      const customer = `person-${below(8)}`;
      const ofPerson = `select id from dwd.orders_history where customer = '${customer}'`;
      world.erased.push(...(await project.cells(ofPerson)).flat());
      expect(await project.erase("orders", { where: { customer } })).toMatchObject({ ok: true });
    },
    undo: async () => project.undo(await anyBatch()),
    accept: async () => project.accept(await anyBatch()),
    async rename() {
      const to = `dws.days_${below(1e6)}`;
      await project.rename(world.model, to);
      world.model = to;
    },
    async restore() {
      const backup = join(project.folder, "shop.backup");
      await project.backup(backup);
      await project.restore(backup);
    },
  };
}

async function expectSound(project, world) {
  const [{ expiredBefore }] = await project.retention();
  const days = await project.cells(`select day, sales from ${world.model} order by day`);
  const isFrozen = ([day]) => day < (world.expiredBefore ?? "");
  expect(days.filter(isFrozen)).toEqual(world.days.filter(isFrozen));
  Object.assign(world, { days, expiredBefore });

  const present = (await project.cells("select id from dwd.orders_history")).flat();
  expect(present.filter((id) => world.erased.includes(id))).toEqual([]);
  for (const by of [[], ["day"]]) {
    const ask = async (way) =>
      (await project.metrics({ metrics: [`${way}.sales`, `${way}.buyers`], by })).map(
        Object.values,
      );
    expect(await ask("fast")).toEqual(await ask("plain"));
  }
}

test.each(SEEDS)("frozen days stay, erased keys stay out and summaries agree: %i", async (seed) => {
  const project = await createShop({ "metrics/shop.yaml": METRICS });
  const random = seededRandom(seed);
  const world = { today: 10, files: 0, model: "dws.sales_day", days: [], erased: [] };
  const steps = stepsOn(project, world, random);
  const choices = ["deliver", "deliver", "wait", ...Object.keys(steps)];
  for (let step = 0; step < STEPS; step += 1) {
    await steps[choices[Math.floor(random() * choices.length)]]();
    await expectSound(project, world);
  }
  await steps.wait();
  await expectSound(project, world);
  await project.expectVerified();
});
