// A table of orders in MariaDB, and its source in Tallyhouse.
import { execFileSync } from "node:child_process";

export const TABLE = `(
  id bigint primary key,
  order_no varchar(20),
  site varchar(10),
  status int,
  amount decimal(12,2),
  created_at datetime,
  updated_at datetime
)`;

export const fill = (rows: number) => `
  insert into orders
  select
    seq,
    concat('EX', 7310000000 + seq),
    concat('网点', seq % 500),
    seq % 7,
    seq % 50000 / 100,
    timestamp '2026-01-01 00:00:00' + interval seq second,
    timestamp '2026-01-02 00:00:00' + interval seq second
  from seq_1_to_${rows}`;

export const SOURCE = `
key: [id]
columns:
  id: integer
  order_no: text
  site: text
  status: integer
  amount: decimal(12,2)
  created_at: timestamp
  updated_at: timestamp
from: { connection: db, table: orders, cursor: updated_at }`;

/** Gives the seconds that the server's own client takes. */
export function timeClient(url: string, sql: string, output: number | "ignore" = "ignore"): number {
  const { hostname, port, username, password } = new URL(url);
  const server = ["--no-defaults", `--host=${hostname}`, `--port=${port}`, `--user=${username}`];
  const options = ["--quick", "--batch", "--skip-column-names", "--default-character-set=utf8mb4"];
  const start = performance.now();
  execFileSync("mariadb", [...server, ...options, "--local-infile", "--execute", sql, "shop"], {
    env: { ...process.env, MYSQL_PWD: password },
    stdio: ["ignore", output, "inherit"],
  });
  return (performance.now() - start) / 1000;
}
