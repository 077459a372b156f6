// Prints rows, or saves them to the file that --out names.
import type { Consumer } from "../app/answers.js";
import { type Format, printRows } from "../output/rows.js";
import { type FileKind, kindByName, saveWhole } from "../output/save.js";
import { selectRows } from "../sql/clauses.js";
import { identifiers, type Literal } from "../sql/quote.js";
import { usageError } from "../support/problem.js";
import { type RowOptions, workspaceOf } from "./options.js";
import { clearProgress, tell, tellFindings } from "./terminal.js";

export function deliver({ format, out }: RowOptions): Consumer<void> {
  const kind = out === undefined ? undefined : kindOf(out, format);
  return async (answer) => {
    await tellFindings("warning", answer.warnings);
    clearProgress();
    if (out === undefined || kind === undefined) {
      await printRows(answer.reader.stream(answer.sql), format ?? "table", process.stdout);
      return;
    }
    await saveWhole(answer, kind, out);
    tell(`Wrote ${out}.`);
  };
}

export type Field<Item> = [name: string, type: string, read: (item: Item) => Literal];

/** A row for each item. They are numbered, since a cluster keeps no order unless it is asked to. */
export async function deliverItems<Item>(
  items: readonly Item[],
  fields: readonly Field<Item>[],
  options: RowOptions,
): Promise<void> {
  const { askQuery } = await import("../app/query.js");
  const columns = [
    { name: "_place", type: "bigint" },
    ...fields.map(([name, type]) => ({ name, type })),
  ];
  const rows = items.map((item, at) => [at, ...fields.map(([, , read]) => read(item))]);
  const names = identifiers(fields.map(([name]) => name));
  const sql = `select ${names} from (${selectRows(columns, rows)}) as items order by _place`;
  await askQuery(workspaceOf(options), sql, deliver(options));
}

function kindOf(file: string, format: Format | undefined): FileKind {
  const named = kindByName(file);
  const kind = named === "xlsx" || named === "parquet" ? named : (format ?? named);
  if (kind === undefined) {
    const remedy = "End its name in .csv, .json, .xlsx or .parquet, or pass --format.";
    throw usageError({ place: { file }, cause: "The name does not tell the format.", remedy });
  }
  return kind;
}
