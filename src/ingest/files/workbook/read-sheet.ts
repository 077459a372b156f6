import type { FileScanner } from "../../../engine/engine.js";
import type { Delivery, ReadOptions } from "../delivery.js";
import type { Spend } from "../packing/budget.js";
import { createSpool, type Spool } from "../spool.js";
import { createBody } from "../table/body.js";
import { findHeader, HEAD_ROWS } from "../table/header.js";
import { createRecordWriter } from "../table/records.js";
import { extent, isBlank, isFilled, type RawRow } from "../table/rows.js";
import { withSumsChecked } from "../table/sums.js";
import type { Book, Sheet } from "./book.js";
import { rowListener } from "./cells.js";
import { readXml } from "./xml.js";

/** The width of a sheet shows only at its end, so a record starts with its damage and text. */
const LEADING_FIELDS = ["damage", "text"];

export interface SheetTable {
  delivery: Delivery;
  rows: number;
}

/** Reads the table of a sheet. There is none if it is empty, or lacks the feed's header row. */
export async function readSheet(
  scanner: FileScanner,
  { book, sheet, spend }: { book: Book; sheet: Sheet; spend: Spend },
  options: ReadOptions,
): Promise<SheetTable | undefined> {
  const spool = createSpool(options, "utf8");
  const head: RawRow[] = [];
  let copier: ReturnType<typeof createCopier> | undefined;
  let isHeadRead = false;

  function endHead(): void {
    isHeadRead = true;
    const header = findHeader(head, options);
    copier = header && createCopier(header.row, spool, options);
    for (const row of head) {
      copier?.body.add(row);
    }
  }

  function take(row: RawRow): void {
    // A few bytes of XML can stand for a long shared text.
    spend(row.text.length);
    if (isHeadRead) {
      copier?.body.add(row);
    } else if (
      !isBlank(row) &&
      head.push(row) >= HEAD_ROWS &&
      row.line >= (options.headerRow ?? 0)
    ) {
      endHead();
    }
  }

  await readXml(sheet.part, { ...rowListener(book, options, take), pause: spool.drain }, options);
  if (!isHeadRead) {
    endHead();
  }
  if (copier === undefined) {
    return undefined;
  }
  const { skipped, ending } = copier.body.finish();
  await spool.flush();

  const { header, used } = copier;
  const columns = [...used].sort((one, other) => one - other);
  const width = Math.max(0, ...columns) + 1;
  const scanned = await scanner.scanFile({
    format: "delimited",
    path: spool.path,
    headers: [...LEADING_FIELDS, ...new Array<string>(width).fill("")],
    delimiter: ",",
    longestRecord: spool.longestRecord(),
  });
  const values = columns.map((column, at) => `c${column + LEADING_FIELDS.length} as c${at}`);
  const sql = `
    select ${["_line", "c0 as _damage", "c1 as _text", ...values].join(", ")}
    from (${scanned.sql}) as sheet`;
  const headers = columns.map((column) => header.cells[column] ?? "");
  const delivery = { headers, sql, member: null, sheet: sheet.name, delimiter: null, skipped };
  return {
    delivery: await withSumsChecked(scanner, delivery, ending, columns),
    rows: copier.rows(),
  };
}

function createCopier(header: RawRow, spool: Spool, options: ReadOptions) {
  const records = createRecordWriter(spool, ",", (text) => text);
  /** The columns that have a name or a value. The others are margins. */
  const used = new Set<number>();
  let rows = 0;

  function markUsed({ cells }: RawRow): void {
    cells.forEach((cell, column) => {
      if (!used.has(column) && isFilled(cell)) {
        used.add(column);
      }
    });
  }

  markUsed(header);
  const body = createBody(header, options, (row) => {
    rows += 1;
    if (row.damage === undefined) {
      markUsed(row);
      records.addRow({ ...row, cells: ["", "", ...row.cells.slice(0, extent(row))] });
    } else {
      records.addRow({ ...row, cells: [row.damage, row.text] });
    }
  });
  return { header, body, used, rows: () => rows };
}
