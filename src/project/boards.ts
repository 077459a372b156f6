import type { TextFile } from "./folders.js";
import { loadLayered, type Named } from "./layers.js";
import type { Loading } from "./loading.js";
import { type BoardFile, boardSchema } from "./schemas/board.js";

export interface Board extends Named<BoardFile> {
  /** Whether the project wrote or adapted it. */
  isOwn: boolean;
}

/** Those that are enabled, in the order of the menu. */
export function loadBoards({ problems }: Loading, files: readonly TextFile[]): Board[] {
  const isOwn = (name: string) => files.some((file) => file.name === name && !file.pack);
  return loadLayered("board", boardSchema, files, problems)
    .filter(({ enabled }) => enabled)
    .map((board) => ({ ...board, isOwn: isOwn(board.name) }))
    .toSorted((one, other) => one.position - other.position);
}
