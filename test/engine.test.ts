// What the rest of Tallyhouse relies on, the same on every engine.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { openEngine } from "../src/engine/open.js";
import { engineSchema } from "../src/project/schemas/engine.js";
import { selectRows } from "../src/sql/clauses.js";
import { renderSql } from "../src/sql/render.js";
import { emptyEngine, newEngineBlock, scratchFolder } from "./support/engine.js";

const NUMBERS = "select * from (values (1), (2), (3)) as given (n)";

async function cells(reader, sql) {
  return (await reader.query(sql)).map(Object.values);
}

describe("a write", () => {
  test("sees itself, and readers see all of it at once or nothing", async () => {
    const engine = await emptyEngine();
    const both = "select (select sum(n) from dws.a), (select sum(n) from dws.b)";
    await engine.write(async (writer) => {
      expect(await writer.create("dws.a", NUMBERS)).toBe(3);
      await writer.create("dws.stored", NUMBERS);
      await writer.createView("dws.b", "select n from dws.stored");
    });
    async function change(writer) {
      expect(await writer.remove("dws.a", "n < 3")).toBe(2);
      expect(await writer.append("dws.a", ["n"], "select 10")).toBe(1);
      await writer.create("dws.stored", "select n + 1 as n from dws.stored");
      expect(await cells(writer, both)).toEqual([[13, 9]]);
      expect(await engine.read((reader) => cells(reader, both))).toEqual([[6, 6]]);
    }

    const failing = engine.write(async (writer) => {
      await change(writer);
      await writer.drop("dws.b");
      throw new Error("given up");
    });
    await expect(failing).rejects.toThrow("given up");
    await engine.read(async (earlier) => {
      expect(await cells(earlier, both)).toEqual([[6, 6]]);
      await engine.write(change);
      expect(await cells(earlier, both)).toEqual([[6, 6]]);
    });
    expect(await engine.read((reader) => cells(reader, both))).toEqual([[13, 9]]);
  });

  test("has stored the loads that could wait before anything looks, and by its commit", async () => {
    const engine = await emptyEngine();
    const total = "select count(*), sum(id) from ods.rows";
    const loadLater = (writer, id) => writer.loadLater("ods.rows", ["id"], `select ${id}::bigint`);
    await engine.write(async (writer) => {
      await writer.create("ods.rows", "select cast(0 as bigint) as id where false");
      for (let id = 1; id <= 40; id += 1) {
        await loadLater(writer, id);
      }
      expect(await cells(writer, total)).toEqual([[40, 820]]);
      await loadLater(writer, 80);
      await loadLater(writer, 100);
    });
    expect(await engine.read((reader) => cells(reader, total))).toEqual([[42, 1000]]);
  });

  test("stores slow loads as they come, and keeps none if the write then fails", async () => {
    const engine = await emptyEngine();
    await engine.write((writer) => writer.create("ods.rows", "select cast(0 as bigint) as id"));
    async function loadSlowly(writer) {
      for (const pause of [250, 0, 250, 0]) {
        await writer.loadLater("ods.rows", ["id"], "select * from range(100000)");
        await sleep(pause);
      }
    }
    const failing = engine.write(async (writer) => {
      await loadSlowly(writer);
      throw new Error("Given up");
    });
    await expect(failing).rejects.toThrow("Given up");
    await engine.write(loadSlowly);
    const total = "select count(*) from ods.rows";
    expect(await engine.read((reader) => cells(reader, total))).toEqual([[400_001]]);
  });

  test("loads rows from this machine, also into columns that it has just added", async () => {
    const engine = await emptyEngine();
    await engine.write(async (writer) => {
      await writer.create("ods.rows", "select cast(1 as bigint) as id where false");
      expect(await writer.load("ods.rows", ["id"], "select cast(1 as bigint)")).toBe(1);
      await writer.addColumn("ods.rows", { name: "网点-名", type: "varchar", kind: "text" });
      await writer.load("ods.rows", ["网点-名", "id"], "select '杭州', cast(2 as bigint)");
    });
    expect(
      await engine.read((reader) => reader.query("select * from ods.rows order by id")),
    ).toEqual([
      { id: 1, "网点-名": null },
      { id: 2, "网点-名": "杭州" },
    ]);
  });

  test("finds the rows of a large insert that follows one of none", async () => {
    const engine = await emptyEngine();
    const digits = "(values (0), (1), (2), (3), (4), (5), (6), (7), (8), (9), (10), (11))";
    const factors = [..."abcde"].map((name) => `${digits} as ${name} (n)`);
    const found = await engine.write(async (writer) => {
      const { table } = await writer.stage(`select a.n from ${factors.join(" cross join ")}`);
      await writer.create("dws.a", `select n from ${table} where false`);
      await writer.append("dws.a", ["n"], `select n from ${table} where n * n = 2`);
      await writer.append("dws.a", ["n"], `select n from ${table}`);
      return cells(writer, "select count(*) from dws.a where n = 5");
    });
    expect(found).toEqual([[12 ** 4]]);
  });

  test("gives a table the columns that its query was described with", async () => {
    const engine = await emptyEngine();
    const sql = "select 'a' as text, null as nothing, timestamp '2026-03-01 08:00:00' as moment";
    await engine.write(async (writer) => {
      await writer.create("dws.a", sql);
      expect(await writer.describe("select * from dws.a")).toEqual(await writer.describe(sql));
      expect(await writer.tables()).toEqual(["dws.a"]);
    });
  });
});

describe("a reader", () => {
  const EXACT = `
    select
      cast('9007199254740995' as bigint) as large,
      cast('-12345678901234567890.10' as decimal(22,2)) as amount,
      cast('2026-03-01 23:59:59.9996' as timestamp) as fine,
      cast('2026-03-01 08:00:00' as timestamp) as whole,
      date '2026-03-01' as day,
      0.5e0 as half,
      '😀 ''x'' \\' as text`;
  const EXACT_ROW = {
    large: "9007199254740995",
    amount: "-12345678901234567890.10",
    fine: "2026-03-01 23:59:59.9996",
    whole: "2026-03-01 08:00:00",
    day: "2026-03-01",
    half: 0.5,
    text: "😀 'x' \\",
  };

  test("keeps every digit, also through a table and a Parquet file", async () => {
    const engine = await emptyEngine();
    const path = join(scratchFolder(), "rows.parquet");
    await engine.write(async (writer) => {
      const { table } = await writer.stage(EXACT);
      expect(await writer.query(`select * from ${table}`)).toEqual([EXACT_ROW]);
      await writer.saveParquet(EXACT, path);
      expect(await (await writer.local()).query(`from '${path}'`)).toEqual([EXACT_ROW]);
    });
  });

  test("cannot write, and names the line of a mistake", async () => {
    const engine = await emptyEngine();
    await engine.write((writer) => writer.create("dws.a", NUMBERS));
    const refused = (work) => expect(engine.read(work)).rejects;
    await refused((reader) => reader.query("delete from dws.a")).toMatchObject({
      fault: "statement",
    });
    await refused((reader) => reader.describe("(select n,\n\n  m from dws.a)")).toMatchObject({
      fault: "statement",
      line: 3,
    });
  });
});

test.each(["", "a¦b"])("many given rows come back as they were, also with %j", async (text) => {
  const engine = await emptyEngine();
  const types = ["bigint", "varchar", "boolean", "double", "timestamp"];
  const columns = types.map((type, at) => ({ name: `c${at}`, type }));
  const rows = Array.from({ length: 100 }, (_, at) =>
    at % 2 ? [at, text, true, 1e-7, "2026-03-01 08:00:00"] : [at, null, null, null, null],
  );
  const sql = `${selectRows(columns, rows)} order by 1`;
  expect(await engine.read((reader) => cells(reader, sql))).toEqual(rows);
});

test("the dialect's functions give the same values everywhere", async () => {
  const engine = await emptyEngine();
  const { dialect } = engine;
  const context = {
    functions: dialect.functions,
    settings: new Map(),
    asOf: "2026-03-01 08:00:00",
  };
  const pairs = "(select * from (values (1, null), (null, '')) as given (a, b))";
  const expected = [
    ["ratio(1, 4)", 0.25],
    ["ratio(1, 0)", null],
    ["seconds_between(timestamp '2026-03-01 07:59:58.9', as_of())", 1],
    ["seconds_between(as_of(), date '2026-03-01')", -28_800],
    ["add_seconds(as_of_date(), -1)", "2026-02-28 23:59:59"],
    ["iso_weekday(as_of_date())", 7],
    ["join_texts(array['a', null, 'b'], ', ')", "a, b"],
    ["day_series(date '2026-02-28', as_of_date())", ["2026-02-28", "2026-03-01"]],
    ["day_series(as_of_date(), date '2026-02-28')", []],
    [dialect.isAmong(["1", "cast(null as varchar)"], ["a", "b"], pairs), true],
    [dialect.isAmong(["1", "''"], ["a", "b"], pairs), false],
    [dialect.replaceAll("'a1,网'", String.raw`\p{L}`, "*"), "*1,*"],
    [
      dialect.jsonObject([
        ['z"', "'网\n'"],
        ["a", "cast(null as varchar)"],
      ]),
      '{"z\\"":"网\\n","a":null}',
    ],
    [`substr(${dialect.digest("'abc'")}, 1, 8)`, "ba7816bf"],
  ];
  const sql = renderSql(
    `select ${expected.map(([one], at) => `${one} as v${at}`).join(", ")}`,
    context,
  );
  expect(await engine.read((reader) => cells(reader, sql))).toEqual([
    expected.map(([, value]) => value),
  ]);
});

test("the top rows of a table are right after some were replaced", async () => {
  const config = engineSchema.parse(newEngineBlock() ?? {});
  const options = { config, timezone: "UTC", directory: scratchFolder(), access: "write" };
  const first = await openEngine(options);
  await first.write((writer) =>
    writer.create("dws.numbers", "select * from (values (5), (9), (7)) as given (n)"),
  );
  await first.close();

  const engine = await openEngine(options);
  await engine.write((writer) => writer.remove("dws.numbers", "n = 9"));
  await engine.write((writer) => writer.append("dws.numbers", ["n"], "select 8"));
  const top = await engine.read((reader) =>
    reader.query("select * from dws.numbers order by n desc limit 1"),
  );
  await engine.close();
  expect(top).toEqual([{ n: 8 }]);
});

test.each([
  "left join (select * from dws.amounts where n = 9) as other on other.n = amounts.n",
  "left join dws.amounts as other on other.n = amounts.n and other.n = 9",
])("a sum is right over a join that finds nothing: %s", async (join) => {
  const config = engineSchema.parse(newEngineBlock() ?? {});
  const options = { config, timezone: "UTC", directory: scratchFolder(), access: "write" };
  const engine = await openEngine(options);
  await engine.write((writer) =>
    writer.create("dws.amounts", "select * from (values (5), (-2), (4)) as given (n)"),
  );
  const answer = await engine.read((reader) =>
    reader.query(`select sum(amounts.n) > 0 as is_gain from dws.amounts as amounts ${join}`),
  );
  await engine.close();
  expect(answer).toEqual([{ is_gain: true }]);
});
