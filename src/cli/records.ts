// What the commands on the server's own records share. They work whether or not it is up.
import { userInfo } from "node:os";
import type { Actor } from "../app/access/principals.js";
import { withStore } from "../app/stored.js";
import { projectOf } from "../app/workspace.js";
import type { Project } from "../project/project.js";
import { selectRows } from "../sql/clauses.js";
import type { Literal } from "../sql/quote.js";
import { wallClock } from "../support/time.js";
import { deliver } from "./deliver.js";
import { type ProjectOptions, type RowOptions, workspaceOf } from "./options.js";

export function accountName(): string {
  try {
    return process.env.SUDO_USER ?? userInfo().username;
  } catch {
    // A container may run under a number that has no name.
    return `user ${process.getuid?.()}`;
  }
}

export function acting<Outcome>(
  options: ProjectOptions,
  work: (actor: Actor) => Promise<Outcome>,
): Promise<Outcome> {
  const who = `${accountName()} (command)`;
  return withStore(workspaceOf(options), (store) =>
    work({ store, who, address: null, now: Date.now() }),
  );
}

/** It may have mistakes. */
export async function projectAt(options: ProjectOptions): Promise<Project> {
  return (await projectOf(workspaceOf(options))).project;
}

export function timesIn({ timezone }: Project): (at: number | null) => string | null {
  return (at) => (at === null ? null : wallClock(new Date(at), timezone));
}

/** `types` names each column, in order. */
export function deliverList(
  { store }: Actor,
  options: RowOptions,
  types: Record<string, string>,
  rows: readonly Literal[][],
): Promise<void> {
  const columns = Object.entries(types).map(([name, type]) => ({ name, type }));
  return store.read((reader) =>
    deliver(options)({ reader, sql: selectRows(columns, rows), warnings: [] }),
  );
}
