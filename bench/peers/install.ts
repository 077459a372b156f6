// The peers, each in a Python environment of its own. They are kept between runs.
import { execFileSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fingerprint } from "../../src/support/fingerprint.js";

const PACKAGES = {
  // dbt-core 1.12 fetches a part of itself from outside PyPI.
  dbt: ["dbt-core==1.11.17", "dbt-duckdb==1.12.0", "duckdb==2.0.0"],
  // On DuckDB 2.0.0, its audits fail with "connection has an unfinished result".
  sqlmesh: ["sqlmesh==0.236.4", "duckdb==1.5.6"],
  spark: ["pyspark==4.3.0"],
  dlt: [
    "dlt[duckdb,sql-database,parquet]==1.31.0",
    "duckdb==2.0.0",
    "connectorx==0.4.6",
    "pymysql",
  ],
};

/** Gives the folder of the peer's programs. */
export function install(peer: keyof typeof PACKAGES): string {
  const folder = join(tmpdir(), "tallyhouse-peers", `${peer}-${fingerprint(PACKAGES[peer])}`);
  const done = join(folder, "installed");
  if (!existsSync(done)) {
    execFileSync("python3", ["-m", "venv", folder]);
    execFileSync(join(folder, "bin/pip"), ["install", "--quiet", ...PACKAGES[peer]]);
    writeFileSync(done, "");
  }
  return join(folder, "bin");
}
