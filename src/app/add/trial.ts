// Takes the file through landing and typing by the draft, to see what a run will make of it.
import type { Row } from "../../engine/engine.js";
import { appendToOds } from "../../ingest/landing/ods.js";
import { holdsByContent } from "../../ingest/refine/admission.js";
import { joinMap, mapFor } from "../../ingest/refine/code-maps.js";
import { readBatches } from "../../ingest/refine/reading.js";
import { expectedHeaders, rawName, type Shape } from "../../ingest/refine/shapes.js";
import { selectTexts } from "../../ingest/refine/texts.js";
import { hasFate } from "../../ingest/tables.js";
import type { Source, SourceColumn } from "../../project/project.js";
import { unionAll } from "../../sql/clauses.js";
import { identifiers } from "../../sql/quote.js";
import { namesOf } from "../../sql/types.js";
import { groupBy, sum, unique } from "../../support/collections.js";
import { failure, type Problem } from "../../support/problem.js";
import { counted } from "../../support/words.js";
import type { Batch, Part } from "../../warehouse/batches.js";
import type { Draft } from "./draft.js";
import type { Bench, Input } from "./tables.js";

const SAMPLE_ROWS = 3;
const MOST_CODES_LISTED = 20;

export interface Trial {
  received: number;
  rejected: number;
  /** Sound rows that lose to another row of the file with the same key. */
  duplicate: number;
  /** The first sound rows as they would be read, and as they are written, by column. */
  sample: { line: number; read: Row; written: Row }[];
  parts: Part[];
  warnings: Problem[];
}

/** The source's table in `ods` must be there. */
export async function tryDraft(bench: Bench, draft: Draft, input: Input): Promise<Trial> {
  const { writer } = bench;
  const { project } = bench.context;
  const maps = new Map([...project.maps, ...draft.maps]);
  const context = { ...bench.context, project: { ...project, maps } };
  const trialBench = { ...bench, context };
  const source = { ...draft.source, feeds: [draft.feed] };
  const batch = await landAside(bench, source, draft, input);
  const { received, parts } = batch;
  if (draft.isIncomplete) {
    return { received, rejected: 0, duplicate: 0, sample: [], parts, warnings: [] };
  }

  const reading = await readBatches(writer, context, source, [batch]);
  const [unreadable] = reading.holds.values();
  if (unreadable) {
    const { place = { file: input.origin }, cause, remedy } = unreadable;
    throw failure({ place, cause, remedy });
  }
  const shapes = groupBy(reading.parts, (part) => part.headers);
  const [rejected] = await writer.query<{ total: number }>(
    `select count(*) as total from ${reading.rows.table} where ${hasFate("rejected")}`,
  );
  const held = await holdsByContent(writer, source, [batch], reading);
  const holding = [...held.values()].map(({ cause }) => ({
    place: { file: input.origin },
    cause: `A run will hold the file. ${cause}`,
    remedy: "Correct the file, the source or its maps first.",
  }));
  return {
    received,
    rejected: rejected?.total ?? 0,
    duplicate: await duplicatesIn(bench, source, reading.rows.table),
    sample: await sampleOf(trialBench, source, shapes, reading.rows.table),
    parts,
    warnings: [
      ...(await rejectsOf(bench, reading.rows.table, input)),
      ...(await unmappedCodesIn(trialBench, source, shapes, input)),
      ...holding,
    ],
  };
}

async function landAside(
  { writer, read }: Bench,
  source: Source,
  { feed }: Draft,
  { origin: file }: Input,
): Promise<Batch> {
  const parts: Part[] = [];
  for (const delivery of await read(feed, expectedHeaders(source, feed))) {
    const destination = { source, feed, file, batch: 1, part: parts.length + 1, hashKey: "" };
    parts.push(await appendToOds(writer, delivery, destination));
  }
  return {
    id: 1,
    source: source.name,
    feed: feed.id,
    file,
    content: "",
    reading: "",
    run: 0,
    landedAt: "",
    received: sum(parts.map((part) => part.rows)),
    parts,
    grownAt: null,
    refined: null,
    gone: null,
    replaces: [],
    decision: null,
    standing: "pending",
    hold: null,
  };
}

/** Without those for unmapped codes, which are listed by code. */
async function rejectsOf({ writer }: Bench, rows: string, { origin }: Input): Promise<Problem[]> {
  const groups = await writer.query<{
    name: string | null;
    total: number;
    line: number;
    reason: string;
  }>(`
    select _column as name, count(*) as total, min(_line) as line, min_by(_reason, _line) as reason
    from ${rows}
    where ${hasFate("rejected")} and _reason not like 'the code "%" is unmapped in %'
    group by _column
    order by line`);
  return groups.map(({ name, total, line, reason }) => {
    const why = name === null ? "" : ` for ${name}`;
    return {
      place: { file: origin, line },
      cause: `${counted(total, "row")} will be rejected${why}, starting here: ${reason.replace(/\.$/, "")}.`,
      remedy: `After a run, "tallyhouse rejects" lists them. If they are right, change the source.`,
    };
  });
}

async function duplicatesIn({ writer }: Bench, { key }: Source, rows: string): Promise<number> {
  if (key.length === 0) {
    return 0;
  }
  const [found] = await writer.query<{ total: number }>(`
    select coalesce(sum(repeats), 0) as total
    from (
      select count(*) - 1 as repeats from ${rows} where _fate is null group by ${identifiers(key)}
    ) as by_key`);
  return found?.total ?? 0;
}

async function sampleOf(
  { writer, context }: Bench,
  source: Source,
  [shape]: readonly Shape[],
  rows: string,
): Promise<Trial["sample"]> {
  if (!shape) {
    return [];
  }
  const written = source.columns.map((column) => `texts.${rawName(source, column)}`);
  const found = await writer.query(`
    select typed.*, ${written.join(", ")}
    from (
      select _part, _line, ${identifiers(namesOf(source.columns))}
      from ${rows}
      where _fate is null
      order by _part, _line
      limit ${SAMPLE_ROWS}
    ) as typed
    left join (${selectTexts(context, source, shape)}) as texts
      on texts._part = typed._part and texts._line = typed._line
    order by typed._part, typed._line`);
  const pick = (row: Row, nameOf: (column: SourceColumn) => string): Row =>
    Object.fromEntries(source.columns.map((column) => [column.name, row[nameOf(column)] ?? null]));
  return found.map((row) => ({
    line: Number(row._line),
    read: pick(row, ({ name }) => name),
    written: pick(row, (column) => rawName(source, column)),
  }));
}

async function unmappedCodesIn(
  { writer, context }: Bench,
  source: Source,
  shapes: readonly Shape[],
  { origin }: Input,
): Promise<Problem[]> {
  const [shape] = shapes;
  const texts = unionAll(shapes.map((one) => selectTexts(context, source, one)));
  const problems: Problem[] = [];
  for (const column of source.columns) {
    const map = shape && mapFor(context.project, shape[0].feed, column);
    const isKept = column.unmapped === "keep";
    if (!map || (isKept && map.codes.size === 0)) {
      continue;
    }
    const code = writer.dialect.values.clean(rawName(source, column), { kind: "text" });
    const codes = await writer.query<{ given: string; total: number }>(`
      select given, count(*) as total
      from (select ${code} as given from (${texts}) as texts where _damage is null and _passes) as codes
      ${joinMap(map.codes, "given", "known")}
      where given is not null and known.value is null
      group by given
      order by total desc, given
      limit ${MOST_CODES_LISTED + 1}`);
    const shown = codes.map(({ given, total }) => `"${given}" (${counted(total, "row")})`);
    const list = shown.fill("…", MOST_CODES_LISTED).join(", ");
    if (codes.length > 0) {
      problems.push({
        place: { file: origin },
        cause: `Unmapped codes of ${column.name}, ${isKept ? "kept as they are" : "whose rows are rejected"}: ${list}.`,
        remedy: `Translate them in maps/${map.name}.csv, below the line "code,value". Its values: ${unique(map.codes.values()).slice(0, MOST_CODES_LISTED).join(", ")}.`,
      });
    }
  }
  return problems;
}
