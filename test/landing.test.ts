import { appendFileSync, closeSync, openSync, writeFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { openProject } from "../src/index.js";
import { workbook } from "./files/workbooks.js";
import { emptyEngine } from "./support/engine.js";
import { createProject } from "./support/project.js";

const KEYED = "key: id\ncolumns: { id: text, qty: integer }\n";
const KEYLESS = "columns: { id: text, qty: integer }\n";
const feed = (settings) => `from: { files: inbox/stock/*, ${settings} }`;
const csv = (...rows) => `id,qty\n${rows.join("\n")}\n`;
const causes = (findings) => findings.map(({ cause }) => cause).join("\n");

/** Its runs build only the source, which is all that landing bears on. */
function stockProject(source, files = {}) {
  const project = createProject({ "sources/stock.yaml": source, ...files });
  return {
    ...project,
    send: (name, content) =>
      project.deliver({ [`inbox/stock/${name}`]: content }, { select: "stock" }),
    deliver: (changes) => project.deliver(changes, { select: "stock" }),
    run: () => project.run({ select: "stock" }),
    rows: async () =>
      (await project.cells("select id, qty from dwd.stock order by all")).map(String),
  };
}

describe("the same content", () => {
  test("is taken once, whatever its name and however often it is touched", async () => {
    const stock = stockProject(KEYLESS, { "inbox/stock/a.csv": csv("x,1") });
    const first = await stock.send("b.csv", csv("x,1"));
    expect(causes(first.warnings)).toContain("repeats batch 1 (inbox/stock/a.csv)");

    const touched = await stock.send("a.csv", csv("x,1"));
    expect(touched).toMatchObject({ received: 0, built: [], warnings: [] });
    await stock.deliver({ "inbox/stock/a.csv": null, "inbox/stock/renamed.csv": csv("x,1") });
    expect(await stock.ledgerOf("stock")).toEqual({ received: 1, kept: 1 });
  });

  test("serves several feeds, of one source or of two", async () => {
    const project = createProject({
      "sources/moves.yaml": `
        columns: { site: text, qty: integer }
        from:
          - { files: inbox/moves.csv, columns: { site: to } }
          - { files: inbox/moves.csv, columns: { site: from }, select: { qty: "-qty::integer" } }`,
      "sources/routes.yaml": "columns: { from: text, to: text }\nfrom: { files: inbox/moves.csv }",
    });
    await project.deliver({ "inbox/moves.csv": "from,to,qty\nA,B,5\n" });
    expect((await project.deliver()).received).toBe(0);
    expect(await project.cells("from dwd.moves order by site")).toEqual([
      ["A", -5],
      ["B", 5],
    ]);
    expect(await project.cells("from dwd.routes")).toEqual([["A", "B"]]);
  });
});

test("a file of two feeds does not count twice when one feed is removed", async () => {
  const both = `from:\n  - { files: inbox/stock/* }\n  - { files: inbox/stock/*, select: { qty: 0 } }`;
  const stock = stockProject(KEYLESS + both);
  await stock.send("a.csv", csv("x,1"));
  stock.write({ "sources/stock.yaml": KEYLESS });
  expect(causes((await stock.run()).failures)).toContain('keep it with "where: false"');
  expect(await stock.rows()).toEqual(["x,0", "x,1"]);
  await stock.deliver({
    "sources/stock.yaml": KEYLESS + both.replace("select: { qty: 0 }", "where: false"),
  });
  expect(await stock.rows()).toEqual(["x,1"]);
});

describe("changed content", () => {
  test("is a further batch where a key tells the rows apart, and removal removes nothing", async () => {
    const stock = stockProject(KEYED);
    await stock.send("a.csv", csv("x,1", "y,2"));
    await stock.send("a.csv", csv("x,3"));
    await stock.send("a.csv", null);
    expect(await stock.rows()).toEqual(["x,3", "y,2"]);
  });

  test("is refused without a key, until the feed says what it means", async () => {
    const stock = stockProject(KEYLESS);
    await stock.send("a.csv", csv("x,1"));
    stock.write({ "inbox/stock/a.csv": csv("x,1", "y,2"), "inbox/stock/b.csv": csv("z,3") });
    const { failures } = await stock.run();
    expect(failures).toMatchObject([{ place: { file: "inbox/stock/a.csv" } }]);
    expect(await stock.rows()).toEqual(["x,1", "z,3"]);

    const [, advised] = /write "(.*?)"/.exec(failures[0].remedy);
    await stock.deliver({ "sources/stock.yaml": KEYLESS + advised });
    expect(await stock.rows()).toEqual(["x,1", "y,2", "z,3"]);
    await stock.deliver({
      "sources/stock.yaml": KEYLESS + feed("on_change: append"),
      "inbox/stock/b.csv": csv("z,4"),
    });
    expect(await stock.rows()).toEqual(["x,1", "y,2", "z,3", "z,4"]);
  });

  test("replaces the file's earlier edition, also with an old one or another file's", async () => {
    const stock = stockProject(KEYLESS + feed("on_change: replace"), {
      "inbox/stock/b.csv": csv(),
    });
    await stock.send("a.csv", csv("x,1"));
    await stock.send("a.csv", csv("x,2"));
    await stock.deliver({ "inbox/stock/a.csv": csv("x,1"), "inbox/stock/copy.csv": csv("x,1") });
    expect(await stock.rows()).toEqual(["x,1"]);
    await stock.send("a.csv", csv());
    expect(await stock.ledgerOf("stock")).toEqual({ received: 3, withdrawn: 3 });
  });

  test("is news to a snapshot feed unless it repeats the latest", async () => {
    const stock = stockProject(KEYED + feed("mode: snapshot"));
    await stock.deliver({
      "inbox/stock/day8.csv": csv("x,1", "y,1"),
      "inbox/stock/day9.csv": csv("x,2"),
      "inbox/stock/day10.csv": csv("x,1", "y,1"),
      "inbox/stock/day11.csv": csv("x,1", "y,1"),
    });
    expect(await stock.rows()).toEqual(["x,1", "y,1"]);
    expect((await stock.ledgerOf("stock")).received).toBe(5);
  });
});

describe("new settings for reading", () => {
  const utf8 = feed("encoding: utf-8");

  test("read the files again, in the order in which they came", async () => {
    const stock = stockProject(KEYED);
    await stock.send("b.csv", csv("x,1"));
    await stock.send("a.csv", csv("x,2"));
    await stock.deliver({ "sources/stock.yaml": KEYED + utf8 });
    expect(await stock.rows()).toEqual(["x,2"]);
    expect((await stock.ledgerOf("stock")).withdrawn).toBe(2);
  });

  test("bring back a row that was taken for a total, as its warning advises", async () => {
    const stock = stockProject(KEYED);
    const { warnings } = await stock.send("a.csv", csv("BP,7", "Shell,5", "Total,3"));
    expect(causes(warnings)).toContain('"Total,3" (a total that does not add up)');
    const [, advised] = /the feed "(.*?)"/.exec(warnings[0].remedy);
    await stock.deliver({ "sources/stock.yaml": KEYED + feed(advised) });
    expect(await stock.rows()).toEqual(["BP,7", "Shell,5", "Total,3"]);
  });

  test("do not let an old file overtake a later one that is gone", async () => {
    const stock = stockProject(KEYED, { "inbox/stock/a.csv": csv("x,1") });
    await stock.send("b.csv", csv("x,2"));
    const report = await stock.deliver({
      "sources/stock.yaml": KEYED + utf8,
      "inbox/stock/b.csv": null,
    });
    expect(causes(report.warnings)).toContain("Batch 1 stays as it was read");
    expect(await stock.rows()).toEqual(["x,2"]);
  });
});

describe("a file that is being copied", () => {
  test("is loaded by a run that starts the moment the copy ends", async () => {
    const stock = stockProject(KEYED, { "inbox/stock/b.csv.part": csv("y,") });
    writeFileSync(join(stock.folder, "inbox/stock/a.csv"), csv("x,1"));
    await stock.deliver();
    expect(await stock.rows()).toEqual(["x,1"]);
  });

  test("is left alone while it grows", async () => {
    const stock = stockProject(KEYLESS, { "inbox/stock/a.csv": csv("x,1") });
    const grow = () => appendFileSync(join(stock.folder, "inbox/stock/a.csv"), "x,1\n");
    grow();
    const copying = setInterval(grow, 20);
    const report = await stock.run().finally(() => clearInterval(copying));
    expect(report).toMatchObject({ ok: true, received: 0 });
    expect(causes(report.warnings)).toContain("still being written");
  });

  test.runIf(process.platform === "linux")("is left alone while the copy stalls", async () => {
    const stock = stockProject(KEYLESS, { "inbox/stock/a.csv": "id,qty\nx,1" });
    const copy = openSync(join(stock.folder, "inbox/stock/a.csv"), "a");
    expect((await stock.run()).received).toBe(0);
    writeSync(copy, "00\n");
    closeSync(copy);
    await stock.deliver();
    expect(await stock.rows()).toEqual(["x,100"]);
  });
});

describe("a changing shape", () => {
  test("a new column is kept, reported once, and declared without a new delivery", async () => {
    const stock = stockProject(KEYED, { "inbox/stock/a.csv": csv("x,1") });
    const first = await stock.send("b.csv", "QTY,Shelf No,id\n2,007,y\n");
    expect(causes(first.warnings)).toBe('1 new column, kept only in ods.stock: "Shelf No".');
    expect((await stock.send("c.csv", "id,qty,Shelf No\nz,3,008\n")).warnings).toEqual([]);

    await stock.deliver({
      "sources/stock.yaml": "key: id\ncolumns: { id: text, shelf_no: text }",
      "inbox/stock/b.csv": null,
    });
    expect(await stock.cells("select list(shelf_no order by id) from dwd.stock")).toEqual([
      [[null, "007", "008"]],
    ]);
  });

  test("a missing required column holds its file alone, and the advice releases it", async () => {
    const stock = stockProject(KEYED, {
      "inbox/stock/a.csv": "qty,note,ids\n1,,x\n",
      "inbox/stock/b.csv": csv("y,2"),
    });
    const { failures } = await stock.run();
    expect(causes(failures)).toContain('"id" is missing. The nearest header is "ids".');
    expect(await stock.ledgerOf("stock")).toEqual({ received: 2, kept: 1, pending: 1 });
    await expect(stock.accept(1)).rejects.toThrow("cannot be read as it is");

    const [, advised] = /its feed "(.*?)"/.exec(failures[0].remedy);
    await stock.deliver({ "sources/stock.yaml": KEYED + feed(advised) });
    expect(await stock.rows()).toEqual(["x,1", "y,2"]);
  });

  test("unmapped codes are reported with their counts", async () => {
    const stock = stockProject("columns: { id: { type: text, map: ids }, qty: integer }", {
      "maps/ids.csv": "code,value\n1,one\n",
    });
    const { warnings } = await stock.send("a.csv", csv("1,1", "7,1", "8,1", "7,2"));
    expect(warnings.map(({ cause }) => cause)).toEqual([
      expect.stringMatching(/^2 rows .*"7"/),
      expect.stringMatching(/^1 row .*"8"/),
    ]);
  });
});

test("a file that breaks while its rows wait to be stored is told from those around it", async () => {
  const stock = stockProject(KEYED, {
    "inbox/stock/a.csv": csv("a,1"),
    "inbox/stock/b.parquet": "",
    "inbox/stock/c.csv": csv("c,3"),
    "inbox/stock/d.csv": csv("d,4"),
  });
  const path = join(stock.folder, "inbox/stock/b.parquet");
  const engine = await emptyEngine();
  await engine.read((reader) => reader.saveParquet("select 'b' as id, 2 as qty", path));
  function onProgress(activity) {
    if (activity.endsWith("c.csv")) {
      writeFileSync(path, "PAR1 being written anew");
    }
  }
  const { warnings, failures } = await openProject(stock.folder, { onProgress }).run();
  expect(failures).toEqual([]);
  expect(warnings).toMatchObject([{ place: { file: "inbox/stock/b.parquet" } }]);
  expect(await stock.rows()).toEqual(["a,1", "c,3", "d,4"]);
});

test("a file that fails to be stored while the next is read does not put the blame on that one", async () => {
  const stock = stockProject(KEYED, {
    "inbox/stock/a.parquet": "",
    "inbox/stock/b.csv": csv("b,2"),
    "inbox/stock/c.parquet": "",
  });
  const pathOf = (id) => join(stock.folder, `inbox/stock/${id}.parquet`);
  const engine = await emptyEngine();
  for (const id of ["a", "c"]) {
    await engine.read((reader) => reader.saveParquet(`select '${id}' as id, 1 as qty`, pathOf(id)));
  }
  function onProgress(activity) {
    if (activity.endsWith("b.csv")) {
      writeFileSync(pathOf("a"), "PAR1 being written anew");
      // As long as a large file takes, so that the engine starts on those that wait.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 300);
    }
  }
  const { warnings, failures } = await openProject(stock.folder, { onProgress }).run();
  expect(failures).toEqual([]);
  expect(warnings).toMatchObject([{ place: { file: "inbox/stock/a.parquet" } }]);
  expect(await stock.rows()).toEqual(["b,2", "c,1"]);
});

test("a file that cannot be read fails every run until it is gone, and stops no other", async () => {
  const stock = stockProject(KEYED, {
    "inbox/stock/a.xlsx": "PK\x03\x04 cut short",
    "inbox/stock/b.csv": csv("y,2"),
    "inbox/stock/c.csv": "",
  });
  const first = await stock.run();
  expect(first.failures).toMatchObject([{ place: { file: "inbox/stock/a.xlsx" } }]);
  expect(causes(first.warnings)).toContain("The file is empty");
  expect(await stock.rows()).toEqual(["y,2"]);
  expect((await stock.run()).failures).toEqual(first.failures);
  await stock.send("a.xlsx", null);
});

test.runIf(process.platform === "linux")("a name in GBK is reported, not overlooked", async () => {
  const stock = stockProject(KEYED, { "inbox/stock/a.csv": csv("x,1") });
  const folder = Buffer.from(join(stock.folder, "inbox/stock/"));
  writeFileSync(Buffer.concat([folder, Buffer.from("cdf8b5e3", "hex")]), csv("y,2"));
  expect(causes((await stock.run()).failures)).toContain("name is not UTF-8");
});

test("sheets that are read as one table are named, unless the feed names them", async () => {
  const sheet = (id) => [
    ["id", "qty"],
    [id, 1],
  ];
  const stock = stockProject(KEYED);
  const { warnings } = await stock.send(
    "a.xlsx",
    await workbook({ May: sheet("x"), June: sheet("y") }),
  );
  expect(causes(warnings)).toBe('2 sheets were read as one table: "May", "June".');
  const named = await stock.deliver({ "sources/stock.yaml": KEYED + feed("sheet: [May, June]") });
  expect(named).toMatchObject({ received: 2, warnings: [] });
});
