// Backups of the server's own records.
import { resolve } from "node:path";
import { PRINCIPALS } from "../control/access.js";
import { STORE_MIGRATIONS, storeFolder } from "../control/store.js";
import { isBackupWith } from "../engine/open.js";
import { hostOf } from "../engine/sharing/guest.js";
import { usageError } from "../support/problem.js";
import { storedFormat } from "../warehouse/format.js";
import { type Restored, refuseAsTarget, withCopy } from "./backup.js";
import { warehouseFolderOf, withStore } from "./stored.js";
import type { Workspace } from "./workspace.js";

export async function backupServer(workspace: Workspace, file: string): Promise<void> {
  await refuseAsTarget(workspace, file, PRINCIPALS.name);
  await withStore(workspace, (store) => withCopy(store, resolve(file), async () => {}));
}

/** Gives the file that keeps what was replaced. */
export async function restoreServer(workspace: Workspace, file: string): Promise<Restored> {
  if (!(await isBackupWith(resolve(file), PRINCIPALS.name).catch(() => false))) {
    const cause = "This is no backup of a server's records. Nothing was changed.";
    const remedy = `Name a file that "tallyhouse backup --server" wrote.`;
    throw usageError({ place: { file }, cause, remedy });
  }
  const folder = storeFolder(warehouseFolderOf(workspace));
  return withStore(workspace, async (store) => {
    const server = await hostOf(folder);
    if (server !== undefined) {
      const cause = `The server (process ${server}) is working from these records.`;
      throw usageError({ cause, remedy: "Stop it, restore, and start it again." });
    }
    const replaced = resolve(folder, "before-restore.backup");
    await withCopy(store, replaced, () =>
      store.restore(resolve(file), async (restored) => {
        await storedFormat(restored, STORE_MIGRATIONS.length);
      }),
    );
    return { replaced, warnings: [] };
  });
}
