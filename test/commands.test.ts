import { join } from "node:path";
import { expect, test } from "vitest";
import { createProgram } from "../src/cli/program.js";
import { scratchFolder, suiteFolder } from "./support/engine.js";
import { createProject, tallyhouse } from "./support/project.js";

const project = createProject(
  {
    "sources/sales.yaml": `
key: [id]
columns: { id: integer, city: text, amount: "decimal(18,2)", sold_at: timestamp }`,
    "metrics/sales.yaml": `
model: dwd.sales
time: sold_at
dimensions: { city: city }
metrics: { sales: { sum: amount } }`,
    "inbox/sales/a.csv": `id,city,amount,sold_at
9007199254740995,杭州,1.5,2026-03-01 08:00
2,Ulm,2,2026-03-02 08:00
2,Ulm,2,2026-03-02 08:00
3,Ulm,two,2026-03-02 08:00`,
  },
  suiteFolder(),
);
const firstRun = await project.command("run");

async function json(...args) {
  return JSON.parse((await project.command(...args, "--format", "json")).stdout);
}

test("every command's help has an example of it", () => {
  const { commands } = createProgram();
  expect(commands.length).toBeGreaterThan(10);
  for (const command of commands) {
    let help = "";
    command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
    expect(help).toMatch(new RegExp(`Examples?:\n  tallyhouse ${command.name()}`));
  }
});

test("a run ends with its counts, and rejected rows do not fail it", () => {
  expect(firstRun.status).toBe(0);
  expect(firstRun.stdout).toMatch(
    /4 rows received, 1 duplicate, 1 rejected; 0 slices rebuilt; .* s/,
  );
});

test("JSON keeps every digit", async () => {
  expect(await json("query", "from dwd.sales where city = '杭州';")).toEqual([
    { id: "9007199254740995", city: "杭州", amount: "1.50", sold_at: "2026-03-01 08:00:00" },
  ]);
});

test("metric names its columns as they were asked for", async () => {
  const filter = ["--where", "city=Ulm,Bonn", "--from", "2026-03-02", "--compare", "prev"];
  expect(await json("metric", "sales", "--by", "day,city", ...filter)).toEqual([
    { day: "2026-03-02", city: "Ulm", sales: "2.00", "sales.prev": "0.00", "sales.change": null },
  ]);
});

test("ledger and rejects account for the file", async () => {
  expect(await json("ledger")).toMatchObject([
    { source: "sales", received: 4, kept: 2, duplicate: 1, rejected: 1, deleted: 0, erased: 0 },
  ]);
  expect(await json("rejects", "sales")).toMatchObject([
    { source: "sales", batch: 1, origin: "inbox/sales/a.csv", line: 5, column: "amount" },
  ]);
});

test.each([
  [["--batch", "1", "--column", "amount", "--limit", "1"], 1],
  [["--batch", "2"], 0],
  [["--column", "city"], 0],
  [["--limit", "0"], 0],
])("rejects %j narrows the list", async (options, rows) => {
  expect(await json("rejects", ...options)).toHaveLength(rows);
});

test("the project is found from a folder below it, or by --project", async () => {
  const args = ["query", "select count(*) as n from dwd.sales", "--format", "csv"];
  const below = await tallyhouse(join(project.folder, "inbox/sales"), args);
  const elsewhere = await tallyhouse(scratchFolder(), [...args, "--project", project.folder]);
  expect([below.stdout, elsewhere.stdout]).toEqual(["n\n2\n", "n\n2\n"]);
});

test.each([
  [["rnu"], "Did you mean run?"],
  [["run", "--as-of", "soon"], "is not a time"],
  [["run", "dwd.sale"], 'Did you mean "dwd.sales"?'],
  [["query", "delete from dwd.sales"], "It can only read"],
  [["query", "copy (select 1) to 'rows.csv'"], "It can only read"],
  [["query", "select 1; select 2"], "not one statement"],
  [["metric", "sales", "--where", "city"], "Write a filter such as"],
  [["init", "."], "already"],
])("%j is wrong usage", async (args, message) => {
  const { status, stdout, stderr } = await project.command(...args);
  expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
  expect(stderr).toContain(message);
});

test("init, simulate, run and verify make a sound express warehouse", async () => {
  const folder = scratchFolder();
  for (const line of [
    "init . --pack express",
    "simulate --pack express --rows 5000 --days 3",
    "run",
    "verify",
  ]) {
    expect(await tallyhouse(folder, line.split(" "))).toMatchObject({ status: 0 });
  }
  const { stdout } = await tallyhouse(folder, ["metric", "express.ordered", "--format", "json"]);
  expect(JSON.parse(stdout)[0]["express.ordered"]).toBeGreaterThan(300);
});
