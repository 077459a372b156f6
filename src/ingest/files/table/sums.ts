// A total without a plain label looks like a row of data. Only adding up tells them apart.
import type { FileScanner } from "../../../engine/engine.js";
import { type DecimalMark, usualSpelling } from "../../../engine/values.js";
import { literal } from "../../../sql/quote.js";
import type { ValueType } from "../../../sql/types.js";
import type { Delivery } from "../delivery.js";
import { hasTotalLikeLabel } from "./footer.js";
import { A_TOTAL, A_WRONG_TOTAL } from "./reasons.js";
import { filledCells, isAmount, isFilled, type RawRow } from "./rows.js";

const AMOUNT: ValueType = { kind: "decimal", precision: 24, scale: 6 };
const MARKS: readonly DecimalMark[] = [".", ","];
/** Without a label and with a single row above it, a repeated amount would pass for a sum. */
const FEWEST_SUMMED_UNLABELLED = 2;
/** Each costs a pass over the file. */
const MOST_COLUMNS_SUMMED = 3;

/** The rows at the end of a table that are to be compared with its sums. */
export interface Ending {
  /** The last row of data, if it may be a total. */
  suspect: RawRow | undefined;
  /** Those that were skipped below it. */
  totals: readonly RawRow[];
  /** The line of the last header or subtotal above it. A total may cover only what follows that. */
  sectionStart: number;
}

interface Summing {
  scanner: FileScanner;
  table: Delivery;
  /** For each of the table's columns, its place among a row's cells. */
  positions: readonly number[];
  sectionStart: number;
}

/** Whether a row is labelled like a total, or has only amounts and nothing in the first column. */
export function mayBeTotal(row: RawRow, header: RawRow): boolean {
  const firstCell = row.cells[Math.max(0, header.cells.findIndex(isFilled))] ?? "";
  const isBare = !isFilled(firstCell) && filledCells(row).every(isAmount);
  return row.damage === undefined && (isBare || hasTotalLikeLabel(row));
}

/** Skips the suspect if it adds up, and marks the skipped totals that do not. */
export async function withSumsChecked(
  scanner: FileScanner,
  found: Delivery,
  { suspect, totals, sectionStart }: Ending,
  positions: readonly number[],
): Promise<Delivery> {
  const summing = { scanner, table: found, positions, sectionStart };
  if (suspect && (await addsUp(summing, suspect))) {
    summing.table = withoutRow(found, suspect);
  }
  const wrong = new Set<number | null>();
  for (const total of totals) {
    if ((await addsUp(summing, total)) === false) {
      wrong.add(total.line);
    }
  }
  const skipped = summing.table.skipped.map((one) =>
    wrong.has(one.line) ? { ...one, why: A_WRONG_TOTAL } : one,
  );
  return { ...summing.table, skipped };
}

function withoutRow(table: Delivery, { line, text }: RawRow): Delivery {
  return {
    ...table,
    sql: `select * from (${table.sql}) as with_total where _line <> ${line}`,
    skipped: [...table.skipped, { line, text, why: A_TOTAL }],
  };
}

/** Whether one of the row's amounts is the sum of those above it. Unknown if none can be compared. */
async function addsUp(summing: Summing, row: RawRow): Promise<boolean | undefined> {
  const amounts = summing.positions
    .map((position, at) => ({ column: `c${at}`, stated: row.cells[position] ?? "" }))
    .filter(({ stated }) => isAmount(stated) && /[1-9]/.test(stated));
  let verdict: boolean | undefined;
  for (const amount of amounts.slice(0, MOST_COLUMNS_SUMMED)) {
    for (const mark of MARKS) {
      const sql = selectIsSum(summing, row, amount, mark);
      const [found] = await summing.scanner.query<{ is_sum: boolean | null }>(sql);
      if (found?.is_sum) {
        return true;
      }
      verdict = found?.is_sum ?? verdict;
    }
  }
  return verdict;
}

function selectIsSum(
  { scanner, table, sectionStart }: Summing,
  row: RawRow,
  { column, stated }: { column: string; stated: string },
  decimalMark: DecimalMark,
): string {
  const { values } = scanner.dialect;
  const spelling = { ...usualSpelling("UTC"), round: true, decimalMark };
  const fewest = hasTotalLikeLabel(row) ? 1 : FEWEST_SUMMED_UNLABELLED;
  const isSumOf = (rows: string) => `(
    count(*) filter (where ${rows}) >= ${fewest}
    and sum(amount) filter (where ${rows}) = sum(amount) filter (where _line = ${row.line}))`;
  const isAbove = `_line < ${row.line}`;
  return `
    with cells as (
      select _line, ${column} as cell from (${table.sql}) as found where ${isAbove}
      union all
      select ${row.line}, ${literal(stated)}
    ),
    cleaned as (select _line, ${values.clean("cell", AMOUNT)} as written from cells),
    amounts as (select _line, ${values.read("written", AMOUNT, spelling)} as amount from cleaned)
    select ${isSumOf(isAbove)} or ${isSumOf(`${isAbove} and _line > ${sectionStart}`)} as is_sum
    from amounts
    where amount <> 0
    having count(*) filter (where ${isAbove}) > 0`;
}
