// Which columns of a table an edit changes, so that what reads only the others is left out.
import type { AsideTable } from "../../build/aside.js";
import type { Comparison } from "../../build/compare.js";
import type { Writer } from "../../engine/engine.js";
import { type Column, namesOf } from "../../sql/types.js";
import { haveSameColumns, realDifference } from "../../warehouse/changes.js";

/** NULL if rows come or go, or if there is no key to tell. */
export async function changedColumns(
  writer: Writer,
  before: AsideTable,
  after: AsideTable,
  key: readonly string[],
  { left }: Comparison,
): Promise<string[] | null> {
  const shared = after.columns.filter((column) =>
    before.columns.some((other) => haveSameColumns([column], [other])),
  );
  const reshaped = after.columns.filter((column) => !shared.includes(column));
  if (left === 0) {
    return namesOf(reshaped);
  }
  const isKey = ({ name }: Column) => key.some((one) => one.toLowerCase() === name.toLowerCase());
  const keyColumns = shared.filter(isKey);
  if (key.length === 0 || keyColumns.length < key.length) {
    return null;
  }
  const differing = await writer.stage(realDifference(shared, before.relation, after.relation));
  const side = (sign: string) => `(select * from ${differing.table} where _net ${sign} 0)`;
  async function differIn(columns: Column[]): Promise<boolean> {
    const difference = realDifference(columns, side("<"), side(">"));
    const rows = await writer.query(`select 1 as one from (${difference}) as changed limit 1`);
    return rows.length > 0;
  }
  const keepsKeys = !(await differIn(keyColumns));
  const changed = [...reshaped];
  for (const column of keepsKeys ? shared.filter((one) => !isKey(one)) : []) {
    if (await differIn([...keyColumns, column])) {
      changed.push(column);
    }
  }
  await writer.discard(differing);
  return keepsKeys ? namesOf(changed) : null;
}
