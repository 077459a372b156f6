import type { FileScanner } from "../../../engine/engine.js";
import { counted } from "../../../support/words.js";
import { type Delivery, type ReadOptions, wholeFile } from "../delivery.js";
import { refusal } from "../refusal.js";
import { createSpool, type Spool } from "../spool.js";
import { createBody } from "../table/body.js";
import { createRecordWriter } from "../table/records.js";
import { extent, type RawRow } from "../table/rows.js";
import { withSumsChecked } from "../table/sums.js";
import { plainLines } from "../text/lines.js";
import { BYTE_ORDER_MARK, type TextWindow, textWindows, toByteString } from "../text/windows.js";
import { findLayout, type Layout } from "./layout.js";
import { createParser } from "./parse.js";
import { plainRecord } from "./plain-record.js";

/** The last bytes of a file are parsed row by row, since they may be totals and notes. */
const TAIL_BYTES = 8192;
const END_OF_FILE_MARK = "\x1a";

const NO_ROWS = `
  select
    cast(null as bigint) as _line,
    cast(null as varchar) as _damage,
    cast(null as varchar) as _text
  where false`;

/**
 * The engine's own CSV reader skips blank lines, counts records for lines and loses its way after a
 * stray quote. So it gets a copy in which every line is one sound record.
 */
export async function readDelimited(
  scanner: FileScanner,
  path: string,
  encoding: string,
  options: ReadOptions,
): Promise<Delivery> {
  const spool = createSpool(options, "latin1");
  let copier: ReturnType<typeof createCopier> | undefined;
  for await (const window of textWindows(path, encoding)) {
    if (copier === undefined) {
      const layout = findLayout(window, options);
      if (layout === undefined) {
        return blankFile(window, options);
      }
      copier = createCopier(layout, spool, options);
    }
    copier.copy(window);
    await spool.drain();
  }
  if (copier === undefined) {
    throw new Error("A file has at least one window.");
  }
  const { skipped, ending } = copier.finish();
  await spool.flush();

  const { header, width, delimiter } = copier.layout;
  const scanned = await scanner.scanFile({
    format: "delimited",
    path: spool.path,
    headers: header.cells.slice(0, width),
    delimiter,
    longestRecord: spool.longestRecord(),
  });
  const table = { ...wholeFile(scanned), delimiter, skipped };
  return withSumsChecked(scanner, table, ending, [...scanned.headers.keys()]);
}

function blankFile(window: TextWindow, options: ReadOptions): Delivery {
  if (!window.isLast) {
    throw refusal(options, {
      cause: "The file begins with megabytes of blank lines.",
      remedy: "Remove them.",
    });
  }
  return wholeFile({ headers: [], sql: NO_ROWS });
}

function createCopier(layout: Layout, spool: Spool, options: ReadOptions) {
  const { header, width, delimiter } = layout;
  const records = createRecordWriter(spool, delimiter, toByteString);
  const parser = createParser(delimiter, options, width);
  parser.line = layout.firstLine;

  const body = createBody(header, options, (row) => {
    const damage = row.damage ?? wrongWidth(row, layout);
    if (damage === undefined) {
      records.addRow({ ...row, cells: row.cells.slice(0, width) });
    } else {
      records.addDamaged(row, damage, width);
    }
  });

  const trailing = toByteString(delimiter).repeat(layout.usualFields - width);
  const passPlainLines = plainLines(plainRecord(layout), (run, lines) => {
    body.passData(parser.line + lines - 1);
    const trimmed = trailing === "" ? run : run.replaceAll(`${trailing}\n`, "\n");
    records.addRun(parser.line, trimmed, lines);
    parser.line += lines;
  });

  function copy(window: TextWindow): void {
    const stop = window.isLast ? contentEnd(window.text, delimiter) - TAIL_BYTES : window.safeEnd;
    let pageEnd = -1;
    while (window.position < window.safeEnd) {
      if (pageEnd < window.position) {
        pageEnd = nextHeaderAt(window, layout);
      }
      if (parser.line > header.line) {
        passPlainLines(window, Math.min(stop, pageEnd - TAIL_BYTES));
      }
      skipMarks(window);
      if (window.position < window.safeEnd) {
        body.add(parser.next(window));
      }
    }
  }

  return { layout, copy, finish: body.finish };
}

/** In files that were joined, each part may have totals and notes before the next header. */
function nextHeaderAt({ text, position }: TextWindow, { header, width }: Layout): number {
  const canRepeat = width > 1 && header.text !== "";
  const at = canRepeat ? text.indexOf(toByteString(header.text), position) : -1;
  return at < 0 ? Number.POSITIVE_INFINITY : at;
}

/** Files that were joined keep their byte-order marks, and DOS tools end theirs with Ctrl-Z. */
function skipMarks(window: TextWindow): void {
  if (window.text.startsWith(BYTE_ORDER_MARK, window.position)) {
    window.position += BYTE_ORDER_MARK.length;
  }
  if (window.position === window.text.length - 1 && window.text.endsWith(END_OF_FILE_MARK)) {
    window.position += 1;
  }
}

/**
 * Empty fields at the end pass only where the header or most rows have as many. Elsewhere, an
 * unquoted separator may have pushed an empty last value out of its column.
 */
function wrongWidth(row: RawRow, { header, width, usualFields }: Layout): string | undefined {
  const fields = row.cells.length;
  if ([width, usualFields, header.cells.length].includes(fields) && extent(row) <= width) {
    return undefined;
  }
  return `The row has ${counted(fields, "field")}, but the header has ${width}.`;
}

/** Spreadsheets leave thousands of empty rows below the total. */
function contentEnd(text: string, delimiter: string): number {
  const filler = ` \t\r\n"${toByteString(delimiter)}`;
  let end = text.length;
  while (end > 0 && filler.includes(text.charAt(end - 1))) {
    end -= 1;
  }
  return end;
}
