// A courier's scans, a CSV file a day. Waybill numbers have no order, 1% of the scans come up to 60
// days late, 0.5% come twice, and one in 10,000 has no readable time.
import { mkdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { DuckDBInstance } from "@duckdb/node-api";
import { literal } from "../../src/sql/quote.js";

/** Ninety days have 20 million. */
export const SCANS_PER_DAY = 222_225;
const FIRST_DAY = Date.UTC(2024, 0, 1);
const HUBS = 30;
const OUTLETS = 470;

/** Counted from 0. */
export function dateOf(day: number): string {
  return new Date(FIRST_DAY + day * 86_400_000).toISOString().slice(0, 10);
}

const SITES = `
  select 'S' || lpad(cast(site as varchar), 4, '0') as site_id, 'P' || site % ${HUBS} as province
  from range(${HUBS + OUTLETS}) as sites(site)`;

/** Each of a waybill's five scans falls some days after its first, within some hours of that day. */
const STEPS = `
  create table steps as
  from (values
    (0, 'collect', 0, 8, 10),
    (1, 'arrive', 0, 18, 6),
    (2, 'depart', 1, 0, 12),
    (3, 'deliver', 2, 7, 4),
    (4, 'sign', 2, 11, 10)
  ) as steps(step, kind, days, first_hour, hours)`;

/** The scans that are made from one day to another, each with the day on which it is sent. */
const scansOf = (waybillsPerDay: number) => `
  create macro scans(first_day, last_day) as table
  with made as (
    select *, (day - days) * ${waybillsPerDay} + place as waybill, hash(waybill, step) as luck
    from range(first_day, last_day + 1) as calendar(day), range(${waybillsPerDay}) as places(place), steps
    where day >= days
  )
  select
    'YT' || lpad(cast(waybill * 61803398873 % 10000000000000 as varchar), 13, '0')
      as waybill_no,
    'S' || lpad(cast(case
      when step in (1, 2) then hash(waybill, 'hub') % ${HUBS}
      else ${HUBS} + hash(waybill, step = 0, 'outlet') % ${OUTLETS}
    end as varchar), 4, '0') as site_id,
    kind,
    timestamp '${dateOf(0)}' + to_days(day) + to_hours(first_hour)
      + to_seconds(hash(luck, 'time') % (hours * 3600)) as scanned_at,
    'W' || hash(luck, 'worker') % 20000 as worker_id,
    cast(0.05 + hash(waybill, 'weight') % 12000 / 1000 as decimal(8,3)) as weight_kg,
    day + case when hash(luck, 'late') % 100 = 0 then 1 + cast(hash(luck, 'by') % 60 as int) else 0 end
      as sent_on,
    hash(luck, 'again') % 200 = 0 as is_repeated,
    hash(luck, 'broken') % 10000 = 0 as is_broken,
    day
  from made`;

const stragglersOf = (days: number) => `
  create table stragglers as
  from scans(0, ${days - 1}) where sent_on > day
  union all
  select * replace (sent_on + 1 as sent_on) from scans(0, ${days - 1}) where is_repeated`;

const sentOn = (day: number) => `
  select
    waybill_no,
    site_id,
    kind,
    case when is_broken then 'unknown' else cast(scanned_at as varchar) end as scanned_at,
    worker_id,
    weight_kg
  from (from scans(${day}, ${day}) union all from stragglers) as sent
  where sent_on = ${day}
  order by hour(sent.scanned_at), waybill_no, kind`;

/** Writes `site/sites.csv`, and `scan/<date>.csv` for each day. */
export async function writeScans(folder: string, days: number, perDay: number): Promise<void> {
  const instance = await DuckDBInstance.create(":memory:");
  const connection = await instance.connect();
  async function save(sql: string, source: string, name: string): Promise<void> {
    mkdirSync(join(folder, source), { recursive: true });
    const path = join(folder, source, `${name}.csv`);
    await connection.run(`copy (${sql}) to ${literal(path)}`);
    // A run waits for files that were written a moment ago, which is not what is measured.
    utimesSync(path, new Date(FIRST_DAY), new Date(FIRST_DAY));
  }
  await connection.run([STEPS, scansOf(Math.round(perDay / 5)), stragglersOf(days)].join(";"));
  await save(SITES, "site", "sites");
  for (let day = 0; day < days; day += 1) {
    await save(sentOn(day), "scan", dateOf(day));
  }
  connection.closeSync();
  instance.closeSync();
}
