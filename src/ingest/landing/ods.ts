// Appends one file's rows to `ods`, as text.

import type { Writer } from "../../engine/engine.js";
import type { Feed, Source } from "../../project/project.js";
import { selectRows } from "../../sql/clauses.js";
import { tableName } from "../../sql/quote.js";
import { columnOf, namesOf } from "../../sql/types.js";
import type { Part } from "../../warehouse/batches.js";
import type { Delivery } from "../files/delivery.js";
import { columnName } from "../headers.js";
import { isInParts } from "../refine/shapes.js";
import { EVENT_COLUMNS, odsTable } from "../tables.js";
import { refuseUnknownTable, storedCell, storedText, withPersonalMarked } from "./personal.js";

const OWN_COLUMNS = [
  columnOf("_batch", { kind: "integer" }),
  columnOf("_part", { kind: "integer" }),
  columnOf("_line", { kind: "integer" }),
  columnOf("_damage", { kind: "text" }),
  columnOf("_text", { kind: "text" }),
];

const UNCOUNTED = -1;

export async function createOds(writer: Writer, source: Source): Promise<void> {
  await writer.create(odsTable(source.name), selectRows(OWN_COLUMNS, []));
}

export interface Destination {
  source: Source;
  feed: Feed;
  file: string;
  batch: number;
  part: number;
  hashKey: string;
  /** The lines that the part has already, if it grows. */
  linesBefore?: number;
}

export async function appendToOds(
  writer: Writer,
  delivery: Delivery,
  destination: Destination,
): Promise<Part> {
  const { part, load } = await prepareLoad(writer, delivery, destination);
  return { ...part, rows: await (delivery.isStaged ? writer.append : writer.load)(...load) };
}

/** What the delivery selects from must last until `countParts` has told the part's rows. */
export async function appendToOdsLater(
  writer: Writer,
  delivery: Delivery,
  destination: Destination,
): Promise<Part> {
  const { part, load } = await prepareLoad(writer, delivery, destination);
  return { ...part, rows: (await writer.loadLater(...load)) ?? UNCOUNTED };
}

/** Whether the engine has yet to store its rows. */
export function isUncounted({ rows }: Part): boolean {
  return rows === UNCOUNTED;
}

/** By the part's id. One without rows is left out. */
export async function countParts(writer: Writer, source: string, parts: readonly Part[]) {
  const counts = await writer.query<{ id: number; total: number }>(`
    select _part as id, count(*) as total
    from ${tableName(odsTable(source))}
    where ${isInParts(parts)}
    group by _part`);
  return new Map(counts.map(({ id, total }) => [id, total]));
}

async function prepareLoad(
  writer: Writer,
  delivery: Delivery,
  { source, feed, file, batch, part: id, hashKey, linesBefore = 0 }: Destination,
): Promise<{ part: Part; load: Parameters<Writer["load"]> }> {
  const { member, sheet, delimiter, skipped, events } = delivery;
  const origin = [file, member, sheet].filter((name) => name !== null).join(" › ");
  const headers = delivery.headers.map((header) => ({ header, column: storedName(header) }));
  const unmarked = {
    id,
    origin,
    sheet,
    delimiter,
    rows: 0,
    headers,
    skipped,
    ...(events && { events }),
  };
  const part = withPersonalMarked(source, feed, unmarked);
  if (!events) {
    refuseUnknownTable(source, feed, part);
  }

  const table = odsTable(source.name);
  const existing = new Set(namesOf(await writer.describe(`select * from ${tableName(table)}`)));
  const ofEvents = events ? EVENT_COLUMNS : [];
  const columns = [...ofEvents, ...headers.map(({ column }) => columnOf(column, { kind: "text" }))];
  for (const column of columns.filter(({ name }) => !existing.has(name))) {
    await writer.addColumn(table, column);
  }
  // A file's personal values are hidden before they leave this machine.
  const { dialect } = delivery.isStaged ? writer : await writer.local();
  const cells = part.headers.map(({ hidden }, at) =>
    delivery.isStaged ? `c${at}` : storedCell(dialect, source, `c${at}`, hidden, hashKey),
  );
  const ids = [batch, id, `${linesBefore} + _line`].map((value) => `cast(${value} as bigint)`);
  const values = [...ids, "_damage", storedText(dialect, source), ...namesOf(ofEvents), ...cells];
  const sql = `select ${values.join(", ")} from (${delivery.sql}) as delivered`;
  return { part, load: [table, namesOf([...OWN_COLUMNS, ...columns]), sql] };
}

/** No header comes to a name with a hyphen by itself, so these cannot meet another's. */
function storedName(header: string): string {
  const name = columnName(header);
  return namesOf([...OWN_COLUMNS, ...EVENT_COLUMNS]).includes(name)
    ? `file-${name.slice(1)}`
    : name;
}
