import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { openEngine } from "../src/engine/open.js";
import { FORMAT } from "../src/warehouse/format.js";
import { writeFact } from "../src/warehouse/state.js";
import { NIGHTS, published, wholeState } from "./support/crash-project.js";
import { scratchFolder } from "./support/engine.js";
import { COMMAND, createProject, ROOT, seededRandom } from "./support/project.js";

const KILLS = Number(process.env.TALLYHOUSE_KILLS ?? 20);
const SEED = Number(process.env.TALLYHOUSE_SEED ?? 1);
const [FIRST, SECOND] = NIGHTS;

/** Starts a script that has `openProject` and `openEngine`. */
function start(script) {
  const built = (file) => JSON.stringify(pathToFileURL(join(ROOT, "dist/src", file)));
  const source = `
    import { openProject } from ${built("index.js")};
    import { openEngine } from ${built("engine/open.js")};
    ${script}`;
  const stdio = ["ignore", "pipe", "inherit"];
  return spawn(process.execPath, ["--input-type=module", "--eval", source], { stdio });
}

function engineOptions({ folder }) {
  const directory = join(folder, ".tallyhouse");
  return { config: { type: "duckdb" }, timezone: "UTC", directory, access: "write" };
}

/** Runs in a process of its own, which `kill` ends that long into that step. Times the steps. */
async function runApart({ folder }, asOf, kill) {
  const child = start(`
    console.log("Starting");
    const project = openProject(${JSON.stringify(folder)}, { onProgress: console.log });
    process.exitCode = (await project.run({ asOf: "${asOf}" })).ok ? 0 : 1;`);
  const ended = once(child, "exit");
  const starts = [];
  for await (const _activity of createInterface(child.stdout)) {
    if (starts.length === kill?.step) {
      sleep(kill.after).then(() => child.kill("SIGKILL"));
    }
    starts.push(performance.now());
  }
  const [status, signal] = await ended;
  const durations = starts.map((time, at) => (starts[at + 1] ?? performance.now()) - time);
  return { ending: signal ?? status, durations };
}

const undisturbed = [];

/** For each night, what a run leaves if nothing happens to it. */
async function undisturbedNights() {
  if (undisturbed.length === 0) {
    const project = createProject();
    const nights = [];
    for (const { files, asOf } of NIGHTS) {
      project.write(files);
      const { ending, durations } = await runApart(project, asOf);
      expect(ending).toBe(0);
      nights.push({ durations, seen: await published(project), state: await wholeState(project) });
    }
    await project.expectVerified();
    undisturbed.push(...nights);
  }
  return undisturbed;
}

describe("SIGKILL", () => {
  const timeout = 60_000 * (KILLS + 5);

  test(`at ${KILLS} seeded moments loses and doubles nothing`, { timeout }, async () => {
    const expected = await undisturbedNights();
    const random = seededRandom(SEED);
    let kills = 0;
    while (kills < KILLS) {
      const project = createProject();
      for (const [night, { files, asOf }] of NIGHTS.entries()) {
        const { durations, seen, state } = expected[night];
        // The last step commits and checkpoints, so it gets a third of the kills.
        const step = Math.min(Math.floor(random() * durations.length * 1.5), durations.length - 1);
        const kill = { step, after: random() * durations[step] };
        const moment = `night ${night + 1}, step ${step}, after ${Math.round(kill.after)} ms`;
        project.write(files);
        const { ending } = await runApart(project, asOf, kill);
        expect(["SIGKILL", 0], moment).toContain(ending);
        kills += ending === "SIGKILL" ? 1 : 0;

        // Half of the time the next run is the first to open what was left.
        if (random() < 0.5) {
          const previous = expected[night - 1]?.seen ?? {};
          expect([previous, seen], moment).toContainEqual(await published(project));
        }
        await project.deliver({}, { asOf });
        expect(await wholeState(project), moment).toEqual(state);
      }
      rmSync(project.folder, { recursive: true });
    }
  });

  test("just after a run's last commit leaves a log that replays", async () => {
    const expected = await undisturbedNights();
    const project = createProject();
    for (const [night, { files, asOf }] of NIGHTS.entries()) {
      project.write(files);
      // While another user has the engine open, a run ends without a checkpoint.
      const child = start(`
        await openEngine(${JSON.stringify(engineOptions(project))});
        await openProject(${JSON.stringify(project.folder)}).run({ asOf: "${asOf}" });
        process.kill(process.pid, "SIGKILL");`);
      expect(await once(child, "exit")).toEqual([null, "SIGKILL"]);
      expect(existsSync(join(project.folder, ".tallyhouse/warehouse.duckdb.wal"))).toBe(true);
      expect(await wholeState(project)).toEqual(expected[night].state);
    }
  });

  // DuckDB writes more than a row group straight into the file, and logs only where it is.
  test.each([10, 300_000])(
    "just after a commit that updated, rebuilt and altered tables of %i rows",
    async (rows) => {
      const project = createProject();
      const child = start(`
        const engine = await openEngine(${JSON.stringify(engineOptions(project))});
        const numbers = "select range as n from range(${rows})";
        await engine.write(async (writer) => {
          for (const table of ["updated", "rebuilt", "altered"]) {
            await writer.create("dws." + table, numbers);
          }
        });
        await engine.write(async (writer) => {
          await writer.remove("dws.updated", "n % 2 = 0");
          await writer.append("dws.updated", ["n"], numbers);
          await writer.remove("dws.rebuilt", "n = 0");
          await writer.append("dws.rebuilt", ["n"], numbers);
          await writer.create("dws.rebuilt", "select 'new' as name from range(${rows})");
          await writer.append("dws.altered", ["n"], numbers);
          await writer.addColumn("dws.altered", { name: "m", type: "bigint" });
          await writer.append("dws.altered", ["m"], numbers);
        });
        process.kill(process.pid, "SIGKILL");`);
      expect(await once(child, "exit")).toEqual([null, "SIGKILL"]);
      const counts = await project.cells(`
        select (select count(*) from dws.updated), (select count(name) from dws.rebuilt), count(n), count(m)
        from dws.altered`);
      expect(counts).toEqual([[rows * 1.5, rows, rows * 2, rows]]);
    },
  );
});

describe("the next run completes", () => {
  /** After the first night, with the second night's files waiting. */
  async function secondNight() {
    const [before, after] = await undisturbedNights();
    const project = createProject();
    await project.deliver(FIRST.files, { asOf: FIRST.asOf });
    project.write(SECOND.files);
    return {
      ...project,
      expectAsBefore: async () => expect(await published(project)).toEqual(before.seen),
      async expectCompleted() {
        await project.deliver({}, { asOf: SECOND.asOf });
        expect(await wholeState(project)).toEqual(after.state);
      },
    };
  }

  test("after Ctrl-C", async () => {
    const project = await secondNight();
    project.write({
      "models/ads/endless.sql": "select sum(hash(range)) as n from range(1e15::bigint)",
    });
    const child = spawn(process.execPath, [COMMAND, "run", "--as-of", SECOND.asOf], {
      cwd: project.folder,
    });
    let told = "";
    child.stderr.on("data", (text) => {
      told += text;
    });
    while (!existsSync(join(project.folder, ".tallyhouse/warehouse.duckdb.wal"))) {
      await sleep(20);
    }
    await sleep(1000);
    child.kill("SIGINT");
    expect(await once(child, "close")).toEqual([null, "SIGINT"]);
    expect(told).toContain("Interrupted.");
    await project.expectAsBefore();
    project.write({ "models/ads/endless.sql": null });
    await project.expectCompleted();
  });

  test("after a full disk", async () => {
    const project = await secondNight();
    // In blocks of 512 bytes: too few for a spool, for the log, and for a checkpoint.
    const outcomes = [];
    for (const blocks of [8, 200, 4000]) {
      const limited = ["-c", `ulimit -f ${blocks}; exec "$@"`, "sh", process.execPath, COMMAND];
      const words = [...limited, "run", "--as-of", SECOND.asOf];
      const outcome = await new Promise((resolve) => {
        execFile("sh", words, { cwd: project.folder }, (error, _stdout, stderr) =>
          resolve({ status: error?.code ?? error?.signal ?? 0, stderr }),
        );
      });
      outcomes.push(outcome);
      if (outcome.status !== 0) {
        await project.expectAsBefore();
      }
    }
    const refused = { status: 1, stderr: expect.stringContaining("The disk is full") };
    expect(outcomes).toMatchObject([refused, refused, { status: 0 }]);
    await project.expectCompleted();
  });

  test("after too little memory", async () => {
    const project = await secondNight();
    for (const memory of ["100KB", "4MB"]) {
      project.write({ "tallyhouse.yaml": `engine: { memory: ${memory} }` });
      await expect(project.run({ asOf: SECOND.asOf })).rejects.toThrow("raise engine.memory");
    }
    project.write({ "tallyhouse.yaml": "name: test" });
    await project.expectAsBefore();
    await project.expectCompleted();
  });

  test("while another process has the warehouse, by waiting for it", async () => {
    const project = await secondNight();
    const holder = await openEngine(engineOptions(project));
    const runs = [1, 2].map(() =>
      spawn(process.execPath, [COMMAND, "run", "--as-of", SECOND.asOf], { cwd: project.folder }),
    );
    const endings = runs.map((run) => once(run, "exit"));
    const told = await Promise.all(runs.map((run) => once(run.stderr, "data")));
    await holder.close();
    expect(String(told)).toContain(`Waiting for process ${process.pid}`);
    expect((await Promise.all(endings)).map(([status]) => status)).toEqual([0, 0]);
    await project.expectCompleted();
  });
});

test("first runs at once, in one process and in others, share one warehouse", async () => {
  const [{ state }] = await undisturbedNights();
  const project = createProject(FIRST.files);
  const { asOf } = FIRST;
  const apart = [runApart(project, asOf), runApart(project, asOf)];
  await Promise.all([project.deliver({}, { asOf }), project.deliver({}, { asOf })]);
  expect(await Promise.all(apart)).toMatchObject([{ ending: 0 }, { ending: 0 }]);
  expect(await wholeState(project)).toEqual(state);
});

test("work beyond the memory setting spills to disk, and leaves nothing there", async () => {
  const project = createProject({
    "tallyhouse.yaml": "engine: { memory: 100MB, threads: 1 }",
    // Some 200 MB that must be held at once.
    "models/dws/wide.sql": `
      select row_number() over (order by text) as place, text
      from (select repeat(md5(range::varchar), 8) as text from range(750000))`,
  });
  const directory = join(project.folder, ".tallyhouse");
  mkdirSync(join(directory, "spill-of-a-killed-run"), { recursive: true });
  await project.deliver();
  expect(await project.cells("select max(place) from dws.wide")).toEqual([[750_000]]);
  expect(readdirSync(directory)).toEqual(["use", "warehouse.duckdb"]);
});

test("a newer stored format is refused, though an older backup can replace it", async () => {
  const project = createProject();
  const [older, newer] = ["older", "newer"].map((name) => join(scratchFolder(), name));
  await project.deliver();
  await project.backup(older);
  const engine = await openEngine(engineOptions(project));
  await engine.write((writer) => writeFact(writer, "format", String(FORMAT + 1)));
  await engine.backUp(newer);
  await engine.close();

  for (const use of [project.run, project.status, () => project.query("select 1")]) {
    await expect(use()).rejects.toThrow("A newer release wrote it. Upgrade Tallyhouse");
  }
  await project.restore(older);
  await expect(project.restore(newer)).rejects.toThrow("A newer release wrote this backup");
  await project.deliver();
});
