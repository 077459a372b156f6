import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { installChromium } from "../../scripts/chromium.js";

const FOR_SMALL_STATEMENTS = [
  // The optimising compiler costs about as much as it saves.
  "-XX:TieredStopAtLevel=1",
  // Nearly all is garbage once its statement has ended, and pauses do no harm.
  "-XX:+UseParallelGC",
  "-Xms2G",
  "-Xmn1G",
  // Only Linux has huge pages.
  ...(process.platform === "linux" ? ["-XX:+UseTransparentHugePages"] : []),
];

/** Starts the servers in a folder of their own, unless `TALLYHOUSE_SERVICES` names running ones. */
export default async function setup() {
  const isOwn = process.env.TALLYHOUSE_SERVICES === undefined;
  process.env.TALLYHOUSE_SERVICES ??= mkdtempSync(join(tmpdir(), "tallyhouse-services-"));
  process.env.TRINO_JAVA_OPTIONS = FOR_SMALL_STATEMENTS.join(" ");
  const { SERVICE_NAMES, start, stop } = await import("../../scripts/services/services.js");
  const { entryOf, RUN_FOLDER } = await import("../../scripts/services/processes.js");
  installChromium();
  async function teardown() {
    if (isOwn) {
      await stop();
      rmSync(RUN_FOLDER, { recursive: true, force: true });
    }
  }
  try {
    for (const name of isOwn ? SERVICE_NAMES : []) {
      await start(name);
    }
  } catch (error) {
    await teardown();
    throw error;
  }
  process.env.TALLYHOUSE_TEST_ENGINE ??= JSON.stringify(entryOf("trino") ?? { type: "trino" });
  return teardown;
}
