// Why a source's rows are rejected, in a few lines however many rows there are.
import type { Reader } from "../../engine/engine.js";
import { UNMAPPED } from "../../ingest/refine/rejects.js";
import { literal } from "../../sql/quote.js";
import { REJECTS } from "../../warehouse/batches.js";

const MOST_REASONS = 50;
const MOST_CODES = 200;

export interface Rejections {
  /** Most frequent first. Those that differ only in the value they quote count as one. */
  reasons: { column: string | null; reason: string; rows: number }[];
  unmapped: { column: string; code: string; map: string; rows: number }[];
}

export async function rejectionsOf(reader: Reader, source: string): Promise<Rejections> {
  const own = `${REJECTS.name} where source = ${literal(source)}`;
  const withoutValue = reader.dialect.replaceAll("reason", '(?s)^(the code )?".*" ', "… ");
  const reasons = await reader.query<Rejections["reasons"][number]>(`
    select "column", ${withoutValue} as reason, count(*) as "rows"
    from ${own}
    group by 1, 2
    order by 3 desc, 1, 2
    limit ${MOST_REASONS}`);
  const codes = await reader.query<{ column: string; reason: string; rows: number }>(`
    select "column", reason, count(*) as "rows"
    from ${own} and reason like ${UNMAPPED}
    group by 1, 2
    order by 3 desc, 1, 2
    limit ${MOST_CODES}`);
  const unmapped = codes.map(({ column, reason, rows }) => {
    const [, code = "", map = ""] = /^the code "(.*)" is unmapped in (.*)$/s.exec(reason) ?? [];
    return { column, code, map, rows };
  });
  return { reasons, unmapped };
}
