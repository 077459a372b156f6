// Erased rows are known by keyed digests, and are taken out whenever their source reads them. So
// `erase` and a later delivery of the same rows take one path.

import type { Dialect, Reader, Staged, Writer } from "../../engine/engine.js";
import type { Source, SourceColumn } from "../../project/project.js";
import { allOf, anyOf, unionAll } from "../../sql/clauses.js";
import { identifier, literal, tableName } from "../../sql/quote.js";
import { sqlType } from "../../sql/types.js";
import { failure, type Problem } from "../../support/problem.js";
import { counted } from "../../support/words.js";
import type { Batch } from "../../warehouse/batches.js";
import type { Context } from "../../warehouse/context.js";
import { IMAGES } from "../../warehouse/images.js";
import { ERASURES, type Erasure } from "../../warehouse/removals.js";
import { storedHashKey } from "../landing/hash-key.js";
import { HASH_PATTERN, hashed } from "../landing/personal.js";
import type { Reading } from "../refine/reading.js";
import type { Refinement } from "../refine/refine.js";
import { isInLines, isInParts } from "../refine/shapes.js";
import { odsTable, ROW_ID } from "../tables.js";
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

/**
 * The digests by which a row is known, each NULL if one of the trait's columns is. They are made of
 * the values as `personal: hash` would store them, so they hold when that setting comes or goes.
 */
function digestsOfRow(dialect: Dialect, { source, hashKey }: Eraser, trait: Trait): string[] {
  const columns = columnsOfTrait(source, trait);
  const textOf = ({ name, type }: SourceColumn) => dialect.asText(identifier(name), sqlType(type));
  const looksHashed = (column: SourceColumn) => dialect.matches(textOf(column), HASH_PATTERN);
  const isComplete = allOf(columns.map(({ name }) => `${identifier(name)} is not null`));

  function digestKeeping(hashable: readonly SourceColumn[], condition: string): string {
    const hashes = columns.map((column) => {
      const text = textOf(column);
      const isHash = hashable.includes(column) ? looksHashed(column) : "false";
      return `case when ${isHash} then ${text} else ${hashed(dialect, text, hashKey)} end`;
    });
    const digest = hashed(dialect, dialect.joined(hashes, SEPARATOR), hashKey);
    return `case when ${allOf([isComplete, condition])} then ${digest} end`;
  }

  // The setting does not tell what a row holds: old rows stay hashed, and a default never is.
  const texts = columns.filter(({ type }) => type.kind === "text");
  const declared = texts.filter(({ personal }) => personal === "hash");
  const undeclared = texts.filter(({ personal }) => personal !== "hash");
  // What looks like a hash of ours may also be the sender's own, and so a plain value.
  const mayBePlain = anyOf(undeclared.map(looksHashed));
  return [digestKeeping(texts, "true"), digestKeeping(declared, mayBePlain)];
}

function columnsOfTrait(source: Source, { columns }: Trait): SourceColumn[] {
  return columns.map((name) => {
    const column = source.columns.find((one) => one.name === name);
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

function storedDigests(source: Source, { columns, isKey }: Trait): string {
  return `
    select digest from ${ERASURES.name}
    where source = ${literal(source.name)} and "columns" = ${literal(JSON.stringify(columns))}
      and is_key = ${isKey}`;
}

/** `rows` is a relation with the trait's columns. Gives the number of digests that are new. */
export async function remember(
  writer: Writer,
  eraser: Eraser,
  trait: Trait,
  rows: string,
): Promise<number> {
  const { source } = eraser;
  const selects = digestsOfRow(writer.dialect, eraser, trait).map(
    (digest) => `select ${digest} as digest from ${rows} as erased`,
  );
  const fresh = await writer.stage(`
    select distinct digest
    from (${unionAll(selects)}) as digests
    where digest is not null and digest not in (${storedDigests(source, trait)})`);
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
  eraser: Eraser,
  { rows, parts }: Reading,
): Promise<Staged> {
  const { source, hashKey } = eraser;
  const { dialect } = writer;
  const lacksKey =
    source.key.length === 0 ? "true" : anyOf(source.key.map((one) => `${identifier(one)} is null`));
  const matches = (await traitsOf(writer, source)).flatMap((trait) =>
    digestsOfRow(dialect, eraser, trait).map((digest) => {
      const known = trait.isKey ? digest : `case when ${lacksKey} then ${digest} end`;
      return `${known} in (${storedDigests(source, trait)})`;
    }),
  );
  // In a malformed line, a value may have slipped into any column.
  const pieces = `split(${dialect.replaceAll("_text", PUNCTUATION, SEPARATOR)}, ${literal(SEPARATOR)})`;
  const digest = hashed(dialect, hashed(dialect, "trim(piece)", hashKey), hashKey);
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
