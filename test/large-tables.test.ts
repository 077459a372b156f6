// The ways that DuckDB's large tables take must find what a plain scan finds.
import "./support/few-are-many.js";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { emptyEngine, scratchFolder } from "./support/engine.js";
import { seededRandom } from "./support/project.js";

const COLUMNS = ["code", "site", "made_at", "paid_on"];
const CODES = ["'A'", "'a'", "'B'", "'a long code, of many bytes'", "''", "null"];
const SITES = ["'north'", "'south'", "null"];
const DAYS = ["'1970-01-01'", "'2026-01-31'", "'2026-02-01'", "'2026-06-30'", "'infinity'", "null"];
const TIMES = [...DAYS, "'2026-01-31 23:59:59.999999'", "'2026-02-28 12:00:00'"];

/** Each entry is what a lookup computes from a row. */
const LOOKUPS = [
  ["code"],
  ["cast((code) as varchar)", "site"],
  ["lower(code)"],
  ["made_at", "code"],
  ["paid_on"],
  ["cast(made_at as date)", "site"],
  ["date_trunc('month', made_at)"],
  ["coalesce(paid_on, cast(made_at as date))"],
];

function rowsBy(random, count) {
  const pick = (choices) => choices[Math.floor(random() * choices.length)];
  const row = () =>
    `(${pick(CODES)}::varchar, ${pick(SITES)}::varchar, ${pick(TIMES)}::timestamp, ${pick(DAYS)}::date)`;
  return `select * from (values ${Array.from({ length: count }, row)}) as given (${COLUMNS})`;
}

async function lookUp(writer, values, rows) {
  const columns = values.map((_, at) => `wanted_${at}`);
  const list = values.map((value, at) => `${value} as ${columns[at]}`);
  const { table } = await writer.stage(`select ${list} from (${rows})`);
  return { values, columns, among: table };
}

async function expectFound(writer, lookups) {
  const all = (sql) => writer.query(`select * from (${sql}) order by all`);
  const isWanted = lookups
    .map(({ values, columns, among }) => writer.dialect.isAmong(values, columns, among))
    .join(" or ");
  const expected = await all(`select * from dwd.a where ${isWanted}`);
  const { rows, within } = await writer.find("dwd.a", lookups);
  expect(await all(rows), JSON.stringify(lookups)).toEqual(expected);
  expect(await all(`select * from dwd.a where ${within} and (${isWanted})`)).toEqual(expected);
}

async function countLocators(session) {
  const sql = "select count(*) as total from duckdb_tables() where schema_name = 'locator'";
  return (await session.query(sql))[0].total;
}

const byCode = (writer, code) => lookUp(writer, ["code"], `select '${code}' as code`);

test.each([1, 2, 3])(
  "every kind of lookup is exact after every kind of write: seed %i",
  async (seed) => {
    const random = seededRandom(seed);
    const pick = (choices) => choices[Math.floor(random() * choices.length)];
    const engine = await emptyEngine();
    const writes = [
      (writer) => writer.append("dwd.a", COLUMNS, rowsBy(random, 3)),
      (writer) => writer.load("dwd.a", COLUMNS, rowsBy(random, 3)),
      (writer) => writer.append("dwd.a", ["code"], `select code from (${rowsBy(random, 2)})`),
      (writer) => writer.remove("dwd.a", `code = ${pick(CODES)}`),
      (writer) => writer.create("dwd.a", rowsBy(random, 12)),
    ];
    await engine.write((writer) => writer.create("dwd.a", rowsBy(random, 12)));
    for (let commit = 0; commit < 6; commit += 1) {
      await engine.write(async (writer) => {
        await pick(writes)(writer);
        for (const values of LOOKUPS) {
          await expectFound(writer, [await lookUp(writer, values, rowsBy(random, 2))]);
        }
        await pick(writes)(writer);
        const two = [["code"], pick(LOOKUPS)];
        const lookups = [];
        for (const values of two) {
          lookups.push(await lookUp(writer, values, rowsBy(random, 2)));
        }
        await expectFound(writer, lookups);
      });
    }
  },
);

test("a locator is unseen, comes back with a backup, and leaves with its table or a compaction", async () => {
  const engine = await emptyEngine();
  const backup = join(scratchFolder(), "backup.duckdb");
  const findNew = async (writer) => expectFound(writer, [await byCode(writer, "new")]);
  const addNew = (writer) =>
    writer.append("dwd.a", COLUMNS, "select 'new', 'north', timestamp '2030-01-01', null");
  await engine.write(async (writer) => {
    await writer.create("dwd.a", rowsBy(seededRandom(1), 12));
    await findNew(writer);
    expect(await countLocators(writer)).toBe(1);
    expect(await writer.tables()).toEqual(["dwd.a"]);
  });
  await engine.backUp(backup);
  await engine.restore(backup, addNew);
  await engine.write(findNew);

  await engine.compact();
  expect(await engine.read(countLocators)).toBe(0);
  await engine.write(findNew);
  await engine.write((writer) => writer.drop("dwd.a"));
  expect(await engine.read(countLocators)).toBe(0);
});

test.each([
  ["a column named rowid", "*, 7 as rowid"],
  ["keys that ignore case", "* replace (code collate nocase as code)"],
  ["no time", "code, site"],
])("a table with %s is searched like any other", async (_, list) => {
  const engine = await emptyEngine();
  await engine.write(async (writer) => {
    const sql = `select ${list} from (${rowsBy(seededRandom(1), 40)})`;
    await writer.create("dwd.a", await writer.clustered(sql));
    await expectFound(writer, [await byCode(writer, "A")]);
  });
});

test("a function is not taken for the column of the same name", async () => {
  const engine = await emptyEngine();
  await engine.write(async (writer) => {
    const rows = "select date '2026-01-01' as date, null::timestamp as paid_at from range(9)";
    await writer.create("dwd.a", rows);
    await expectFound(writer, [await lookUp(writer, ["cast((date(paid_at)) as date)"], rows)]);
  });
});

test("loads side by side leave the order of other statements alone", async () => {
  const engine = await emptyEngine();
  const setting = "select current_setting('preserve_insertion_order') as is_kept";
  const isKept = async (session) => (await session.query(setting))[0].is_kept;
  const slow = `select is_kept from (${setting}) where sleep_ms(300) is null`;
  await engine.write(async (writer) => {
    await writer.create("ods.a", `${setting} where false`);
    await writer.loadLater("ods.a", ["is_kept"], slow);
    await writer.loadLater("ods.a", ["is_kept"], slow);
    const stored = writer.query("select is_kept from ods.a");
    await sleep(100);
    expect(await engine.read(isKept)).toBe(true);
    expect(await stored).toEqual([{ is_kept: false }, { is_kept: false }]);
    expect(await isKept(writer)).toBe(true);
  });
});

test("scattered rows are stored by their best-filled time, and ordered ones as they come", async () => {
  const engine = await emptyEngine();
  const rowsOf = (second) => `
    select
      n,
      case when n % 2 = 0 then date '2026-01-01' end as paid_on,
      timestamp '2026-01-01' + to_seconds(${second}) as made_at
    from range(1200000) as numbers (n)`;
  await engine.write(async (writer) => {
    async function countRises(sql, column) {
      await writer.create("dwd.a", await writer.clustered(sql));
      const [{ total }] = await writer.query(`
        select count(*) as total
        from (select ${column} > lag(${column}) over (order by rowid) as rises from dwd.a)
        where rises`);
      return total;
    }
    expect(await countRises(rowsOf("n * 7919 % 1200000"), "made_at")).toBe(1_199_999);
    expect(await countRises(rowsOf("n - n % 100 * 50"), "n")).toBe(1_199_999);
  });
});

test("rows that lie in many stretches of a table are all found, uncommitted ones too", async () => {
  const engine = await emptyEngine();
  const rows = "select n % 130000 as code, n from range(2600000) as numbers (n)";
  await engine.write((writer) => writer.create("dwd.a", rows));
  await engine.write(async (writer) => {
    await writer.append("dwd.a", ["code", "n"], "select 7, -1");
    const lookup = await lookUp(writer, ["code"], "select 7 as code");
    const { within } = await writer.find("dwd.a", [lookup]);
    await expectFound(writer, [lookup]);
    expect(await writer.remove("dwd.a", within)).toBe(21);
  });
});
