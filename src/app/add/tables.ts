// Reads the file as a run would, into an engine that is thrown away.
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Writer } from "../../engine/engine.js";
import { embeddedConfig } from "../../engine/open.js";
import type { Delivery } from "../../ingest/files/delivery.js";
import { readFile } from "../../ingest/files/read-file.js";
import { looseName } from "../../ingest/headers.js";
import type { Project } from "../../project/project.js";
import type { FeedFile } from "../../project/schemas/source.js";
import { unionAll } from "../../sql/clauses.js";
import { groupBy, sum } from "../../support/collections.js";
import { failure } from "../../support/problem.js";
import { wallClock } from "../../support/time.js";
import { type Context, contextOf } from "../../warehouse/context.js";
import { type Workspace, withEngine } from "../workspace.js";

/** The settings of a feed that say how to read its files. */
export type Settings = Partial<
  Pick<
    FeedFile,
    | "sheet"
    | "header_row"
    | "totals"
    | "encoding"
    | "delimiter"
    | "date_format"
    | "decimal_mark"
    | "timezone"
  >
>;

export interface Input {
  path: string;
  /** As messages name it. */
  origin: string;
}

export interface Bench {
  writer: Writer;
  context: Context;
  read(settings: Settings, expectedHeaders: readonly string[]): Promise<Delivery[]>;
}

/** Does one piece of work in a commit of its own. What it has read or staged ends with it. */
export type Step = <Outcome>(work: (bench: Bench) => Promise<Outcome>) => Promise<Outcome>;

/** The warehouse is never opened, so a run may go on meanwhile. */
export async function withBench<Outcome>(
  workspace: Workspace,
  project: Project,
  { path, origin }: Input,
  work: (step: Step) => Promise<Outcome>,
): Promise<Outcome> {
  const scratch = await mkdtemp(join(tmpdir(), "tallyhouse-add-"));

  async function read(writer: Writer, settings: Settings, expectedHeaders: readonly string[]) {
    const { encoding, delimiter, sheet, totals, header_row: headerRow } = settings;
    const options = {
      origin,
      scratch,
      expectedHeaders,
      encoding,
      delimiter,
      sheet,
      headerRow,
      totals,
    };
    return readFile(await writer.local(), path, options);
  }

  const benchOf = (writer: Writer): Bench => ({
    writer,
    context: contextOf(project, writer.dialect, wallClock(new Date(), project.timezone)),
    read: (settings, expectedHeaders) => read(writer, settings, expectedHeaders),
  });

  try {
    const own = { ...project, folder: scratch, engine: embeddedConfig(project.engine) };
    return await withEngine(workspace, own, "write", (engine) =>
      work((piece) => engine.write((writer) => piece(benchOf(writer)))),
    );
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

/** The sheets or members of a file that have the same headers, as one table. */
export interface FileTable {
  origin: string;
  headers: string[];
  delimiter: string | null;
  /** Selects `c0`, `c1`, ... of the well-formed rows, one text per header. */
  sql: string;
  rows: number;
  sheets: string[];
  /** Sheets with other headers, which a feed would take too unless it names its own. */
  rivals: string[];
}

export async function longestTable(
  { writer }: Bench,
  { origin }: Input,
  deliveries: readonly Delivery[],
): Promise<FileTable> {
  const sheetsOf = (some: readonly Delivery[]) => some.flatMap(({ sheet }) => sheet ?? []);
  const withHeaders = deliveries.filter(({ headers }) => headers.length > 0);
  const tables: FileTable[] = [];
  for (const alike of groupBy(withHeaders, ({ headers }) => headers.map(looseName).sort())) {
    const [{ headers, delimiter }] = alike;
    const sql = unionAll(alike.map((delivery) => selectCells(delivery, headers)));
    const counts = await writer.query<{ total: number }>(
      `select count(*) as total from (${sql}) as cells`,
    );
    tables.push({
      origin,
      headers,
      delimiter,
      sql,
      rows: sum(counts.map(({ total }) => total)),
      sheets: sheetsOf(alike),
      rivals: sheetsOf(withHeaders.filter((delivery) => !alike.includes(delivery))),
    });
  }
  const [longest] = tables.sort((one, other) => other.rows - one.rows);
  if (!longest) {
    throw failure({
      place: { file: origin },
      cause: "The file is empty, so it shows no columns.",
      remedy: "Add one that has rows.",
    });
  }
  return longest;
}

function selectCells(delivery: Delivery, headers: readonly string[]): string {
  const own = delivery.headers.map(looseName);
  const cells = headers.map((header, at) => `c${own.indexOf(looseName(header))} as c${at}`);
  return `select ${cells.join(", ")} from (${delivery.sql}) as delivered where _damage is null`;
}
