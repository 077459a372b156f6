// A Trino coordinator and a separate worker, with an Iceberg and a Hive catalog on local folders.
import { execFileSync } from "node:child_process";
import { pbkdf2Sync, randomBytes } from "node:crypto";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { install } from "./install.js";
import { type Properties, toText } from "./java.js";
import {
  entryOf,
  freePort,
  killWithin,
  launch,
  RUN_FOLDER,
  relaunch,
  waitUntilReady,
  writeFiles,
} from "./processes.js";
import type { S3Settings } from "./s3.js";

const FOLDER = join(RUN_FOLDER, "trino");
const NODES = ["coordinator", "worker"] as const;
const PLUGINS = ["iceberg", "hive", "password-authenticators"];
const HEAP = { coordinator: "3G", worker: "8G" };
const PASSWORD_ROUNDS = 1000;

type NodeName = (typeof NODES)[number];

/** What tests need beyond the `engine` block. It is kept in `details.json`. */
export interface TrinoDetails {
  url: string;
  /** Takes the password or a token that is signed with the key, as the user `etl`. */
  secureUrl: string;
  certificate: string;
  password: string;
  tokenKey: string;
}

function catalogs(): Record<string, string> {
  const s3 = entryOf<S3Settings>("s3");
  const storage = s3 && {
    "hive.s3.endpoint": s3.endpoint,
    "hive.s3.path-style-access": true,
    "hive.s3.region": s3.region,
    "hive.s3.aws-access-key": s3.access_key,
    "hive.s3.aws-secret-key": s3.secret_key,
  };
  return {
    "etc/catalog/iceberg.properties": toText({
      "connector.name": "iceberg",
      "iceberg.catalog.type": "TESTING_FILE_METASTORE",
      "hive.metastore.catalog.dir": `file://${FOLDER}/iceberg`,
      "iceberg.max-partitions-per-writer": 5000,
      "parquet.max-merge-distance": "8kB",
    }),
    "etc/catalog/hive.properties": toText({
      "connector.name": "hive",
      "hive.metastore": "file",
      "hive.metastore.catalog.dir": `file://${FOLDER}/hive`,
      "hive.security": "allow-all",
      "hive.timestamp-precision": "MICROSECONDS",
      ...storage,
    }),
  };
}

/** Sets up TLS, a password and a key for tokens. Gives the coordinator's properties for them. */
function secure(environment: string, details: TrinoDetails): Properties {
  const folder = join(FOLDER, "coordinator");
  const salt = randomBytes(16);
  const hash = pbkdf2Sync(details.password, salt, PASSWORD_ROUNDS, 64, "sha1");
  writeFiles(folder, {
    passwords: `etl:${PASSWORD_ROUNDS}:${salt.toString("hex")}:${hash.toString("hex")}\n`,
    "token.key": details.tokenKey,
    "etc/password-authenticator.properties": toText({
      "password-authenticator.name": "file",
      "file.password-file": "passwords",
    }),
  });
  const store = ["-keystore", "tls.p12", "-storepass", details.password, "-alias", "trino"];
  const subject = ["-dname", "CN=localhost", "-ext", "SAN=ip:127.0.0.1", "-keyalg", "RSA"];
  for (const args of [
    ["-genkeypair", ...subject],
    ["-exportcert", "-rfc", "-file", details.certificate],
  ]) {
    execFileSync(join(environment, "bin/keytool"), [...args, ...store], {
      cwd: folder,
      stdio: "pipe",
    });
  }
  return {
    "http-server.https.enabled": true,
    "http-server.https.port": new URL(details.secureUrl).port,
    "http-server.https.keystore.path": "tls.p12",
    "http-server.https.keystore.key": details.password,
    "http-server.authentication.type": "PASSWORD,JWT",
    "http-server.authentication.jwt.key-file": "token.key",
    "http-server.authentication.allow-insecure-over-http": true,
  };
}

function launchNode(environment: string, node: NodeName, properties: Properties): void {
  const folder = join(FOLDER, node);
  writeFiles(folder, { ...catalogs(), "etc/config.properties": toText(properties) });
  launch(folder, [
    join(environment, "bin/java"),
    `-Xmx${HEAP[node]}`,
    ...(process.env.TRINO_JAVA_OPTIONS?.split(" ") ?? []),
    "-XX:ReservedCodeCacheSize=512M",
    "-Djdk.attach.allowAttachSelf=true",
    "-Dfile.encoding=UTF-8",
    `-Dconfig=${folder}/etc/config.properties`,
    `-Dplugin.dir=${FOLDER}/plugins`,
    `-Dnode.id=${node}`,
    ...["-cp", join(environment, "opt/trino-server/lib/*"), "io.trino.server.TrinoServer"],
  ]);
}

export async function startTrino() {
  const environment = install("trino-server=434");
  const staging = join(FOLDER, "staging");
  mkdirSync(staging, { recursive: true });
  mkdirSync(join(FOLDER, "plugins"));
  for (const name of PLUGINS) {
    symlinkSync(join(environment, "opt/trino-server/plugin", name), join(FOLDER, "plugins", name));
  }
  const details: TrinoDetails = {
    url: `http://127.0.0.1:${await freePort()}`,
    secureUrl: `https://127.0.0.1:${await freePort()}`,
    certificate: join(FOLDER, "certificate.pem"),
    password: randomBytes(12).toString("hex"),
    tokenKey: randomBytes(48).toString("base64"),
  };
  writeFiles(FOLDER, { "details.json": JSON.stringify(details) });
  const shared = {
    "node.environment": "test",
    "node.bind-ip": "127.0.0.1",
    "node.internal-address": "127.0.0.1",
    "discovery.uri": details.url,
    "internal-communication.shared-secret": randomBytes(24).toString("hex"),
    "http-server.log.enabled": false,
    // So that a lost worker is noticed in seconds, not minutes.
    "query.remote-task.max-error-duration": "20s",
    "query-manager.required-workers-max-wait": "20s",
    // Likewise a lost coordinator, whose tasks would keep the worker busy for two minutes.
    "task.client.timeout": "20s",
    // Ended statements are kept for 15 minutes by default, and gone through several times a second.
    "query.min-expire-age": "1m",
    "task.info.max-age": "30s",
  };
  launchNode(environment, "coordinator", {
    ...shared,
    ...secure(environment, details),
    coordinator: true,
    "node-scheduler.include-coordinator": false,
    "http-server.http.port": new URL(details.url).port,
  });
  launchNode(environment, "worker", {
    ...shared,
    coordinator: false,
    "query.max-memory-per-node": "5GB",
    "http-server.http.port": await freePort(),
  });
  await waitForCluster();
  return {
    type: "trino",
    url: details.url,
    catalog: "iceberg",
    staging: { catalog: "hive", location: staging },
  };
}

export function trinoDetails(): TrinoDetails {
  return JSON.parse(readFileSync(join(FOLDER, "details.json"), "utf8")) as TrinoDetails;
}

/** Ready means that a query which needs the worker succeeds. */
function waitForCluster(): Promise<void> {
  const headers = { "X-Trino-User": "services" };
  async function canQuery(): Promise<boolean> {
    const body = "select count(*) from unnest(sequence(1, 2)) as numbers (n) group by n";
    let response = await fetch(`${trinoDetails().url}/v1/statement`, {
      method: "POST",
      headers,
      body,
    });
    for (;;) {
      const { nextUri, error } = (await response.json()) as { nextUri?: string; error?: object };
      if (nextUri === undefined) {
        return error === undefined;
      }
      response = await fetch(nextUri, { headers });
    }
  }
  return waitUntilReady(
    NODES.map((node) => join(FOLDER, node)),
    canQuery,
  );
}

export function killNode(node: NodeName): Promise<void> {
  return killWithin(join(FOLDER, node));
}

export function reviveNode(node: NodeName): Promise<void> {
  relaunch(join(FOLDER, node));
  return waitForCluster();
}
