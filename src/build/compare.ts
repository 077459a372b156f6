import type { Reader, Result, Writer } from "../engine/engine.js";
import { identifier, literal } from "../sql/quote.js";
import { haveSameColumns, realDifference } from "../warehouse/changes.js";
import type { AsideTable } from "./aside.js";
import { collect } from "./findings.js";

const ROWS_SHOWN = 10;

export interface Comparison {
  /** How many rows only the first table has, and only the second. */
  left: number;
  came: number;
  /** Some of them, with `_in` saying where each is. Compared in the columns that both have. */
  sample: Result;
  columnsLeft: string[];
  columnsCame: string[];
}

export function isEqual({ left, came, columnsLeft, columnsCame }: Comparison): boolean {
  return left + came + columnsLeft.length + columnsCame.length === 0;
}

export async function compareTables(
  writer: Writer,
  before: AsideTable,
  after: AsideTable,
  labels: readonly [before: string, after: string],
  key: readonly string[] = [],
): Promise<Comparison> {
  const shared = after.columns.filter((column) =>
    before.columns.some((other) => haveSameColumns([column], [other])),
  );
  const unshared = ({ columns }: AsideTable) =>
    columns
      .filter(({ name }) => !shared.some((one) => one.name === name))
      .map(({ name, type }) => `${name} ${type}`);
  const columnChanges = { columnsLeft: unshared(before), columnsCame: unshared(after) };
  if (shared.length === 0) {
    const [left, came] = [
      await countRows(writer, before.relation),
      await countRows(writer, after.relation),
    ];
    return { left, came, sample: { columns: [], rows: [] }, ...columnChanges };
  }
  const differing = await writer.stage(realDifference(shared, before.relation, after.relation));
  const [totals] = await writer.query<{ left: number; came: number }>(`
    select
      coalesce(sum(case when _net < 0 then -_net end), 0) as "left",
      coalesce(sum(case when _net > 0 then _net end), 0) as came
    from ${differing.table}`);
  const names = shared.map(({ name }) => name);
  const order = [...key.filter((name) => names.includes(name)), "_net", ...names].map(identifier);
  const sample = await collect(
    writer.stream(`
      select case when _net < 0 then ${literal(labels[0])} else ${literal(labels[1])} end as _in, ${names.map(identifier).join(", ")}
      from ${differing.table}
      order by ${order.join(", ")}
      limit ${ROWS_SHOWN}`),
  );
  await writer.discard(differing);
  return { left: totals?.left ?? 0, came: totals?.came ?? 0, sample, ...columnChanges };
}

export async function countRows(reader: Reader, relation: string): Promise<number> {
  const [count] = await reader.query<{ total: number }>(
    `select count(*) as total from ${relation} as counted`,
  );
  return count?.total ?? 0;
}
