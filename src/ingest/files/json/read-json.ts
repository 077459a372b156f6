import type { FileScanner } from "../../../engine/engine.js";
import { type Delivery, type ReadOptions, wholeFile } from "../delivery.js";
import { MOST_COLUMNS, tooWide } from "../limits.js";
import { createSpool } from "../spool.js";
import { textWindows } from "../text/windows.js";
import { createDocumentCopier } from "./document.js";
import { withSpellingsJoined } from "./keys.js";
import { createLineCopier } from "./lines.js";

export interface JsonFile {
  path: string;
  encoding: string;
  form: "json" | "json-lines";
}

/** Both forms of JSON reach the engine as one record to a line. */
export async function readJson(
  scanner: FileScanner,
  { path, encoding, form }: JsonFile,
  options: ReadOptions,
): Promise<Delivery> {
  const spool = createSpool(options, "latin1");
  const copy = (form === "json" ? createDocumentCopier : createLineCopier)(spool, options);
  for await (const window of textWindows(path, encoding)) {
    copy(window);
    await spool.flush();
  }
  const scanned = await scanner.scanFile({
    format: "json-lines",
    path: spool.path,
    longestRecord: spool.longestRecord(),
    mostColumns: MOST_COLUMNS,
  });
  if (scanned.headers.length > MOST_COLUMNS) {
    throw tooWide(options);
  }
  return wholeFile(await withSpellingsJoined(scanner, scanned));
}
