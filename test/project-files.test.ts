import { describe, expect, test } from "vitest";
import { createProject, model } from "./support/project.js";

const ORDERS = "key: [id]\ncolumns:\n  id: text\n  amount: integer\n  day: date\n";

/** Each mistake as `file:line cause remedy`. */
async function mistakesIn(files) {
  const project = createProject({ "sources/orders.yaml": ORDERS, ...files });
  const error = await project.check().then(
    () => ({ problems: [] }),
    (thrown) => thrown,
  );
  return error.problems.map(
    ({ place, cause, remedy }) => `${place.file}:${place.line} ${cause} ${remedy}`,
  );
}

test.each([
  ["tallyhouse.yaml", "name: a\ntimzone: UTC", 2, 'Did you mean "timezone"?'],
  ["tallyhouse.yaml", "timezone: Beijing", 1, "Asia/Shanghai"],
  ["tallyhouse.yaml", "packs: [expres]", 1, 'Did you mean "express"?'],
  [
    "tallyhouse.yaml",
    "packs: [express]\nsettings:\n  express: { stranded_hour: 1 }",
    3,
    "express.stranded_hours",
  ],
  ["tallyhouse.yaml", "engine:\n  type: spark", 2, "Choose duckdb or trino"],
  ["tallyhouse.yaml", `name: a\nengine: { memory: "$\{NOT_SET}" }`, 2, "NOT_SET=... to .env"],
  ["sources/a.yaml", "columns:\n  a: text\n b: text", 3, ""],
  ["sources/a.yaml", "columns:\n  a: text\n  b: varchar", 3, "Use text, integer"],
  ["sources/a.yaml", "columns: { a: text }\nkey: [b]", 2, '"b"'],
  ["sources/a.yaml", "columns:\n  a: { type: text, map: nowhere }", 2, "nowhere"],
  ["sources/a.yaml", "columns:\n  a: { type: integer, default: many }", 2, "many"],
  ["sources/a.yaml", "columns: { amount: integer }\nrules:\n  sane: amont > 0", 3, "amount"],
  ["sources/a.yaml", "columns: { a: text }\nhistory: true", 2, "key"],
  [
    "sources/a.yaml",
    "columns: { a: text }\nfrom:\n  catalog: hive",
    2,
    "does not say what it reads",
  ],
  ["sources/a.yaml", "columns: { a: text }\nfrom:\n  table: a.b\n  catalog: hive", 4, "Trino"],
  ["maps/a.csv", "code,value\n1,a\n1,b", 3, '"1"'],
  ["models/dws/a.sql", "select *\nfrom dwd.order", 2, 'Did you mean "dwd.orders"?'],
  ["models/dws/a.sql", model("key: [id]", "select id,\n  amont from dwd.orders"), 5, "amount"],
  ["models/dws/a.sql", "select 1 as a,\n  now() as b", 2, "as_of()"],
  ["models/dws/a.sql", "select id from dwd.orders\nusing sample 5", 2, "hash of the key"],
  [
    "metrics/a.yaml",
    "model: dwd.orders\ndimensions:\n  parent: { column: amount, table: dwd.orders }\nmetrics: { a: { count: id }, b: { sum: amount } }",
    3,
    "try_cast(amount as varchar)",
  ],
  ["tallyhouse.yaml", `name: a\ntimezone: "$\{NOT_SET}"`, 2, "NOT_SET=... to .env"],
  ["models/dws/a.sql", "select setting('shop.limit') as a", 1, "shop.limit"],
  ["models/dws/a.sql", "select 1 as a;\nselect 2 as b", 1, "SELECT"],
  ["models/dws/a.sql", model("\nslice: [dya]", "select day from dwd.orders"), 3, '"day"'],
  [
    "models/dws/a.sql",
    model("slice: [day]\ninputs:\n  dwd.orders: [dya]", "select day from dwd.orders"),
    4,
    "dya",
  ],
  ["metrics/a.yaml", "metrics:\n  a:\n    model: dwd.orders\n    sum: amont", 4, "amount"],
  ["metrics/a.yaml", "metrics:\n  a: { formula: a / 2 }", 2, "circle"],
  ["tests/a.yaml", "- name: a\n  model: dws.none\n  given: {}\n  expect: []", 2, "dws.none"],
])("a mistake in %s has its line and remedy: %j", async (file, text, line, words) => {
  const mistakes = await mistakesIn({ [file]: text });
  expect(mistakes).toEqual([expect.stringContaining(`${file}:${line} `)]);
  expect(mistakes[0]).toContain(words);
});

test("each model that the engine refuses has its own cause", async () => {
  const mistakes = await mistakesIn({
    "models/dws/a.sql": "select strptime(id, '%Q') as day from dwd.orders",
    "models/dws/b.sql": "select amont from dwd.orders",
    "models/dws/c.sql": "select dya from dwd.orders",
    "models/dws/d.sql": "select id from dwd.orders",
  });
  expect(mistakes).toEqual([
    expect.stringMatching(/a\.sql.*strptime|a\.sql.*%Q/),
    expect.stringMatching(/b\.sql.*amont/),
    expect.stringMatching(/c\.sql.*dya/),
  ]);
});

test("a pivot must list its values", async () => {
  const mistakes = await mistakesIn({
    "models/dws/a.sql": "pivot dwd.orders on day using sum(amount)",
    "models/dws/b.sql": "select count(*) as n from (pivot dwd.orders on day using sum(amount))",
    "models/dws/c.sql": "pivot dwd.orders on id in ('a', 'b') using sum(amount)",
  });
  expect(mistakes).toEqual([
    expect.stringMatching(/a\.sql.*List the values/),
    expect.stringMatching(/b\.sql.*List the values/),
  ]);
});

test("an unset variable outside the engine hides no other mistake", async () => {
  const mistakes = await mistakesIn({
    "tallyhouse.yaml": `name: "$\{NOT_SET}"`,
    "models/dws/a.sql": "select amont from dwd.orders",
  });
  expect(mistakes).toEqual([expect.stringContaining("NOT_SET"), expect.stringContaining("amont")]);
});

test("models that read each other are named", async () => {
  const mistakes = await mistakesIn({
    "models/dws/a.sql": "from dws.b",
    "models/dws/b.sql": "from dws.a",
  });
  expect(mistakes).toEqual([expect.stringContaining("dws.a → dws.b → dws.a")]);
});

test("all mistakes are listed at once, without a stack trace, and nothing is built", async () => {
  const project = createProject({
    "tallyhouse.yaml": "nmae: test",
    "sources/orders.yaml": ORDERS,
    "sources/other.yaml": "colums: {}",
    "models/dws/a.sql": "select amont from dwd.orders",
    "metrics/a.yaml": "metrics: { a: { model: dws.none, count: '*' } }",
  });
  const { status, stdout, stderr } = await project.command("run");
  expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
  for (const file of [
    "tallyhouse.yaml",
    "sources/other.yaml",
    "models/dws/a.sql",
    "metrics/a.yaml",
  ]) {
    expect(stderr).toContain(`${file}:1: `);
  }
  expect(stderr).not.toMatch(/^\s+at /m);
});

test("a fixture test fails with the rows that differ", async () => {
  const fixture = (total) => `
- name: adds up
  model: dws.total
  given: { dwd.orders: [{ id: a, amount: 2 }, { id: b, amount: 3 }] }
  expect: [{ total: ${total} }]`;
  const project = createProject({
    "sources/orders.yaml": ORDERS,
    "models/dws/total.sql": "select sum(amount) as total from dwd.orders",
    "tests/total.yaml": fixture(5) + fixture(6),
  });
  const [right, wrong] = await project.test();
  expect(right.failures).toEqual([]);
  expect(wrong.failures[0].sample.rows).toEqual([
    { _in: "expected", total: 6 },
    { _in: "actual", total: 5 },
  ]);
});

describe("a pack", () => {
  const PACK = {
    "tallyhouse.yaml": "packs: [packs/shop]",
    "packs/shop/pack.yaml": "name: shop\nsettings: { rate: { default: 2 } }",
    "packs/shop/maps/kind.csv": "code,value\n1,drink\n2,snack",
    "packs/shop/sources/store.yaml": "key: [store_id]\ncolumns: { store_id: text }",
    "packs/shop/sources/sale.yaml": `
columns:
  store_id: { type: text, required: true }
  kind: { type: text, map: kind }
  units: { type: integer, default: 1 }`,
    "packs/shop/models/dws/points.sql":
      "select store_id, kind, units * setting('shop.rate') as points from dwd.sale",
    "packs/shop/metrics/shop.yaml": `
model: dws.points
dimensions: { kind: kind, store: { column: store_id, table: dwd.store } }
metrics: { shop.points: { sum: points } }`,
  };

  async function points(files, by) {
    const project = createProject({ ...PACK, ...files });
    await project.deliver();
    return (await project.metrics({ metrics: ["shop.points"], by })).map(Object.values);
  }

  test("refuses a fixture's setting that the project could not have either", async () => {
    const fixture = "- name: a\n  model: dws.points\n  given: {}\n  expect: []\n";
    const files = { "tests/a.yaml": `${fixture}  settings: { shop: { rate: high } }` };
    const { status, stderr } = await createProject({ ...PACK, ...files }).command("test");
    expect(stderr).toContain('tests/a.yaml:5: "shop.rate" cannot be "high".');
    expect(status).toBe(2);
  });

  test("without data has empty tables", async () => {
    expect(await points({}, [])).toEqual([[0]]);
  });

  test("takes the project's feeds, codes, settings and further dimension columns", async () => {
    const files = {
      "tallyhouse.yaml": "packs: [packs/shop]\nsettings: { shop: { rate: 10 } }",
      "maps/kind.csv": "code,value\n2,food",
      "sources/sale.yaml": "from: { files: till/*, columns: { store_id: 门店 } }",
      "sources/store.yaml": "columns: { manager: text }",
      "till/a.csv": "门店,kind,units\nS,1,2\nS,2,",
      "inbox/store/a.csv": "store_id,manager\nS,M1",
    };
    expect(await points(files, ["manager", "kind"])).toEqual([
      ["M1", "drink", 20],
      ["M1", "food", 10],
    ]);
  });

  test("lets a model stand in for a source, and a metric replace its own", async () => {
    const files = {
      "models/dwd/sale.sql": "select 'S' as store_id",
      "metrics/own.yaml": "metrics: { shop.points: { model: dws.points, sum: points + 100 } }",
    };
    expect(await points(files, [])).toEqual([[102]]);
  });
});
