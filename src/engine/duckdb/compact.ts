// DuckDB reuses the blocks of removed rows, but neither clears them nor gives them back. So the
// warehouse is copied, and the copy takes its place by one rename.

import { existsSync } from "node:fs";
import { chmod, mkdir, realpath, rename, rm, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { DuckDBConnection } from "@duckdb/node-api";
import { literal } from "../../sql/quote.js";
import { flush } from "../../support/flush.js";
import { failure, messageOf } from "../../support/problem.js";
import type { Compaction } from "../engine.js";
import { DATABASE_FILE, newSpillFolder } from "./files.js";
import { LOCK_RETRY_MILLISECONDS, type SharedInstance } from "./instance.js";
import { LOCATORS } from "./locators.js";
import { execute } from "./session.js";

/** For this long, new readers wait while the running ones end. */
const PATIENCE_MILLISECONDS = 10_000;
const POLL_MILLISECONDS = 10;

interface Readers {
  running: number;
  /** Set while the file is being replaced. */
  pause?: Promise<unknown> | undefined;
}

const allReaders = new WeakMap<SharedInstance, Readers>();

function readersOf(shared: SharedInstance): Readers {
  const readers = allReaders.get(shared) ?? { running: 0 };
  allReaders.set(shared, readers);
  return readers;
}

/** Keeps the file in its place for as long as `work` lasts. */
export async function asReader<Outcome>(shared: SharedInstance, work: () => Promise<Outcome>) {
  const readers = readersOf(shared);
  while (readers.pause) {
    await readers.pause;
  }
  readers.running += 1;
  try {
    return await work();
  } finally {
    readers.running -= 1;
  }
}

/** In the writers' turn. A crash leaves the old file or the new one, and a folder that is cleared. */
export async function compactFile(shared: SharedInstance, directory: string): Promise<Compaction> {
  const path = await realpath(join(directory, DATABASE_FILE));
  const draft = join(newSpillFolder(dirname(path)), DATABASE_FILE);
  const { size, mode } = await stat(path);
  const log = await stat(`${path}.wal`).catch(() => undefined);
  const connection = await shared.instance.connect();
  try {
    // They hold digests of removed keys. The next run makes those that it needs.
    await execute(connection, `drop schema if exists ${LOCATORS} cascade`);
    await mkdir(dirname(draft), { mode: 0o700 });
    await execute(connection, `attach ${literal(draft)} as draft (type duckdb)`);
    await execute(connection, "copy from database warehouse to draft; checkpoint draft");
    await execute(connection, "detach draft");
    await chmod(draft, mode);
    await flush(draft);
    await withoutReaders(readersOf(shared), () => replaceFile(connection, draft, path));
  } finally {
    await execute(connection, "detach database if exists draft").catch(() => {});
    connection.closeSync();
    await rm(dirname(draft), { recursive: true, force: true });
  }
  return { bytesBefore: size + (log?.size ?? 0), bytesAfter: (await stat(path)).size };
}

async function withoutReaders(readers: Readers, work: () => Promise<void>): Promise<void> {
  async function whenAlone(): Promise<void> {
    for (let waited = 0; readers.running > 0; waited += POLL_MILLISECONDS) {
      if (waited > PATIENCE_MILLISECONDS) {
        throw failure({
          cause: "A long query is reading the warehouse, so its file was left as it is.",
          remedy: `Run "tallyhouse compact" when that has ended.`,
        });
      }
      await sleep(POLL_MILLISECONDS);
    }
    await work();
  }
  const done = whenAlone();
  readers.pause = done.catch(() => {}).finally(() => (readers.pause = undefined));
  await done;
}

async function replaceFile(connection: DuckDBConnection, draft: string, path: string) {
  // A log names rows by their places in the old file, so none may meet the new one.
  await execute(connection, "checkpoint warehouse");
  if (existsSync(`${path}.wal`) || existsSync(`${draft}.wal`)) {
    throw failure({
      cause: "The warehouse's log could not be written into its file, which was left as it is.",
      remedy: `Check the free disk space, and run "tallyhouse compact" again.`,
    });
  }
  // While the old file is still locked, so that no other process can write to it in between.
  await rename(draft, path);
  await execute(connection, "attach ':memory:' as limbo; use limbo; detach warehouse");
  try {
    await flush(dirname(path));
  } finally {
    await attachWhenFree(connection, path);
    await execute(connection, "use warehouse; detach limbo");
  }
}

/** A command that was waiting for the warehouse may have been quicker. */
async function attachWhenFree(connection: DuckDBConnection, path: string): Promise<void> {
  for (;;) {
    try {
      await execute(connection, `attach ${literal(path)} as warehouse (type duckdb)`);
      return;
    } catch (error) {
      if (!messageOf(error).includes("Could not set lock on file")) {
        throw error;
      }
      await sleep(LOCK_RETRY_MILLISECONDS);
    }
  }
}
