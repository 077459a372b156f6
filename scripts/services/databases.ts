// MariaDB, MySQL and PostgreSQL, each with an empty database `shop` that the user `etl` may manage.
import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { chmodSync, chownSync, existsSync, mkdirSync } from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
import { globSync } from "tinyglobby";
import { connect } from "./clients.js";
import { install, installFromDebian } from "./install.js";
import {
  entryOf,
  freePort,
  launch,
  RUN_FOLDER,
  relaunch,
  waitUntilReady,
  writeFiles,
} from "./processes.js";

/** PostgreSQL refuses to run as root. */
const NOBODY = 65_534;
/** Unlike the tests' machine and projects, so that a zone that is taken for granted shows. */
const SERVER_ZONE = { offset: "-05:00", name: "America/New_York" };

/** Each server also takes TLS, with this self-signed certificate for `localhost`. */
export function certificateOf(service: string): string {
  return join(RUN_FOLDER, service, "certificate.pem");
}

/** Makes the service's folder, certificate and password, and picks its port. */
export async function prepare(service: string) {
  const folder = join(RUN_FOLDER, service);
  const key = join(folder, "key.pem");
  mkdirSync(folder, { recursive: true });
  const subject = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"];
  const files = ["-keyout", key, "-out", certificateOf(service)];
  execFileSync("openssl", ["req", "-x509", "-newkey", "rsa:2048", "-nodes", ...subject, ...files], {
    stdio: "pipe",
  });
  const password = randomBytes(12).toString("hex");
  return { folder, key, password, data: join(folder, "data"), port: await freePort() };
}

async function waitForDatabase(folder: string, url: string) {
  await waitUntilReady([folder], async () => {
    await (await connect(url)).close();
    return true;
  });
  return { url };
}

async function startMysqlLike(service: string, server: string, initialise: readonly string[]) {
  const { folder, key, password, data, port } = await prepare(service);
  const basics = ["--no-defaults", `--datadir=${data}`, `--user=${userInfo().username}`];
  const [program = "", ...args] = initialise;
  execFileSync(program, [...basics, ...args], { stdio: "pipe" });
  writeFiles(folder, {
    "start.sql": [
      "create database if not exists shop character set utf8mb4;",
      `create user if not exists etl@'%' identified by '${password}';`,
      "grant all on *.* to etl@'%' with grant option;",
    ].join("\n"),
  });
  launch(folder, [
    server,
    ...basics,
    `--port=${port}`,
    "--bind-address=127.0.0.1",
    "--skip-name-resolve",
    `--socket=${folder}/socket`,
    `--pid-file=${folder}/server.pid`,
    `--init-file=${folder}/start.sql`,
    `--default-time-zone=${SERVER_ZONE.offset}`,
    // As lax as an old production server.
    "--sql-mode=",
    "--innodb-buffer-pool-size=1G",
    "--max-allowed-packet=64M",
    `--ssl-cert=${certificateOf(service)}`,
    `--ssl-key=${key}`,
    // Debezium reads the binary log, which MySQL writes as rows by default.
    ...(service === "mysql" ? ["--mysqlx=off", "--log-bin=binlog", "--sync-binlog=0"] : []),
  ]);
  return waitForDatabase(folder, `mysql://etl:${password}@127.0.0.1:${port}/shop`);
}

/** On the same data and port, after `killWithin` its folder. */
export async function reviveDatabase(service: string): Promise<void> {
  const folder = join(RUN_FOLDER, service);
  relaunch(folder);
  await waitForDatabase(folder, entryOf<{ url: string }>(service)?.url ?? "");
}

export function startMariadb() {
  const server = "/usr/sbin/mariadbd";
  if (!existsSync(server)) {
    installFromDebian("mariadb-server-core", "mariadb-client-core");
  }
  return startMysqlLike("mariadb", server, ["mariadb-install-db", "--skip-test-db"]);
}

export function startMysql() {
  const server = join(install("mysql-server=9.6"), "bin/mysqld");
  return startMysqlLike("mysql", server, [server, "--initialize-insecure"]);
}

export async function startPostgres() {
  const find = () => globSync("*/bin/postgres", { cwd: "/usr/lib/postgresql", absolute: true })[0];
  if (!find()) {
    installFromDebian("postgresql");
  }
  const server = find() ?? "";
  const { folder, key, password, data, port } = await prepare("postgres");
  writeFiles(folder, { password });
  const owner = userInfo().uid === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;
  if (owner) {
    chmodSync(RUN_FOLDER, 0o711);
    chownSync(folder, NOBODY, NOBODY);
    chownSync(key, NOBODY, NOBODY);
  }
  const options = { cwd: folder, stdio: "pipe", ...owner } as const;
  const access = ["--username=etl", `--pwfile=${folder}/password`, "--auth=scram-sha-256"];
  const initdb = server.replace(/postgres$/, "initdb");
  execFileSync(initdb, [data, ...access, "--encoding=UTF8", "--no-locale", "--no-sync"], options);
  execFileSync(server, ["--single", "-D", data, "postgres"], {
    ...options,
    input: "create database shop\n",
  });
  const settings = {
    port,
    listen_addresses: "127.0.0.1",
    unix_socket_directories: folder,
    timezone: SERVER_ZONE.name,
    datestyle: "SQL,DMY",
    ssl: "on",
    ssl_cert_file: certificateOf("postgres"),
    ssl_key_file: key,
  };
  const flags = Object.entries(settings).map(([name, value]) => `--${name}=${value}`);
  launch(folder, [server, "-D", data, ...flags], owner);
  return waitForDatabase(folder, `postgres://etl:${password}@127.0.0.1:${port}/shop`);
}
