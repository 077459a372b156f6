import { mkdir, realpath } from "node:fs/promises";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { DuckDBInstance } from "@duckdb/node-api";
import { failure, messageOf } from "../../support/problem.js";
import { EngineError } from "../engine.js";
import type { OpenOptions } from "../open.js";
import { clearSpills, createIfMissing, DATABASE_FILE, newSpillFolder } from "./files.js";
import { toEngineError } from "./results.js";

export const LOCK_RETRY_MILLISECONDS = 200;
const DAMAGED =
  /not a valid DuckDB database|\bWAL\b|^(Serialization|INTERNAL|Data Corruption) Error/;

export interface SharedInstance {
  instance: DuckDBInstance;
  /** Ends when the last writer to have asked for a turn is done. */
  writers: Promise<unknown>;
  revision: number;
  release(): void;
}

interface OpenFile {
  shared: Promise<SharedInstance>;
  users: number;
  isReadOnly: boolean;
}

export class Locked extends Error {
  readonly holder: string;

  constructor(holder: string) {
    super(`${holder} has the warehouse`);
    this.holder = holder;
  }
}

let revisions = 0;

/** Counted over all instances, so that one that is opened again repeats none. */
export function nextRevision(): number {
  revisions += 1;
  return revisions;
}

// File locks keep processes apart, but not two instances in one process, which would corrupt it.
const openFiles = new Map<string, OpenFile>();

export async function acquireInstance(options: OpenOptions): Promise<SharedInstance> {
  if (options.access === "scratch") {
    const settings = { ...commonSettings(options), enable_external_access: "false" };
    const instance = await DuckDBInstance.create(":memory:", settings);
    return {
      instance,
      writers: Promise.resolve(),
      revision: nextRevision(),
      release: () => instance.closeSync(),
    };
  }
  await mkdir(options.directory, { recursive: true });
  const path = join(await realpath(options.directory), DATABASE_FILE);
  const isReadOnly = options.access === "read";
  while (!isReadOnly && openFiles.get(path)?.isReadOnly) {
    await sleep(LOCK_RETRY_MILLISECONDS);
  }
  const entry = openFiles.get(path) ?? { shared: share(path, options), users: 0, isReadOnly };
  openFiles.set(path, entry);
  entry.users += 1;
  return entry.shared;
}

async function share(path: string, options: OpenOptions): Promise<SharedInstance> {
  const instance = await openFile(path, options).catch((error: unknown) => {
    openFiles.delete(path);
    throw error;
  });
  if (options.access === "write") {
    await clearSpills(options.directory);
  }
  function release(): void {
    const entry = openFiles.get(path);
    if (entry && --entry.users === 0) {
      openFiles.delete(path);
      instance.closeSync();
    }
  }
  return { instance, writers: Promise.resolve(), revision: nextRevision(), release };
}

/** Each gives wrong answers in DuckDB 2.0.0, which a test of the engine would show. */
const UNSOUND_OPTIMIZERS = [
  // It trusts the statistics of deleted rows, so "order by … limit" picks wrong ones.
  "row_group_pruner",
  // It holds that an outer join to no rows gives none, and so that a sum over the join is 0.
  "statistics_propagation",
];

export function commonSettings({ config }: OpenOptions): Record<string, string> {
  return {
    // Closed networks cannot download extensions, so only the built-in ones are used.
    autoinstall_known_extensions: "false",
    autoload_known_extensions: "false",
    disabled_optimizers: UNSOUND_OPTIMIZERS.join(),
    ...(config.memory ? { memory_limit: config.memory } : {}),
    ...(config.threads ? { threads: String(config.threads) } : {}),
  };
}

async function openFile(path: string, options: OpenOptions): Promise<DuckDBInstance> {
  const directory = dirname(path);
  const settings = {
    ...commonSettings(options),
    access_mode: options.access === "read" ? "read_only" : "read_write",
    temp_directory: newSpillFolder(directory),
  };
  try {
    await createIfMissing(directory);
    return await DuckDBInstance.create(path, settings);
  } catch (error) {
    const holder = lockHolder(messageOf(error));
    throw holder === undefined ? whyNotOpened(path, error) : new Locked(holder);
  }
}

function whyNotOpened(path: string, error: unknown): Error {
  const message = messageOf(error);
  const { fault } = error instanceof EngineError ? error : toEngineError(message);
  if (fault !== "statement") {
    return new EngineError(message, fault);
  }
  if (DAMAGED.test(message)) {
    return new EngineError(message, "damage");
  }
  const isNewer = /database file with version number/.test(message);
  return failure({
    place: { file: path },
    cause: `The warehouse cannot be opened (${message.split("\n")[0]}).`,
    remedy: isNewer
      ? "A newer release wrote it. Upgrade Tallyhouse; nothing was changed."
      : "Check its permissions and the engine's settings. Never delete its .wal file.",
  });
}

function lockHolder(message: string): string | undefined {
  if (!/Could not set lock on file|being used by another process/.test(message)) {
    return undefined;
  }
  const process = /PID (\d+)/.exec(message)?.[1];
  return process ? `process ${process}` : "another process";
}
