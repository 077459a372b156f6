// Five million rows out of MariaDB and back in, beside that server's own quickest ways.

import { openSync } from "node:fs";
import { join } from "node:path";
import { openProject } from "../src/index.js";
import { inScratchFolder, type Outcome, withServices } from "./measure.js";
import { fill, SOURCE, TABLE, timeClient } from "./orders.js";

/** It runs in this process, since only the library tells when the landing ends. */
async function timeRun(folder: string) {
  const start = performance.now();
  let landing: number | undefined;
  function onProgress(activity: string): void {
    landing ??= activity.startsWith("Building") ? (performance.now() - start) / 1000 : undefined;
  }
  const { failures, exported, seconds } = await openProject(folder, { onProgress }).run();
  if (failures[0]) {
    throw new Error(`The run failed: ${failures[0].cause}`);
  }
  return { landing: landing ?? seconds, exporting: exported[0]?.seconds ?? 0, whole: seconds };
}

export function databases(rows: number): Promise<Outcome> {
  return inScratchFolder((folder) =>
    withServices(folder, async ({ start, writeFiles }) => {
      const { url } = (await start("mariadb")) as { url: string };
      const tables = ["orders", "loaded", "exported"].map(
        (name) => `create table ${name} ${TABLE}`,
      );
      timeClient(url, [...tables, fill(rows)].join(";"));
      const dumpFile = join(folder, "dump.tsv");
      const dump = timeClient(url, "select * from orders", openSync(dumpFile, "w"));
      const load = timeClient(url, `load data local infile '${dumpFile}' into table loaded`);
      writeFiles(folder, {
        "tallyhouse.yaml": `engine: { memory: 800MB }\nconnections: { db: { url: "${url}" } }`,
        "sources/orders.yaml": SOURCE,
        "exports/orders.yaml": "model: dwd.orders\nto: { connection: db, table: exported }",
      });
      const { landing, exporting, whole } = await timeRun(folder);
      const times = {
        "mariadb --quick": dump,
        landing,
        "LOAD DATA": load,
        export: exporting,
        "the whole run": whole,
      };
      return {
        measurements: Object.fromEntries(
          Object.entries(times).map(([name, seconds]) => [
            name,
            `${seconds.toFixed(2).padStart(8)} s`,
          ]),
        ),
        targets: [
          { name: "landing ÷ mariadb --quick", value: landing / dump, limit: 4 },
          { name: "export ÷ LOAD DATA", value: exporting / load, limit: 3 },
          { name: "peak memory in MB", value: process.resourceUsage().maxRSS / 1024, limit: 1500 },
        ],
      };
    }),
  );
}
