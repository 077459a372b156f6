// An S3 server with one empty bucket.
import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { install } from "./install.js";
import { freePort, launch, RUN_FOLDER, waitUntilReady, writeFiles } from "./processes.js";

const FOLDER = join(RUN_FOLDER, "s3");
const BUCKET = "tallyhouse";

export interface S3Settings {
  url: string;
  endpoint: string;
  region: string;
  access_key: string;
  secret_key: string;
}

export async function startS3(): Promise<S3Settings> {
  const weed = join(install("seaweedfs"), "bin/weed");
  const ports = new Map<string, number>();
  for (const part of ["master", "volume", "filer", "s3"]) {
    ports.set(`${part}.port`, await freePort());
    ports.set(`${part}.port.grpc`, await freePort());
  }
  const settings: S3Settings = {
    url: `s3://${BUCKET}`,
    endpoint: `http://127.0.0.1:${ports.get("s3.port")}`,
    region: "us-east-1",
    access_key: "etl",
    secret_key: randomBytes(12).toString("hex"),
  };
  const credentials = [{ accessKey: settings.access_key, secretKey: settings.secret_key }];
  const identities = [{ name: "etl", credentials, actions: ["Admin", "Read", "Write", "List"] }];
  writeFiles(FOLDER, {
    "identities.json": JSON.stringify({ identities }),
  });
  launch(FOLDER, [
    weed,
    "server",
    `-dir=${FOLDER}`,
    "-ip=127.0.0.1",
    "-ip.bind=127.0.0.1",
    "-master.volumeSizeLimitMB=256",
    "-volume.max=100",
    "-master.telemetry=false",
    "-s3",
    "-s3.port.iceberg=0",
    "-s3.config=identities.json",
    ...[...ports].map(([name, port]) => `-${name}=${port}`),
  ]);
  await waitUntilReady([FOLDER], async () => (await fetch(settings.endpoint)).status === 403);
  const master = `127.0.0.1:${ports.get("master.port")}.${ports.get("master.port.grpc")}`;
  execFileSync(weed, ["shell", `-master=${master}`], {
    input: `s3.bucket.create -name ${BUCKET}\n`,
    stdio: "pipe",
  });
  return settings;
}
