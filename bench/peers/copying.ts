// A table in MariaDB becomes a typed table with one row per key, beside dlt.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { inScratchFolder, type Outcome, withServices } from "../measure.js";
import { fill, SOURCE, TABLE, timeClient } from "../orders.js";
import { bareDuckDb, PROJECTS, tallyhouse } from "./contenders.js";
import { install } from "./install.js";
import { createTimings, ROUNDS, requireAgreement, timed } from "./timing.js";

/** Of dlt's back ends, its manual names this as the fastest. */
const BACK_END = "connectorx";

const SELECT_FIGURES = `
  set timezone = 'UTC';
  select
    count(*),
    count(distinct id),
    count(distinct order_no),
    sum(cast(amount * 100 as bigint) * status * length(site)),
    sum(cast(epoch(updated_at) - epoch(created_at) + minute(created_at) as bigint))
  from dwd.orders`;

export function copying(rows: number): Promise<Outcome> {
  return inScratchFolder((scratch) =>
    withServices(scratch, async ({ start, writeFiles }) => {
      const python = join(install("dlt"), "python");
      const { url } = (await start("mariadb")) as { url: string };
      timeClient(url, `create table orders ${TABLE}; ${fill(rows)}`);
      const timings = createTimings();
      const folder = join(scratch, "project");
      const figuresIn = (database: string) => bareDuckDb(folder, database, SELECT_FIGURES).output;
      for (let round = 0; round < ROUNDS; round += 1) {
        writeFiles(folder, {
          "tallyhouse.yaml": `timezone: UTC\nconnections: { db: { url: "${url}" } }`,
          "sources/orders.yaml": SOURCE,
        });
        timings.add("Tallyhouse", tallyhouse(folder, "run"));
        timings.add(
          "dlt",
          timed(folder, python, join(PROJECTS, "dlt/copy_orders.py"), url, BACK_END),
        );
        const results = new Map([
          ["Tallyhouse", figuresIn(".tallyhouse/warehouse.duckdb")],
          ["dlt", figuresIn("warehouse.duckdb")],
        ]);
        requireAgreement("the copy", results);
        rmSync(folder, { recursive: true });
      }
      return {
        measurements: timings.describe(),
        targets: [timings.atMost("Tallyhouse", 1, "dlt")],
      };
    }),
  );
}
