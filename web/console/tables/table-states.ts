import type { StatusAnswer, TableEntry } from "../../../src/server/routes/warehouse.js";
import type { Problem } from "../../../src/support/problem.js";

type Item = StatusAnswer["items"][number];

/** A run's record keeps only the words of a hold. */
export function sourceOfHold({ cause }: Problem): string | undefined {
  return /^Batch \d+ of (\S+) is held\./.exec(cause)?.[1];
}

/** The trouble of a source's files and batches is that of its table. */
export function tableOf(item: Item): string {
  const held = sourceOfHold(item);
  return held ? `dwd.${held}` : item.subject.replace(/^ods\./, "dwd.");
}

/** The worst that the status says of each, which is what it says first. */
export function statesOfTables(
  tables: readonly TableEntry[],
  { items }: StatusAnswer,
): Map<string, string> {
  const worst = new Map(items.toReversed().map((item) => [tableOf(item), item.state]));
  return new Map(tables.map(({ name }) => [name, worst.get(name) ?? "current"]));
}
