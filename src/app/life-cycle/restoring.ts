// What a backup must hold because of expiry, and what putting an old one back undoes.
import type { Reader } from "../../engine/engine.js";
import type { Project } from "../../project/project.js";
import { namesOf } from "../../sql/types.js";
import { unique } from "../../support/collections.js";
import type { Problem } from "../../support/problem.js";
import { BATCHES, type Batch } from "../../warehouse/batches.js";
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

/** What people have ordered in a warehouse. No run would do it again by itself. */
export interface Orders {
  erasures: Erasure[];
  withdrawals: Batch[];
}

export const NO_ORDERS: Orders = { erasures: [], withdrawals: [] };

export async function ordersIn(reader: Reader): Promise<Orders> {
  const batches = await readRecords(reader, BATCHES);
  return {
    erasures: await readRecords(reader, ERASURES),
    withdrawals: batches.filter(({ decision }) => decision === "withdrawn"),
  };
}

/** `replaced` are the orders of the warehouse that the backup has replaced. */
export async function undoneByRestore(
  reader: Reader,
  project: Project,
  replaced: Orders,
): Promise<Problem[]> {
  const restored = await ordersIn(reader);
  const strangers = (await tablesWithFrozenRows(reader))
    .filter((name) => !project.tables.has(name))
    .map((name) => ({
      place: { file: name },
      cause: `The backup has frozen days of ${name}, which the next run would drop, since the project has no such model.`,
      remedy: `If it has been renamed, first give "tallyhouse rename ${name} NEW_NAME" again.`,
    }));
  return [
    ...lostErasures(replaced, restored),
    ...lostWithdrawals(replaced, restored),
    ...strangers,
  ];
}

function lostErasures(replaced: Orders, restored: Orders): Problem[] {
  const identityOf = ({ source, digest }: Erasure) => `${source} ${digest}`;
  const kept = new Set(restored.erasures.map(identityOf));
  const lost = replaced.erasures.filter((erasure) => !kept.has(identityOf(erasure)));
  return unique(lost.map(({ source }) => source)).map((source) => ({
    place: { file: source },
    cause: `The backup is older than an erasure from ${source}, whose rows are no longer kept out.`,
    remedy: `Give the same "tallyhouse erase ${source}" again.`,
  }));
}

function lostWithdrawals(replaced: Orders, restored: Orders): Problem[] {
  // A file may come again under another number. The batches of streams and tables have no digest.
  const identityOf = ({ source, file, content, id, landedAt }: Batch) =>
    JSON.stringify([source, file, content || [id, landedAt]]);
  const kept = new Set(restored.withdrawals.map(identityOf));
  const lost = replaced.withdrawals.filter((batch) => !kept.has(identityOf(batch)));
  return lost.map(({ source, file, landedAt }) => ({
    place: { file },
    cause: `The backup is older than the undo of what ${source} received from here at ${landedAt}.`,
    remedy: `Undo it again if "tallyhouse ledger --batches" lists it after the next run.`,
  }));
}
