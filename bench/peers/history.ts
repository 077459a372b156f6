// The same new rows on a short history and on ten times as much: a day's file, and a load by HTTP.
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { inScratchFolder, type Outcome } from "../measure.js";
import { type Server, withServer } from "../serving.js";
import { bareDuckDb, setUp, TALLYHOUSE, tallyhouse } from "./contenders.js";
import { dateOf, writeScans } from "./scans.js";
import { createTimings, ROUNDS, requireAgreement, type Timings } from "./timing.js";

const LOAD_ROWS = 2000;
const LOADS = 9;
/** Longer than `server.live_every`, so that the work is timed, and not the wait for a round. */
const QUIET_MILLISECONDS = 1500;
const POLL_MILLISECONDS = 25;
const MOST_MEGABYTES = 8000;

/** Builds the last `days` before `end`. Gives its folder, and the function that delivers more. */
function buildHistory(scratch: string, timings: Timings, days: number, end: number) {
  const folder = join(scratch, `${days}`);
  const deliver = setUp(TALLYHOUSE, folder, join(scratch, "data"));
  deliver(end - days, days);
  const build = TALLYHOUSE.build(folder);
  timings.add(`build of ${days} days`, build);
  return { days, folder, deliver, build };
}

/** A look-up that missed a row would leave a scan twice, or a waybill without some of its scans. */
function requireNothingMissed(folder: string, firstDay: number): void {
  const sql = `
    select
      (select sum(scans) from dwd.waybill) - (select count(*) from dwd.scan),
      (select sum(scans) from dws.site_hour) - (select count(*) from dwd.scan),
      count(*) - count(distinct (waybill_no, kind))
    from dwd.scan
    where scanned_at >= date '${dateOf(firstDay)}'`;
  const gaps = bareDuckDb(folder, ".tallyhouse/warehouse.duckdb", sql).output.trim();
  if (gaps !== "0,0,0") {
    throw new Error(`The layers in ${folder} disagree by ${gaps}.`);
  }
}

export function longHistory(scansPerDay: number): Promise<Outcome> {
  const end = 900;
  return inScratchFolder(async (scratch) => {
    const timings = createTimings();
    await writeScans(join(scratch, "data"), end + ROUNDS, scansPerDay);
    const short = buildHistory(scratch, timings, end / 10, end);
    const long = buildHistory(scratch, timings, end, end);
    // Late rows reach 60 days back, which both histories have whole.
    const recent = `
      select sum(signed + on_time * dayofyear(day)) from ads.province_day
      where day >= date '${dateOf(end - 70)}'`;
    const figureOf = (folder: string) => tallyhouse(folder, "query", recent).output;
    const before = figureOf(short.folder);
    for (let day = end; day < end + ROUNDS; day += 1) {
      for (const { days, folder, deliver } of [short, long]) {
        deliver(day);
        timings.add(`day on ${days}`, TALLYHOUSE.addDay(folder));
      }
    }
    if (figureOf(short.folder) === before) {
      throw new Error("The new days have changed nothing.");
    }
    requireAgreement(
      "the new days",
      new Map([short, long].map(({ folder }) => [folder, figureOf(folder)])),
    );
    requireNothingMissed(long.folder, end - 70);
    const { size } = statSync(join(long.folder, ".tallyhouse/warehouse.duckdb"));
    return {
      measurements: {
        ...timings.describe(),
        "the long warehouse": `${(size / 1e9).toFixed(1)} GB`,
      },
      targets: [
        timings.atMost(`day on ${long.days}`, 2, `day on ${short.days}`),
        { name: "peak memory in MB", value: long.build.megabytes, limit: MOST_MEGABYTES },
      ],
    };
  });
}

export function loads(scansPerDay: number): Promise<Outcome> {
  const end = 225;
  return inScratchFolder(async (scratch) => {
    const timings = createTimings();
    const gains = new Map<string, string>();
    await writeScans(join(scratch, "data"), end + 1, scansPerDay);
    const file = join(scratch, "data/scan", `${dateOf(end)}.csv`);
    const [header, ...lines] = readFileSync(file, "utf8").trim().split("\n");
    const rows = Math.min(LOAD_ROWS, Math.floor(lines.length / LOADS));
    const histories = [23, end].map((days) => buildHistory(scratch, timings, days, end));
    for (const { days, folder } of histories) {
      const token = tallyhouse(folder, "token", "create", "bench", "--role", "admin").output.trim();
      await withServer(folder, async (server) => {
        const client = clientOf(server, token, dateOf(end));
        for (let at = 0; at < LOADS; at += 1) {
          const body = [header, ...lines.slice(at * rows, (at + 1) * rows)].join("\n");
          timings.add(`load on ${days} days`, { seconds: await client.secondsUntilSeen(body) });
        }
        gains.set(folder, await client.newScans());
      });
      requireNothingMissed(folder, end - 70);
    }
    requireAgreement("the loads", gains);
    return {
      measurements: timings.describe(),
      targets: [timings.atMost(`load on ${end} days`, 2, "load on 23 days")],
    };
  });
}

function clientOf({ url }: Server, token: string, newDay: string) {
  async function send(method: string, path: string, body: string, type: string): Promise<string> {
    const headers = { authorization: `Bearer ${token}`, "content-type": type };
    const response = await fetch(`${url}/api/v1/${path}`, { method, headers, body });
    if (!response.ok) {
      throw new Error(await response.text());
    }
    return JSON.stringify(((await response.json()) as { rows?: unknown }).rows);
  }
  const sql = `select sum(scans) from dws.site_hour where hour >= date '${newDay}'`;
  const newScans = () => send("POST", "sql", JSON.stringify({ sql }), "application/json");

  async function secondsUntilSeen(rows: string): Promise<number> {
    await sleep(QUIET_MILLISECONDS);
    const before = await newScans();
    const patience = AbortSignal.timeout(60_000);
    const start = performance.now();
    await send("PUT", "sources/scan/load", rows, "text/csv");
    while ((await newScans()) === before) {
      await sleep(POLL_MILLISECONDS, undefined, { signal: patience });
    }
    return (performance.now() - start) / 1000;
  }
  return { newScans, secondsUntilSeen };
}
