// A file of change events: each record is taken as a topic's message would be.

import type { FileScanner } from "../../../engine/engine.js";
import { DAMAGE_MARK, LINE_MARK, NUMBER_END } from "../../../engine/flat-file.js";
import type { EventTable } from "../../events/event-table.js";
import type { Delivery, ReadOptions } from "../delivery.js";
import { textWindows, toText } from "../text/windows.js";
import { createDocumentCopier } from "./document.js";
import { createLineCopier } from "./lines.js";
import type { JsonFile } from "./read-json.js";

/** Gives one table for each window of the file, so that only so much is in memory. */
export async function readEvents(
  scanner: FileScanner,
  { path, encoding, form }: JsonFile,
  options: ReadOptions,
  newTable: () => EventTable,
): Promise<Delivery[]> {
  const deliveries: Delivery[] = [];
  let table = newTable();

  function add(block: string): void {
    const start = block.indexOf(NUMBER_END);
    const first = Number(block.slice(0, start));
    const lines = toText(block.slice(start + 1, -1)).split(LINE_MARK);
    for (const [at, line] of lines.entries()) {
      const origin = { place: null, offset: first + at };
      if (line.startsWith(DAMAGE_MARK)) {
        const [, damage = "", text = ""] = line.split(DAMAGE_MARK);
        table.addDamaged(origin, damage, text);
      } else if (line.trim() !== "") {
        table.add(origin, { key: null, value: line });
      }
    }
  }

  const copy = (form === "json" ? createDocumentCopier : createLineCopier)({ add }, options);
  for await (const window of textWindows(path, encoding)) {
    copy(window);
    deliveries.push(await table.deliver(scanner, options.scratch));
    table = newTable();
  }
  return deliveries;
}
