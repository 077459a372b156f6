import { randomBytes } from "node:crypto";
import { appendFile, readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Engine, Reader } from "../../engine/engine.js";
import { readVariables } from "../../project/environment.js";
import { fingerprint } from "../../support/fingerprint.js";
import { failure } from "../../support/problem.js";
import { BATCHES } from "../../warehouse/batches.js";
import { readRecords } from "../../warehouse/records.js";
import { ERASURES } from "../../warehouse/removals.js";
import { readFact, writeFact } from "../../warehouse/state.js";

const VARIABLE = "TALLYHOUSE_HASH_KEY";

/**
 * The secret behind `personal: hash` and `erase`, made on first use. It lives in `.env` and not in
 * the warehouse, where anyone who may query could use it to test guesses.
 */
export async function hashKeyOf(engine: Engine, folder: string): Promise<string> {
  const path = join(folder, ".env");
  const text = await readFile(path, "utf8").catch(() => "");
  const given = (await readVariables(folder))[VARIABLE];
  const key = given || randomBytes(32).toString("hex");
  await engine.write(async (writer) => {
    if ((await readFact(writer, "hash_key")) === fingerprint(key)) {
      return;
    }
    if (await hasHashes(writer)) {
      throw wrongKey(given);
    }
    if (!given) {
      const lineEnd = text === "" || text.endsWith("\n") ? "" : "\n";
      await appendFile(path, `${lineEnd}${VARIABLE}=${key}\n`, { mode: 0o600, flush: true });
    }
    await writeFact(writer, "hash_key", fingerprint(key));
  });
  return key;
}

/** The same inside a write, where none can be made. Undefined if the warehouse has none so far. */
export async function storedHashKey(reader: Reader, folder: string): Promise<string | undefined> {
  const given = (await readVariables(folder))[VARIABLE];
  if (given && (await readFact(reader, "hash_key")) === fingerprint(given)) {
    return given;
  }
  if (await hasHashes(reader)) {
    throw wrongKey(given);
  }
  return undefined;
}

function wrongKey(given: string | undefined): Error {
  const fault = given ? "is not the key" : "is missing, the key";
  return failure({
    place: { file: ".env" },
    cause: `${VARIABLE} ${fault} that the stored hashes were made with. With another, one person would get two hashes.`,
    remedy: "Put the earlier key back.",
  });
}

async function hasHashes(reader: Reader): Promise<boolean> {
  const parts = (await readRecords(reader, BATCHES)).flatMap((batch) => batch.parts);
  return (
    parts.some(({ headers }) => headers.some(({ hidden }) => hidden === "hash")) ||
    (await readRecords(reader, ERASURES, "true", 1)).length > 0
  );
}
