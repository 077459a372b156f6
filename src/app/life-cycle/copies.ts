// The copies of erased rows that no run brings up to date.
import { rm } from "node:fs/promises";
import { join, relative, resolve } from "node:path";
import { escapePath, glob } from "tinyglobby";
import { hasFrozenRows, RESCUED } from "../../build/frozen.js";
import type { States } from "../../build/plan.js";
import type { Reader } from "../../engine/engine.js";
import { contentOf, tablesOfExport } from "../../export/content.js";
import type { Export, Project } from "../../project/project.js";
import { dayOf } from "../../support/time.js";
import { listed } from "../../support/words.js";
import type { Context } from "../../warehouse/context.js";
import { readFact } from "../../warehouse/state.js";

export const UNREACHED_KINDS = ["deliveries", "frozen", "files", "backups", "server"] as const;

export interface Unreached {
  kind: (typeof UNREACHED_KINDS)[number];
  /** Of files or tables. */
  names: string[];
}

export function describeUnreached({ kind, names }: Unreached): string {
  switch (kind) {
    case "deliveries":
      return `What the rows came from: ${listed(names)}.`;
    case "frozen":
      return `The frozen days of ${listed(names)}. Name such a table in place of the source to erase rows of those.`;
    case "files":
      return `Files that were written earlier: ${listed(names)}.`;
    case "backups":
      return "Backups, what a restore has replaced, and copies that others have taken. After a restore, erase again.";
    case "server":
      return "Messages in the server's history of runs and alerts, which may quote a row.";
  }
}

export function exportsAmong(project: Project, tables: ReadonlySet<string>): Export[] {
  const all = [...project.exports.values()];
  return all.filter((own) => tablesOfExport(project, own).some((name) => tables.has(name)));
}

/** `reached` is the erased table and those below it. `unsearched` files lack a wanted column. */
export async function beyondReach(
  { project, asOf }: Context,
  states: States,
  reached: ReadonlySet<string>,
  { files, unsearched }: { files: string[]; unsearched: string[] },
): Promise<Unreached[]> {
  const cwd = project.folder;
  const written = [...unsearched, ...(await glob(`${RESCUED}/*`, { cwd, dot: true }))];
  for (const { to } of exportsAmong(project, reached)) {
    if ("file" in to && to.file.includes("{day}")) {
      const pattern = to.file.split("{day}").map(escapePath).join("????-??-??");
      const current = resolve(cwd, to.file.replaceAll("{day}", dayOf(asOf)));
      written.push(
        ...(await glob(pattern, { cwd })).filter((one) => resolve(cwd, one) !== current),
      );
    }
  }
  const named: Unreached[] = [
    { kind: "deliveries", names: files },
    { kind: "frozen", names: [...reached].slice(1).filter((name) => hasFrozenRows(name, states)) },
    { kind: "files", names: written.map((path) => relative(cwd, resolve(cwd, path))).sort() },
  ];
  return [
    ...named.filter(({ names }) => names.length > 0),
    { kind: "backups", names: [] },
    { kind: "server", names: [] },
  ];
}

/**
 * The files of those days in exports' archives that the warehouse has rows for. None while there are
 * edits to be published, which could empty a day too.
 */
export async function archivedDays(
  reader: Reader,
  context: Context,
  reached: ReadonlySet<string>,
): Promise<string[]> {
  const { project } = context;
  if ((await readFact(reader, "checked_project")) !== project.fingerprint) {
    return [];
  }
  const paths: string[] = [];
  for (const own of exportsAmong(project, reached)) {
    const folder = own.retain?.archive;
    if (folder !== undefined) {
      const { expired } = await contentOf({ reader, context, columns: new Map() }, own);
      const days = await reader.query<{ _day: string }>(
        `select distinct _day from ${expired} as expired`,
      );
      paths.push(
        ...days.map(({ _day }) => join(resolve(project.folder, folder), `${_day}.parquet`)),
      );
    }
  }
  return paths;
}

/** An export leaves the file of a day that it no longer has, which here holds only erased rows. */
export async function removeEmptiedDays(
  reader: Reader,
  context: Context,
  reached: ReadonlySet<string>,
  before: readonly string[],
): Promise<void> {
  const after = new Set(before.length > 0 ? await archivedDays(reader, context, reached) : []);
  for (const path of before.filter((one) => !after.has(one))) {
    await rm(path, { force: true });
  }
}
