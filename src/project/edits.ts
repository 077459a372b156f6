// A project can be loaded as it would be after some edits, without making them.
import { basename, extname } from "node:path";
import { PROJECT_FILE, type TextFile } from "./folders.js";

/** By path from the project's folder. `null` removes a file. */
export type Edits = ReadonlyMap<string, string | null>;

export function ownFile(path: string, text: string): TextFile {
  return { path, label: path, name: basename(path, extname(path)), text, pack: undefined };
}

/** The project's own definition files, in the order in which a folder is read. */
export function withEdits(files: readonly TextFile[], edits: Edits): TextFile[] {
  const written = [...edits].flatMap(([path, text]) =>
    text === null || path === PROJECT_FILE ? [] : ownFile(path, text),
  );
  const untouched = files.filter(({ path }) => !edits.has(path));
  return [...untouched, ...written].sort((one, other) => (one.path < other.path ? -1 : 1));
}
