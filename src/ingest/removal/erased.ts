// Erased rows are known by keyed digests, and are taken out whenever their source reads them. So
// `erase` and a later delivery of the same rows take one path.

import type { Dialect, Reader, Staged, Writer } from "../../engine/engine.js";
import type { Source } from "../../project/project.js";
import { allOf, anyOf } from "../../sql/clauses.js";
import { identifier, literal, tableName } from "../../sql/quote.js";
import type { Column } from "../../sql/types.js";
import { failure, type Problem } from "../../support/problem.js";
import { counted } from "../../support/words.js";
import type { Batch } from "../../warehouse/batches.js";
import type { Context } from "../../warehouse/context.js";
import { IMAGES } from "../../warehouse/images.js";
import { ERASURES, type Erasure } from "../../warehouse/removals.js";
import { storedHashKey } from "../landing/hash-key.js";
import { hashed } from "../landing/personal.js";
import type { Reading } from "../refine/reading.js";
import type { Refinement } from "../refine/refine.js";
import { isInLines, isInParts } from "../refine/shapes.js";
import { declaredColumns, odsTable, ROW_ID } from "../tables.js";
import { type Removal, removeRows } from "./remove-rows.js";

const SEPARATOR = "\u001f";
/** What may part the values of a line that could not be cut into its columns. */
const PUNCTUATION = String.raw`[,;:|\t"{}\[\]]`;

/** A shorter value is also met by chance, in another person's row. */
export const SHORTEST_TELLING = 6;

/** Some columns of a source by which rows are erased. */
export type Trait = Pick<Erasure, "columns" | "isKey">;

export interface Eraser {
  source: Source;
  hashKey: string;
}

/** NULL if one of the columns is. */
export function digestOf(dialect: Dialect, columns: readonly Column[], hashKey: string): string {
  const texts = columns.map(({ name, type }) => dialect.asText(identifier(name), type));
  const isComplete = allOf(columns.map(({ name }) => `${identifier(name)} is not null`));
  const text = texts.length === 1 ? texts.join() : dialect.joined(texts, SEPARATOR);
  return `case when ${isComplete} then ${hashed(dialect, text, hashKey)} end`;
}

export function columnsOfTrait(source: Source, { columns }: Trait): Column[] {
  return columns.map((name) => {
    const column = declaredColumns(source).find((one) => one.name === name);
    if (!column) {
      throw failure({
        place: source.at("columns"),
        cause: `Rows of ${source.name} were erased by "${name}", which is no longer one of its columns.`,
        remedy: "Put the column back, so that those rows can be kept out.",
      });
    }
    return column;
  });
}

/** A column that has been declared `personal: hash` since the erasure holds the digest itself. */
function ownDigest(source: Source, { columns }: Trait): string[] {
  const isHashed = (name: string) =>
    source.columns.some((column) => column.name === name && column.personal === "hash");
  return columns.length === 1 ? columns.filter(isHashed).map(identifier) : [];
}

function digestsOf(source: Source, { columns, isKey }: Trait): string {
  return `
    select digest from ${ERASURES.name}
    where source = ${literal(source.name)} and "columns" = ${literal(JSON.stringify(columns))}
      and is_key = ${isKey}`;
}

/** `rows` is a relation with the trait's columns. Gives the number of digests that are new. */
export async function remember(
  writer: Writer,
  { source, hashKey }: Eraser,
  trait: Trait,
  rows: string,
): Promise<number> {
  const digest = digestOf(writer.dialect, columnsOfTrait(source, trait), hashKey);
  const fresh = await writer.stage(`
    select distinct digest
    from (select ${digest} as digest from ${rows} as erased) as digests
    where digest is not null and digest not in (${digestsOf(source, trait)})`);
  const constants = [source.name, JSON.stringify(trait.columns), trait.isKey].map(literal);
  return writer.append(
    ERASURES.name,
    ["source", "columns", "is_key", "digest"],
    `select ${constants.join(", ")}, digest from ${fresh.table}`,
  );
}

export async function traitsOf(reader: Reader, source: Source): Promise<Trait[]> {
  const rows = await reader.query<{ columns: string; is_key: boolean }>(
    `select distinct "columns", is_key from ${ERASURES.name} where source = ${literal(source.name)}`,
  );
  return rows.map((row) => ({ columns: JSON.parse(row.columns), isKey: row.is_key }));
}

/** Stages the `_batch`, `_part` and `_line` of the erased rows among those that have been read. */
export async function findErased(
  writer: Writer,
  { source, hashKey }: Eraser,
  { rows, parts }: Reading,
): Promise<Staged> {
  const { dialect } = writer;
  const lacksKey =
    source.key.length === 0 ? "true" : anyOf(source.key.map((one) => `${identifier(one)} is null`));
  const matches = (await traitsOf(writer, source)).flatMap((trait) => {
    const digests = [
      digestOf(dialect, columnsOfTrait(source, trait), hashKey),
      ...ownDigest(source, trait),
    ];
    return digests.map((digest) => {
      const known = trait.isKey ? digest : `case when ${lacksKey} then ${digest} end`;
      return `${known} in (${digestsOf(source, trait)})`;
    });
  });
  // In a malformed line, a value may have slipped into any column.
  const pieces = `split(${dialect.replaceAll("_text", PUNCTUATION, SEPARATOR)}, ${literal(SEPARATOR)})`;
  const digest = hashed(dialect, "trim(piece)", hashKey);
  const own = `select digest from ${ERASURES.name} where source = ${literal(source.name)}`;
  return writer.stage(`
    select _batch, _part, _line from ${rows.table} where ${anyOf(matches)}
    union
    select _batch, _part, _line
    from (
      select * from ${tableName(odsTable(source.name))}
      where _damage is not null and ${isInParts(parts)} and ${isInLines(parts)}
    ) as malformed
    cross join unnest(${pieces}) as pieces (piece)
    where ${digest} in (${own} and not is_key)
      or (length(trim(piece)) >= ${SHORTEST_TELLING} and ${digest} in (${own}))`);
}

/** Takes the erased rows out of what has just been read. Undefined if there are none. */
export async function screen(
  writer: Writer,
  context: Context,
  source: Source,
  batches: readonly Batch[],
  { reading, after }: Refinement,
): Promise<{ batches: Batch[]; warning: Problem } | undefined> {
  if (reading.rows.rows === 0 || (await traitsOf(writer, source)).length === 0) {
    return undefined;
  }
  const hashKey = (await storedHashKey(writer, context.project.folder)) ?? "";
  const rows = await findErased(writer, { source, hashKey }, reading);
  if (rows.rows === 0) {
    return undefined;
  }
  return {
    batches: await eraseRows(writer, context, { source, batches, rows, refined: `(${after})` }),
    warning: {
      place: { file: source.name },
      cause: `${counted(rows.rows, "row")} came that had been erased, and ${rows.rows === 1 ? "was" : "were"} erased again.`,
      remedy: `Have them removed from the system that sends them. "tallyhouse compact" clears what is left of them on the disk.`,
    },
  };
}

/** Gives the source's batches as they are afterwards. */
export async function eraseRows(
  writer: Writer,
  context: Context,
  removal: Omit<Removal, "as">,
): Promise<Batch[]> {
  const { source, rows } = removal;
  if (!source.feeds.some(({ cursor }) => cursor !== undefined)) {
    return removeRows(writer, context, { ...removal, as: "erased" });
  }
  // An image names its row's key. Without the images, nothing would end the row's other versions.
  const identity = ["shard", "row_key"];
  const isErased = writer.dialect.isAmong(["part", "line"], ROW_ID, rows.table);
  const seen = await writer.stage(`select shard, row_key from ${IMAGES.name} where ${isErased}`);
  const isSeen = writer.dialect.isAmong(identity, identity, seen.table);
  const versions = await writer.stage(`
    select * from ${rows.table}
    union
    select batch, part, line from ${IMAGES.name} where part is not null and ${isSeen}`);
  await writer.remove(IMAGES.name, isSeen);
  return removeRows(writer, context, { ...removal, rows: versions, as: "erased" });
}
