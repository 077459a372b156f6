// Lists what feeds find on other machines. Only what is new is downloaded, when its turn comes.
import { randomUUID } from "node:crypto";
import { mkdir, rm } from "node:fs/promises";
import { join, posix } from "node:path";
import picomatch from "picomatch";
import { isWithinHours, outsideHours } from "../../connections/limits.js";
import { openStore, type Store } from "../../connections/store.js";
import type { Connection, Feed, Project, Source } from "../../project/project.js";
import { remotePattern, storesFor } from "../../project/remote-files.js";
import { failure, messageOf, TallyhouseError } from "../../support/problem.js";
import type { SeenFile } from "../../warehouse/batches.js";
import { byName, isData } from "../feeds/file-names.js";
import type { ListedFile } from "../feeds/local-files.js";
import { type Landed, type LandOptions, refuse } from "../landing/land.js";
import { apiFile } from "./api-file.js";

export interface RemoteFiles {
  /** A server that fails has no files, and leaves a refusal in `landed`. */
  list(source: Source, feed: Feed, known: readonly SeenFile[]): Promise<ListedFile[]>;
  close(): Promise<void>;
}

export async function openRemoteFiles(
  { connections, timezone }: Project,
  { scratch, reload }: LandOptions,
  landed: Landed,
): Promise<RemoteFiles> {
  // The scratch folder itself is emptied while downloads wait.
  const folder = `${scratch}-downloads`;
  const stores = new Map<Connection, Promise<Store>>();
  const newPath = () => join(folder, randomUUID());
  await rm(folder, { recursive: true, force: true });
  await mkdir(folder, { recursive: true, mode: 0o700 });

  async function filesIn(connection: Connection, feed: Feed): Promise<ListedFile[]> {
    const opening = stores.get(connection) ?? openStore(connection);
    stores.set(connection, opening);
    const store = await opening;
    const found = await findFiles(store, remotePattern(connection, feed.files ?? ""));
    return found.map((stored) => {
      const file = `${connection.origin}${stored.path.startsWith("/") ? "" : "/~/"}${stored.path}`;
      const path = newPath();
      async function download(): Promise<string | undefined> {
        const isAsListed = await store.download(stored, path).catch((error: unknown) => {
          const cause = `The file cannot be downloaded (${messageOf(error)}).`;
          throw failure({ place: { file }, cause, remedy: "The next run tries again." });
        });
        return isAsListed ? stored.stamp : undefined;
      }
      return { file, path, stamp: stored.stamp, size: stored.size, modified: 0, download };
    });
  }

  return {
    async list(source, feed, known) {
      const [connection] = storesFor(connections, feed);
      if (!connection || !isWithinHours(connection, timezone)) {
        landed.warnings.push(outsideHours(feed.id, feed.at()));
        return [];
      }
      if (connection.kind === "api") {
        const reached = reload?.source === source.name ? [] : known;
        return [apiFile({ connection, feed, timezone, known: reached, path: newPath() })];
      }
      return filesIn(connection, feed).catch((error: unknown) => {
        const problem = {
          place: feed.at("files"),
          cause: `${feed.files} cannot be listed (${messageOf(error)}).`,
          remedy: `Correct the path or the connection ${connection.name}, or run again once it can be reached.`,
        };
        refuse(landed, source, error instanceof TallyhouseError ? error.problems : [problem]);
        return [];
      });
    },
    async close() {
      await Promise.allSettled([...stores.values()].map(async (store) => (await store).close()));
      await rm(folder, { recursive: true, force: true });
    },
  };
}

/** As on this machine, a folder stands for all that is in it. */
async function findFiles(store: Store, written: string) {
  const pattern = written.endsWith("/") ? `${written}**` : written;
  const { base, glob, isGlob } = picomatch.scan(pattern, { unescape: true });
  const depth = glob.includes("**") ? Infinity : glob.split("/").length - 1;
  const isMatch = picomatch(pattern, { nocase: true });
  const files = await store.list(isGlob ? base : posix.dirname(pattern), depth);
  return files
    .filter(({ path }) => (path === pattern || isMatch(path)) && isData(path))
    .sort((one, other) => byName(one.path, other.path));
}
