// What a backup must hold because of expiry, and what putting an old one back undoes.
import type { Reader } from "../../engine/engine.js";
import type { Project } from "../../project/project.js";
import { namesOf } from "../../sql/types.js";
import { unique } from "../../support/collections.js";
import type { Problem } from "../../support/problem.js";
import { readRecords } from "../../warehouse/records.js";
import { ERASURES, type Erasure, type Removals } from "../../warehouse/removals.js";
import { TABLES } from "../../warehouse/state.js";

/** No run could build these again. The reader may be that of a file that is no warehouse. */
export async function tablesWithFrozenRows(reader: Reader): Promise<string[]> {
  if (!(await reader.tables()).includes(TABLES.name)) {
    return [];
  }
  // Only these columns, since a backup may have an older format.
  const states = await reader.query<{ name: string; removals: string | null }>(
    `select name, removals from ${TABLES.name}`,
  );
  const removalsIn = (json: string | null) => JSON.parse(json ?? "null") as Removals | null;
  return namesOf(states.filter(({ removals }) => removalsIn(removals)?.hasFrozenRows));
}

/** `erasures` are those of the warehouse that the backup has replaced. */
export async function undoneByRestore(
  reader: Reader,
  project: Project,
  erasures: readonly Erasure[],
): Promise<Problem[]> {
  const identityOf = ({ source, digest }: Erasure) => `${source} ${digest}`;
  const restored = new Set((await readRecords(reader, ERASURES)).map(identityOf));
  const undone = erasures.filter((erasure) => !restored.has(identityOf(erasure)));
  const unerased = unique(undone.map(({ source }) => source)).map((source) => ({
    place: { file: source },
    cause: `The backup is older than an erasure from ${source}, whose rows are no longer kept out.`,
    remedy: `Give the same "tallyhouse erase ${source}" again.`,
  }));
  const strangers = (await tablesWithFrozenRows(reader))
    .filter((name) => !project.tables.has(name))
    .map((name) => ({
      place: { file: name },
      cause: `The backup has frozen days of ${name}, which the next run would drop, since the project has no such model.`,
      remedy: `If it has been renamed, first give "tallyhouse rename ${name} NEW_NAME" again.`,
    }));
  return [...unerased, ...strangers];
}
