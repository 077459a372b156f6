// Holds the warehouse and the server's records open, and lends them to commands.
import { warehouseFolderOf, withStore } from "../app/stored.js";
import { inTurn, reading, type Workspace, withEngine } from "../app/workspace.js";
import { openStore, storeFolder } from "../control/store.js";
import type { Engine, Reader } from "../engine/engine.js";
import { isInFiles, openEngine } from "../engine/open.js";
import { remembered } from "../engine/remembered.js";
import { revivable } from "../engine/revivable.js";
import { hostOf } from "../engine/sharing/guest.js";
import { inviteGuests, type Lend } from "../engine/sharing/host.js";
import { stoppable } from "../engine/stoppable.js";
import type { Project } from "../project/project.js";
import { usageError } from "../support/problem.js";
import { migrate } from "../warehouse/format.js";
import { lastRun, publishedStamp, readFact } from "../warehouse/state.js";

export async function holdStore(workspace: Workspace) {
  const warehouseFolder = warehouseFolderOf(workspace);
  const directory = storeFolder(warehouseFolder);
  const store = await revivable(() => openStore(warehouseFolder, workspace.onWait));
  const other = await hostOf(directory);
  if (other !== undefined) {
    await store.close();
    const cause = `This project is being served already, by process ${other}.`;
    throw usageError({ cause, remedy: "Use that server, or stop it first." });
  }
  const lend: Lend = (_, signal, work) =>
    withStore(workspace, (own) => work(stoppable(own, signal)));
  const dismissGuests = await inviteGuests(directory, lend);
  return { store, release: () => dismissGuests().then(store.close) };
}

export interface HeldWarehouse {
  /** Changes when a run publishes. */
  stamp(): Promise<string>;
  revive(): Promise<void>;
  release(): Promise<void>;
}

async function readStamp(reader: Reader): Promise<string> {
  return publishedStamp(await lastRun(reader), await readFact(reader, "restored"));
}

/** A cluster admits every process by itself, so there is nothing to hold. */
export async function holdWarehouse(
  workspace: Workspace,
  project: Project,
): Promise<HeldWarehouse> {
  if (!isInFiles(project.engine)) {
    const stamp = () => reading(workspace, project, ({ reader }) => readStamp(reader));
    await stamp();
    return { stamp, revive: async () => {}, release: async () => {} };
  }
  const { engine: config, timezone } = project;
  const directory = warehouseFolderOf(workspace);
  const { onWait } = workspace;

  async function open(): Promise<Engine> {
    const engine = await openEngine({ config, timezone, directory, access: "write", onWait });
    await migrate(engine).catch(async (error: unknown) => {
      await engine.close();
      throw error;
    });
    return engine;
  }
  const held = await revivable(open);

  const lend: Lend = ({ access, timezone }, signal, work) => {
    const own = { folder: workspace.folder, signal };
    const lending = () => withEngine(own, { ...project, timezone }, access, work);
    return access === "write" ? inTurn(own, lending) : lending();
  };
  const dismissGuests = await inviteGuests(directory, lend);

  return {
    stamp: remembered(held, readStamp),
    revive: held.revive,
    release: () => dismissGuests().then(held.close),
  };
}
