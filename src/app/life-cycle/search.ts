// Finds the rows that an erasure is about, in the warehouse and in archives.
import { randomUUID } from "node:crypto";
import { commitIf } from "../../engine/commit-if.js";
import type { Engine, Writer } from "../../engine/engine.js";
import { hashKeyOf, storedHashKey } from "../../ingest/landing/hash-key.js";
import { alignOds, prepareOds } from "../../ingest/landing/prepare.js";
import { isModel, type Table } from "../../project/project.js";
import type { Context } from "../../warehouse/context.js";
import { readStates } from "../../warehouse/state.js";
import { type ArchivedRows, archivesIn, findArchived } from "./archives.js";
import { type Marked, markInModel, markInSource } from "./mark.js";
import { asStored, type Wanted } from "./wanted.js";

export interface Found extends Marked {
  wanted: Wanted[];
  archived: ArchivedRows[];
}

/** Unless it is a dry run, what is found is marked for good. */
export async function search(
  engine: Engine,
  context: Context,
  table: Table,
  typed: Wanted[],
  isDryRun: boolean,
): Promise<Found> {
  const { project } = context;
  const sources = [...project.sources.values()];
  if (!isDryRun) {
    await prepareOds(engine, project, sources);
  }
  // Any key will do for counting, where none has been made yet.
  const hashKey =
    isDryRun || isModel(table)
      ? ((await engine.read((reader) => storedHashKey(reader, project.folder))) ?? randomUUID())
      : await hashKeyOf(engine, project.folder);
  async function work(writer: Writer): Promise<Found> {
    if (isDryRun) {
      await alignOds(writer, project, sources, hashKey);
    }
    return mark(writer, context, table, typed, hashKey);
  }
  // Values are remembered only if something is found, so that a mistyped one bars nobody.
  const isAny = ({ rows, archived }: Found) => rows > 0 || archived.some((file) => file.rows > 0);
  return commitIf(engine, work, (found) => !isDryRun && isAny(found));
}

async function mark(
  writer: Writer,
  context: Context,
  table: Table,
  typed: Wanted[],
  hashKey: string,
): Promise<Found> {
  const states = await readStates(writer);
  const wanted = isModel(table)
    ? typed
    : await asStored(writer, context, table.source, typed, hashKey);
  const archived: ArchivedRows[] = [];
  for (const archive of archivesIn(context, states).filter((one) => one.table === table.name)) {
    archived.push(...(await findArchived(writer, archive, wanted)));
  }
  const marked = isModel(table)
    ? await markInModel(writer, context, table, wanted, states)
    : await markInSource(writer, context, { source: table.source, hashKey }, wanted, {
        states,
        archived,
      });
  return { ...marked, wanted, archived };
}
