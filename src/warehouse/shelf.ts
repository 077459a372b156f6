// What has expired cannot be worked out again. So it is remembered while its table is not there: a
// source that is out of the project, or any table after a move between engines.
import type { Reader, Writer } from "../engine/engine.js";
import type { Removals } from "./removals.js";
import { readFact, type TableState, writeFact } from "./state.js";

/** By the table's name. */
type Shelf = Map<string, Removals>;

async function readShelf(reader: Reader): Promise<Shelf> {
  return new Map(JSON.parse((await readFact(reader, "shelf")) ?? "[]"));
}

async function changeShelf(writer: Writer, change: (shelf: Shelf) => void): Promise<void> {
  const shelf = await readShelf(writer);
  change(shelf);
  await writeFact(writer, "shelf", JSON.stringify([...shelf]));
}

/** For tables whose records are about to be removed. */
export async function shelve(writer: Writer, states: readonly TableState[]): Promise<void> {
  const lasting = states.filter(({ removals }) => removals?.expired || removals?.hasErasures);
  if (lasting.length > 0) {
    await changeShelf(writer, (shelf) => {
      for (const { name, removals } of lasting) {
        const { hasFrozenRows: _, startsOn: __, ...rest } = removals ?? {};
        shelf.set(name, rest);
      }
    });
  }
}

/** For tables that have their records again. */
export async function unshelve(writer: Writer, names: readonly string[]): Promise<void> {
  if (names.length > 0) {
    await changeShelf(writer, (shelf) => {
      for (const name of names) {
        shelf.delete(name);
      }
    });
  }
}

/** What a build starts from for those of these tables that are on the shelf. */
export async function shelvedStates(
  reader: Reader,
  names: readonly string[],
  clock: string,
): Promise<TableState[]> {
  const shelf = names.length > 0 ? [...(await readShelf(reader))] : [];
  return shelf
    .filter(([name]) => names.includes(name))
    .map(([name, removals]) => ({
      name,
      // Like a view, it has no stored rows that a build could compare with.
      kind: "view",
      fingerprint: "",
      version: 0,
      builtAt: clock,
      columns: [],
      inputs: {},
      backlogSince: null,
      checked: {},
      removals,
    }));
}
