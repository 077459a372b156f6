import type { FileScanner } from "../../../engine/engine.js";
import { groupBy } from "../../../support/collections.js";
import { listed, suggest } from "../../../support/words.js";
import { looseName } from "../../headers.js";
import type { Delivery, ReadOptions } from "../delivery.js";
import type { Spend } from "../packing/budget.js";
import type { Member } from "../packing/zip.js";
import { refusal } from "../refusal.js";
import { byHeaders, withSkipped } from "../table/choice.js";
import { missingHeaderRow } from "../table/header.js";
import { distinctHeaders, isMadeUp } from "../table/names.js";
import { type Book, openBook, type Sheet } from "./book.js";
import { readSheet, type SheetTable } from "./read-sheet.js";

const HIDDEN = "a hidden sheet; name it in `sheet` to load it";
const OTHER_HEADERS = "a sheet with other headers; name it in `sheet` to load it";
const NO_HEADER_ROW = "a sheet with nothing on the feed's `header_row`";

/**
 * The sheets are read from their XML. The ready-made readers for Node either hold a whole workbook
 * in memory, or lose 1904 dates, error cells and the digits of long numbers.
 */
export async function readWorkbook(
  scanner: FileScanner,
  members: readonly Member[],
  spend: Spend,
  options: ReadOptions,
): Promise<Delivery[]> {
  const book = await openBook(members, options);
  const sheets = options.sheet
    ? namedSheets(book, options.sheet, options)
    : book.sheets.filter(({ isHidden }) => !isHidden);

  const tables: SheetTable[] = [];
  const headless: Sheet[] = [];
  for (const sheet of sheets) {
    const table = await readSheet(scanner, { book, sheet, spend }, options);
    if (table) {
      tables.push(table);
    } else if (options.headerRow !== undefined) {
      headless.push(sheet);
    }
  }
  const hidden = options.sheet ? [] : book.sheets.filter(({ isHidden }) => isHidden);
  if (headless.length > 0 && (options.sheet || tables.length === 0)) {
    throw missingHeaderRow(options);
  }
  if (tables.length === 0) {
    throw noTable(hidden, options);
  }
  const { fitting, others } = chooseTables(tables, options);
  return withSkipped(fitting, [
    ...others.map(({ sheet }) => ({ line: null, text: sheet ?? "", why: OTHER_HEADERS })),
    ...headless.map(({ name }) => ({ line: null, text: name, why: NO_HEADER_ROW })),
    ...hidden.map(({ name }) => ({ line: null, text: name, why: HIDDEN })),
  ]);
}

function namedSheets(book: Book, wanted: readonly string[], options: ReadOptions): Sheet[] {
  const loose = (name: string) => name.trim().toLowerCase();
  const names = book.sheets.map(({ name }) => name);
  const missing = wanted.find((name) => !names.map(loose).includes(loose(name)));
  if (missing !== undefined) {
    throw refusal(options, {
      cause: `The workbook has no sheet "${missing}", which the feed's \`sheet\` names.`,
      remedy: suggest(missing, names, "Correct `sheet`, or remove it to have the table found."),
    });
  }
  return book.sheets.filter(({ name }) => wanted.map(loose).includes(loose(name)));
}

/** Where the feed's headers do not tell, the table is that of the longest sheet. */
function chooseTables(tables: readonly SheetTable[], options: ReadOptions) {
  const deliveries = tables.map(({ delivery }) => ({
    ...delivery,
    headers: distinctHeaders(delivery.headers),
  }));
  if (options.sheet) {
    return { fitting: deliveries, others: [] };
  }
  const byExpected = byHeaders(deliveries, options.expectedHeaders);
  if (byExpected.best > 0) {
    refuseUnlike(byExpected.fitting, options);
    return byExpected;
  }
  const longest = tables.reduce((best, table) => (table.rows > best.rows ? table : best));
  return byHeaders(deliveries, distinctHeaders(longest.delivery.headers));
}

/** One may be the other's summary, or just have a column more. Only a person can tell. */
function refuseUnlike(fitting: readonly Delivery[], options: ReadOptions): void {
  const shapeOf = ({ headers }: Delivery) =>
    headers
      .filter((header) => !isMadeUp(header))
      .map(looseName)
      .sort();
  if (groupBy(fitting, shapeOf).length > 1) {
    throw refusal(options, {
      cause: `The sheets ${listed(fitting.map(({ sheet }) => sheet ?? ""))} have the source's columns, but their headers differ.`,
      remedy: "Name the one to read, or several, in the feed's `sheet`.",
    });
  }
}

function noTable(hidden: readonly Sheet[], options: ReadOptions) {
  const names = hidden.map(({ name }) => `"${name}"`).join(", ");
  return refusal(options, {
    cause: "The workbook holds no table: the sheets that were read are empty.",
    remedy:
      names === ""
        ? "Ask for a new export."
        : `To read a hidden one (${names}), set \`sheet\` on the feed.`,
  });
}
