import "./support/few-are-many.js";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { createProject, model } from "./support/project.js";

const CLOCK = "2028-02-29 12:00:00";
const DAYS = ["2027-02-27", "2027-02-28", "2027-12-31", "2028-01-03", "2028-02-01", "2028-02-28"];
const ALL_DAYS = [...DAYS, "2028-02-29", "2028-03-01"];

const SOURCES = {
  "sources/lines.yaml": `
    key: [id]
    deleted: is_void
    columns:
      id: integer
      receipt: text
      shop_id: text
      item_id: text
      amount: decimal(9,2)
      sold_at: timestamp
      returned_at: timestamp
      is_void: boolean`,
  "sources/shops.yaml": "key: [shop_id]\ncolumns: { shop_id: text, name: text, city_id: text }",
  "sources/cities.yaml": "key: [city_id]\ncolumns: { city_id: text, region: text }",
  "sources/items.yaml":
    "key: [item_id]\ncolumns: { item_id: text, name: text, kind: text, price: integer }",
  "models/dim/item.sql": model("kind: view\nkey: [item_id]", "select * from dwd.items"),
  "models/dwd/line_view.sql": model("kind: view", "select * from dwd.lines"),
};

const SHARED = {
  model: "dwd.lines",
  time: "sold_at",
  dimensions: {
    shop: { column: "shop_id", table: "dwd.shops" },
    city: { column: "shop.city_id", table: "dwd.cities" },
    item: { column: "item_id", table: "dim.item" },
    is_large: "amount > 5",
  },
};
const held = { until: "returned_at" };
const FLOWS = {
  sales: { sum: "amount" },
  at_price: { sum: "amount * item.price", where: "amount > 2 -- not the small ones" },
  lines: { count: "*" },
  mean: { average: "amount" },
  dear: { share: "item.price > 1" },
  least: { min: "amount" },
  most: { max: "amount", where: "item.kind = 'a'" },
};
const KINDS = { kinds: { count_distinct: "item.kind", where: "amount > 3" } };
const RECEIPTS = {
  receipts: { count_distinct: "receipt" },
  ticket: { per: ["receipt"], average: "sum(amount)" },
  longest: { per: ["receipt"], max: "count(*)" },
};
const BALANCES = {
  held: { sum: "amount * item.price", balance: held, where: "amount > 1" },
  opening: { count: "*", balance: { ...held, at: "start" } },
  mean_held: { average: "amount", balance: held },
  kinds_held: { count_distinct: "item.kind", balance: held, where: "item.price > 1" },
};
const OTHERS = {
  to_date: { sum: "amount", balance: "running" },
  viewed: { sum: "amount", model: "dwd.line_view" },
};
const BASES = { ...FLOWS, ...KINDS, ...RECEIPTS, ...BALANCES, ...OTHERS };

/** The metrics twice over. Only those of one prefix are summarised. */
function metricsOf(prefix) {
  const named = Object.entries(BASES).map(([name, own]) => [`${prefix}.${name}`, own]);
  const formula = `either(${prefix}.kinds, ${prefix}.kinds_held) - ${prefix}.mean`;
  const metrics = { ...Object.fromEntries(named), [`${prefix}.mixed`]: { formula } };
  return stringify({ ...SHARED, metrics });
}

const fast = (metrics) => Object.keys(metrics).map((name) => `fast.${name}`);
const SUMMARIES = {
  by_shop: { metrics: fast(FLOWS), by: ["shop_id"] },
  by_kind: { metrics: fast({ ...FLOWS, ...KINDS }), by: ["item.kind", "city.region"] },
  receipts: { metrics: fast(RECEIPTS), by: ["shop_id"] },
  held: { metrics: fast(BALANCES), by: ["shop_id", "item.kind"] },
  to_date: { metrics: ["fast.to_date"], by: ["item_id"] },
  viewed: { metrics: ["fast.viewed"], inputs: { "dwd.lines": "cast(sold_at as date)" } },
};

function createShop(summaries = SUMMARIES) {
  return createProject({
    ...SOURCES,
    "metrics/fast.yaml": metricsOf("fast"),
    "metrics/slow.yaml": metricsOf("slow"),
    "metrics/summaries.yaml": stringify({ summaries }),
  });
}

const LINE = "id,receipt,shop_id,item_id,amount,sold_at,returned_at,is_void";
const csv = (header, rows) => `${[header, ...rows.map((row) => row.join())].join("\n")}\n`;
const oneOf = (...values) => fc.constantFrom(...values);
const moment = fc
  .tuple(oneOf(...ALL_DAYS), oneOf("00:00:00", "09:30:00", "11:00:00", "23:59:59"))
  .map((parts) => parts.join(" "));

const line = fc
  .record({
    id: fc.integer({ min: 1, max: 60 }),
    till: oneOf("x", "y"),
    isStray: fc.integer({ min: 0, max: 40 }).map((draw) => draw === 20),
    shop: oneOf("s1", "s2", "s3", ""),
    item: oneOf("i1", "i2", "i3", "i4", ""),
    amount: oneOf("", "0", "1.50", "3.25", "-4", "8"),
    sold: moment,
    returned: fc.oneof(fc.constant(""), moment),
    isVoid: oneOf(false, false, false, false, true),
  })
  .map(({ id, till, isStray, shop, item, amount, sold, returned, isVoid }) => {
    const receipt = isStray ? "stray" : `${sold.slice(0, 10)}${shop}${till}`;
    return [id, receipt, shop, item, amount, sold, returned, isVoid];
  });
const few = (row) => fc.array(row, { maxLength: 4 });
const delivery = fc.record({
  lines: fc.array(line, { minLength: 5, maxLength: 30, size: "max" }),
  shops: few(fc.tuple(oneOf("s1", "s2"), oneOf("Ash", "Elm"), oneOf("c1", "c2"))),
  cities: few(fc.tuple(oneOf("c1", "c2"), oneOf("north", "south", ""))),
  items: few(fc.tuple(oneOf("i1", "i2", "i3"), oneOf("Cap"), oneOf("a", "b"), oneOf("", 1, 2))),
});
const HEADERS = {
  lines: LINE,
  shops: "shop_id,name,city_id",
  cities: "city_id,region",
  items: "item_id,name,kind,price",
};

const request = fc
  .record({
    metrics: fc.shuffledSubarray([...Object.keys(BASES), "mixed"], { minLength: 1, maxLength: 4 }),
    grain: oneOf([], [], ["day"], ["week"], ["month"], ["year"]),
    dimensions: fc.subarray(["shop", "name", "region", "kind", "item_name"], { maxLength: 2 }),
    range: oneOf([], ["2028-01-01", "2028-02-29"], ["2028-02-28", "2028-03-01"], ["2027-02-28"]),
    where: oneOf({}, {}, {}, { shop: ["s1", null] }, { kind: "a" }, { is_large: true }),
    compare: oneOf(undefined, "prev", "yoy"),
    sameTime: fc.boolean(),
  })
  .map(({ grain, dimensions, range: [from, to], compare, ...rest }) => ({
    ...rest,
    by: [...grain, ...dimensions],
    from,
    to,
    compare: from || grain.length > 0 ? compare : undefined,
  }));

/** Doubles may differ in their last digits. */
function cellsOf(rows) {
  const rounded = (value) => (typeof value === "number" ? Number(value.toFixed(9)) + 0 : value);
  return rows.map((row) => Object.values(row).map(rounded));
}

const under = (prefix, asked) => ({
  ...asked,
  metrics: asked.metrics.map((name) => `${prefix}.${name}`),
});

async function summariesIn(project, asked) {
  const sql = await project.metricSql(under("fast", asked));
  return [...new Set([...sql.matchAll(/"dws"\."(\w+)"/g)].map(([, name]) => name))];
}

async function expectAlike(project, asked) {
  const fromSummaries = await project.metrics(under("fast", asked));
  const fromDetail = await project.metrics(under("slow", asked));
  expect(cellsOf(fromSummaries), JSON.stringify(asked)).toEqual(cellsOf(fromDetail));
}

const SEEDS = Array.from({ length: Number(process.env.PROPERTY_SEEDS ?? 1) }, (_, at) => at + 1);

test.each(SEEDS)("answers from summaries equal answers from detail (seed %i)", async (seed) => {
  const project = createShop();
  const used = new Set();
  for (const [round, delivered] of fc.sample(delivery, { seed, numRuns: 6 }).entries()) {
    for (const [source, rows] of Object.entries(delivered).filter(([, own]) => own.length > 0)) {
      project.write({ [`inbox/${source}/${round}.csv`]: csv(HEADERS[source], rows) });
    }
    // In one round the summaries are left behind, and must catch up in the next.
    await project.deliver({}, { asOf: CLOCK, select: round === 3 ? "dwd.*" : undefined });
    for (const asked of fc.sample(request, { seed: seed * 100 + round, numRuns: 10 })) {
      await expectAlike(project, asked);
      for (const name of used.size < 5 ? await summariesIn(project, asked) : []) {
        used.add(name);
      }
    }
  }
  await project.expectVerified();
  expect(used.size).toBeGreaterThanOrEqual(5);
});

describe("a summary", () => {
  const lines = (...rows) => ({ [`inbox/lines/${rows[0][0]}.csv`]: `${LINE}\n${rows.join("\n")}` });
  const slicesIn = ({ built }, name) => built.find((table) => table.name === name)?.slices;

  async function createFilledShop() {
    const project = createShop();
    const rows = DAYS.map((day, at) => `${at},r${at},s${at % 2},i${at},4,${day} 10:00:00,,false`);
    await project.deliver(
      { ...lines(...rows), "inbox/items/a.csv": `${HEADERS.items}\ni1,Cap,a,2\ni2,Hat,a,3` },
      { asOf: CLOCK },
    );
    return project;
  }

  test("is used only where it is exact, and is rebuilt only for the days that change", async () => {
    const project = await createFilledShop();
    const used = (metric, asked) => summariesIn(project, { metrics: [metric], ...asked });
    const deliver = (files, options) => project.deliver(files, { asOf: CLOCK, ...options });
    expect(await used("sales", { by: ["region"] })).toHaveLength(1);
    expect(await used("sales", { by: ["kind"] })).toEqual(["by_kind"]);
    expect(await used("sales", { by: ["hour"] })).toEqual([]);
    expect(await used("sales", { by: ["kind", "shop"] })).toEqual([]);
    expect(await used("sales", { where: { is_large: true } })).toEqual([]);

    const renamed = await deliver({ "inbox/items/b.csv": `${HEADERS.items}\ni1,Beret,a,2` });
    expect(slicesIn(renamed, "dws.by_kind")).toBeUndefined();
    const repriced = await deliver({ "inbox/items/c.csv": `${HEADERS.items}\ni1,Beret,a,5` });
    expect(slicesIn(repriced, "dws.by_kind")).toBe(1);
    const closed = await deliver(lines(`1,r1,s1,i1,4,${DAYS[1]} 10:00:00,2028-02-29,false`));
    expect(slicesIn(closed, "dws.held")).toBe(1);

    // The receipt r5 now lies in two days.
    await deliver(lines("7,r5,s1,i1,4,2028-02-29 00:00:01,,false"));
    expect(await used("receipts", { from: "2028-02-01" })).toEqual([]);
    expect(await used("receipts", { to: "2028-02-01" })).toEqual(["receipts"]);
    expect(await project.metrics({ metrics: ["fast.receipts"] })).toEqual([{ "fast.receipts": 6 }]);

    await deliver(lines("8,r8,s1,i1,4,2028-02-29 00:00:01,,false"), { select: "dwd.lines" });
    expect(await used("sales", {})).toEqual([]);
    expect(await project.metrics({ metrics: ["fast.sales"] })).toEqual([{ "fast.sales": "32.00" }]);
  });

  test("of fewer rows is preferred", async () => {
    const metrics = ["fast.sales"];
    const project = createShop({ fine: { metrics, by: ["shop_id"] }, coarse: { metrics } });
    await project.deliver(lines("1,r,s1,i,4,2028-02-01,,", "2,r,s2,i,4,2028-02-01,,"));
    expect(await summariesIn(project, { metrics: ["sales"] })).toEqual(["coarse"]);
    expect(await summariesIn(project, { metrics: ["sales"], by: ["name"] })).toEqual(["fine"]);
  });

  test.each([
    [{ metrics: ["fast.mixed"] }, "it is a formula"],
    [{ metrics: ["fast.sales", "fast.held"] }, "other rows than fast.sales"],
    [{ metrics: ["fast.receipts"], by: ["item.kind"] }, "only by its model's own columns"],
    [{ metrics: ["fast.sales"], by: ["itme.kind"] }, "it joins no table for itme.kind"],
    [{ metrics: ["fast.sales"], by: ["colour"] }, "colour"],
    [{ metrics: ["fast.sale"] }, 'There is no metric "fast.sale"'],
  ])("that cannot be kept is refused: %j", async (summary, cause) => {
    const { problems } = await createShop({ wrong: summary })
      .check()
      .catch((error) => error);
    expect(problems).toMatchObject([
      {
        place: { file: "metrics/summaries.yaml", line: expect.any(Number) },
        cause: expect.stringContaining(cause),
      },
    ]);
  });
});
