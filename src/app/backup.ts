import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, rename, rm, stat } from "node:fs/promises";
import { dirname, join, resolve, sep } from "node:path";
import { type Engine, EngineError, type Writer } from "../engine/engine.js";
import { isBackupWith, isInFiles, openEngine, swapWarehouse } from "../engine/open.js";
import { hostOf } from "../engine/sharing/guest.js";
import { loadProject } from "../project/load.js";
import type { Project } from "../project/project.js";
import { namesOf } from "../sql/types.js";
import { failure, type Problem, usageError } from "../support/problem.js";
import { wallClock } from "../support/time.js";
import { BATCHES } from "../warehouse/batches.js";
import { migrate, storedFormat, UnusableWarehouse } from "../warehouse/format.js";
import { putRecords, readRecords, removeRecords } from "../warehouse/records.js";
import { shelve } from "../warehouse/shelf.js";
import { lastRun, TABLES, writeFact } from "../warehouse/state.js";
import {
  NO_ORDERS,
  ordersIn,
  tablesWithFrozenRows,
  undoneByRestore,
} from "./life-cycle/restoring.js";
import {
  changing,
  publishedIn,
  requireRun,
  WAREHOUSE_FOLDER,
  type Workspace,
} from "./workspace.js";

/** Copies the warehouse into one file. The project's own files, `.env` among them, are not in it. */
export async function backup(workspace: Workspace, file: string): Promise<void> {
  const path = resolve(file);
  const { project } = await loadProject(workspace.folder);
  await refuseAsTarget(workspace, file, BATCHES.name);
  await changing(workspace, project, async (engine) => {
    requireRun(await engine.read((reader) => publishedIn(reader, project)));
    await withCopy(engine, path, async () => {});
  });
}

/** Only an earlier backup with this table may be written over, or a file with nothing to lose. */
export async function refuseAsTarget(
  { folder }: Workspace,
  file: string,
  table: string,
): Promise<void> {
  const path = resolve(file);
  if (path.startsWith(join(folder, WAREHOUSE_FOLDER, sep))) {
    const cause = `A backup does not belong in ${WAREHOUSE_FOLDER}.`;
    const remedy = "Name a place that would outlive the warehouse.";
    throw usageError({ place: { file }, cause, remedy });
  }
  const existing = await stat(path).catch(() => undefined);
  if (existing && !existing.isFile()) {
    const remedy = "Name the file to write, such as backups/monday.backup.";
    throw usageError({ place: { file }, cause: "This is not a file.", remedy });
  }
  if (existing && existing.size > 0 && !(await isBackupWith(path, table))) {
    const cause = "This file exists and is no backup of this kind, so it was not overwritten.";
    throw usageError({ place: { file }, cause, remedy: "Name another file, or remove this one." });
  }
}

/** Copies the warehouse, and names the copy `path` only once it is whole and `then` has gone well. */
export async function withCopy(
  engine: Engine,
  path: string,
  then: () => Promise<void>,
): Promise<void> {
  const draft = `${path}.partial`;
  const removeDraft = () =>
    Promise.all([draft, `${draft}.wal`].map((one) => rm(one, { force: true })));
  await mkdir(dirname(path), { recursive: true });
  await removeDraft();
  try {
    await engine.backUp(draft, tablesWithFrozenRows);
    await then();
    await rename(draft, path);
  } finally {
    await removeDraft();
  }
}

export interface Restored {
  /** Where what was there before is kept, if there was anything. */
  replaced: string | undefined;
  warnings: Problem[];
}

/** Puts a backup in place of the warehouse. */
export async function restore(workspace: Workspace, file: string): Promise<Restored> {
  if (!existsSync(file)) {
    throw notABackup(file, "There is no such file.");
  }
  const { project } = await loadProject(workspace.folder);
  try {
    return await changing(workspace, project, (engine) => restoreInPlace(engine, project, file));
  } catch (error) {
    if (error instanceof UnusableWarehouse && isInFiles(project.engine)) {
      return restoreBeside(project, file);
    }
    throw error;
  }
}

async function restoreInPlace(engine: Engine, project: Project, file: string): Promise<Restored> {
  const orders = await engine.read(ordersIn);
  const isEmpty = await engine.read(
    async (reader) => !(await lastRun(reader)) && (await readRecords(reader, BATCHES)).length === 0,
  );
  const replaced = isEmpty
    ? undefined
    : join(project.folder, WAREHOUSE_FOLDER, "before-restore.backup");
  await (replaced ? withCopy(engine, replaced, () => load(engine, file)) : load(engine, file));
  const warnings = await engine.read((reader) => undoneByRestore(reader, project, orders));
  return { replaced, warnings };
}

/** What cannot be read cannot be copied either, so its files are moved away as they are. */
async function restoreBeside(project: Project, file: string): Promise<Restored> {
  const { folder, engine: config, timezone } = project;
  const directory = join(folder, WAREHOUSE_FOLDER);
  const server = await hostOf(directory);
  if (server !== undefined) {
    const cause = `The warehouse's files must be replaced, but the server (process ${server}) has them open.`;
    throw failure({ cause, remedy: "Stop it, restore, and start it again." });
  }
  const draft = join(directory, "restoring");
  const now = wallClock(new Date(), timezone).replace(/\D/g, "");
  const replaced = join(directory, `before-restore-${now}`);
  await rm(draft, { recursive: true, force: true });
  try {
    const engine = await openEngine({ config, timezone, directory: draft, access: "write" });
    const warnings = await load(engine, file)
      .then(() => engine.read((reader) => undoneByRestore(reader, project, NO_ORDERS)))
      .finally(() => engine.close());
    await swapWarehouse({ directory, successor: draft, retired: replaced });
    return { replaced, warnings };
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}

async function load(engine: Engine, file: string): Promise<void> {
  async function approve(restored: Writer): Promise<void> {
    if ((await storedFormat(restored)) === 0 || !(await restored.tables()).includes(BATCHES.name)) {
      throw notABackup(file, "This database is not a warehouse.");
    }
  }
  try {
    await engine.restore(resolve(file), approve, tablesWithFrozenRows);
  } catch (error) {
    if (error instanceof UnusableWarehouse) {
      const cause = "A newer release wrote this backup. Nothing was changed.";
      throw usageError({ place: { file }, cause, remedy: "Upgrade Tallyhouse." });
    }
    if (error instanceof EngineError && ["statement", "damage"].includes(error.fault)) {
      throw notABackup(file, "The file is damaged or is no backup.");
    }
    throw error;
  }
  await migrate(engine);
  await engine.write(async (writer) => {
    await forgetAbsentTables(writer);
    // The tables' versions will be given out a second time, so they no longer tell their rows.
    await writeFact(writer, "restored", randomUUID());
  });
}

/** Between engines, only what cannot be derived is carried over. The next run builds the rest. */
async function forgetAbsentTables(writer: Writer): Promise<void> {
  const present = await writer.tables();
  const states = await readRecords(writer, TABLES);
  const absent = states.filter(({ name }) => !present.includes(name));
  if (absent.length === 0) {
    return;
  }
  await shelve(writer, absent);
  await removeRecords(writer, TABLES, namesOf(absent));
  // A model has come for its frozen days alone. Its others are built anew, with this engine's SQL.
  const carried = states.filter((state) => !absent.includes(state));
  await putRecords(
    writer,
    TABLES,
    carried.map((state) => ({ ...state, fingerprint: "", backlogSince: null })),
  );
}

function notABackup(file: string, why: string) {
  const remedy = `Name a file that "tallyhouse backup" wrote.`;
  return usageError({ place: { file }, cause: `${why} Nothing was changed.`, remedy });
}
