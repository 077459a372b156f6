import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { scratchFolder } from "./support/engine.js";
import {
  archivedIds,
  archiveOf,
  createShop,
  LATE,
  PERSON,
  placesOf,
} from "./support/life-cycle.js";
import { createProject, ROOT, seededRandom } from "./support/project.js";

const KILLS = Number(process.env.TALLYHOUSE_KILLS ?? 2);
const SEED = Number(process.env.TALLYHOUSE_SEED ?? 1);
const timeout = 60_000 * (KILLS + 2);

function copyOf(project) {
  const folder = scratchFolder();
  cpSync(project.folder, folder, { recursive: true, preserveTimestamps: true });
  return createProject({}, folder);
}

/** Kills the call at that statement, counted from the start of an activity. Gives their number. */
async function callApart({ folder }, call, activity, fatal = 0) {
  const source = `
    import { openProject } from ${JSON.stringify(pathToFileURL(join(ROOT, "dist/src/index.js")))};
    import { DuckDBConnection } from "@duckdb/node-api";
    let [hasBegun, statements] = [false, 0];
    const { run } = DuckDBConnection.prototype;
    DuckDBConnection.prototype.run = function (...given) {
      if (hasBegun && ++statements === ${fatal}) {
        process.kill(process.pid, "SIGKILL");
      }
      return run.apply(this, given);
    };
    const onProgress = (text) => (hasBegun ||= text.startsWith("${activity}"));
    await openProject(${JSON.stringify(folder)}, { onProgress }).${call};
    console.log(statements);`;
  const stdio = ["ignore", "pipe", "inherit"];
  const child = spawn(process.execPath, ["--input-type=module", "--eval", source], {
    stdio,
    cwd: ROOT,
  });
  const [printed, ending] = await Promise.all([child.stdout.toArray(), once(child, "exit")]);
  expect(ending).toEqual(fatal > 0 ? [null, "SIGKILL"] : [0, null]);
  return Number(printed.join(""));
}

async function stateOf(project) {
  return {
    ledger: await project.ledgerOf("orders"),
    sales: await project.cells("select * from dws.sales_day order by day"),
    files: archiveOf(project),
    archived: await archivedIds(project),
    places: await placesOf(project, PERSON.where.customer),
  };
}

/** One kill falls into each equal stretch of the work. The same call then has to finish it. */
async function expectToOutliveKills(original, call, activity, finish) {
  const undisturbed = copyOf(original);
  const statements = await callApart(undisturbed, call, activity);
  const expected = await stateOf(undisturbed);
  const random = seededRandom(SEED);
  for (let kill = 0; kill < KILLS; kill += 1) {
    const fatal = 1 + Math.floor(((kill + random()) * statements) / KILLS);
    const project = copyOf(original);
    await callApart(project, call, activity, fatal);
    const { received, ...others } = await project.ledgerOf("orders");
    const accounted = Object.values(others).reduce((total, rows) => total + rows);
    expect(accounted, `statement ${fatal}`).toBe(received);
    await finish(project);
    expect(await stateOf(project), `statement ${fatal}`).toEqual(expected);
    await project.expectVerified();
  }
}

test("a killed expiry loses no row and archives none twice", { timeout }, async () => {
  const call = `run(${JSON.stringify(LATE)})`;
  await expectToOutliveKills(await createShop(), call, "Expiring", (project) =>
    project.deliver({}, LATE),
  );
});

test("a killed erasure is finished by the same command", { timeout }, async () => {
  const original = await createShop();
  await original.deliver({}, LATE);
  const call = `erase("orders", ${JSON.stringify(PERSON)})`;
  await expectToOutliveKills(original, call, "Searching", (project) =>
    project.erase("orders", PERSON),
  );
});
