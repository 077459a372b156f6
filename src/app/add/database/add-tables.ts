// Drafts sources for a database's tables, or maps a table onto a source that exists.
import { join } from "node:path";
import { parseDocument } from "yaml";
import { withDatabases } from "../../../connections/database.js";
import { DATABASES } from "../../../project/connections.js";
import { readText } from "../../../project/folders.js";
import type { Project, Source } from "../../../project/project.js";
import { feedSchema } from "../../../project/schemas/source.js";
import { namesOf } from "../../../sql/types.js";
import {
  failure,
  messageOf,
  type Problem,
  TallyhouseError,
  usageError,
} from "../../../support/problem.js";
import { listed, sentence, suggest } from "../../../support/words.js";
import { loadSoundProject, type Workspace } from "../../workspace.js";
import { ownFileOf } from "../existing-source.js";
import { putFeed, yamlText } from "../feed-yaml.js";
import { matchHeaders, nearestSource, plainFeed } from "../matching.js";
import { plainName, requireSourceName } from "../names.js";
import type { AddOptions } from "../options.js";
import { writeFiles } from "../write-files.js";
import { adviceOn, chooseCursor, draftTable } from "./draft-table.js";
import { type Surveyed, survey } from "./survey.js";

export interface AddedTable {
  /** Such as `oms.t_order`, or a pattern for its shards. */
  table: string;
  source: string;
  /** `drafted`: a new source. `mapped`: a new feed. `joined`: a feed reads it already. */
  outcome: "drafted" | "mapped" | "joined";
  key: string[];
  cursor: string | undefined;
}

export interface AddedTables {
  tables: AddedTable[];
  /** The text of each file that was written, by its path in the project. */
  files: Record<string, string>;
  warnings: Problem[];
}

interface Adding extends AddedTables {
  project: Project;
  connection: string;
}

/** The connection to a database that `CONNECTION.TABLE` starts with. */
function databaseIn({ connections }: Project, typed: string): string | undefined {
  const databases = [...connections.values()].filter(({ kind }) => DATABASES.kinds.includes(kind));
  return namesOf(databases).find((name) => typed.startsWith(`${name}.`) && typed !== `${name}.`);
}

export async function namesTables(workspace: Workspace, typed: string): Promise<boolean> {
  return databaseIn(await loadSoundProject(workspace), typed) !== undefined;
}

/** `typed` is `CONNECTION.TABLE`, and the table may be a pattern. */
export async function addTables(
  workspace: Workspace,
  typed: string,
  { source, dryRun }: Pick<AddOptions, "source" | "dryRun"> = {},
): Promise<AddedTables> {
  const project = await loadSoundProject(workspace);
  const place = { file: typed };
  const connection = databaseIn(project, typed);
  if (connection === undefined) {
    const remedy = suggest(
      typed.split(".")[0] ?? "",
      [...project.connections.keys()],
      "Add one to tallyhouse.yaml.",
    );
    throw usageError({ place, cause: "This starts with no connection to a database.", remedy });
  }
  const found = await withDatabases(project.connections, async (databases) =>
    survey(await databases(connection), typed.slice(connection.length + 1), typed),
  ).catch((error: unknown) => {
    const cause = `${connection} cannot be read: ${sentence(messageOf(error))}`;
    throw error instanceof TallyhouseError
      ? error
      : failure({ place, cause, remedy: "Check the connection." });
  });
  if (source !== undefined && found.length > 1) {
    const cause = `One source cannot have the different tables ${listed(found.map(({ pattern }) => pattern))}.`;
    throw usageError({
      place: { file: "--source" },
      cause,
      remedy: "Leave it out, or name one table.",
    });
  }
  const adding: Adding = { project, connection, tables: [], files: {}, warnings: [] };
  for (const table of found) {
    adding.tables.push(await addTable(adding, table, source, found.length === 1));
  }
  const { tables, files, warnings } = adding;
  if (!dryRun) {
    await writeFiles(project.folder, Object.entries(files));
  }
  return { tables, files, warnings };
}

/** Among many tables, several may look like a pack's source, so none is mapped by a guess. */
async function addTable(
  adding: Adding,
  table: Surveyed,
  wanted: string | undefined,
  mayGuess: boolean,
): Promise<AddedTable> {
  const { project, connection } = adding;
  const label = `${connection}.${table.pattern}`;
  for (const { name, key, feeds } of project.sources.values()) {
    const feed = feeds.find((one) => one.connection === connection && one.table === table.pattern);
    if (feed && name === (wanted ?? name)) {
      return { table: label, source: name, outcome: "joined", key, cursor: feed.cursor };
    }
  }
  adding.warnings.push(...adviceOn(table, label));
  const added = { table: label, cursor: chooseCursor(table) };
  const near = wanted === undefined ? nearestSource(project, namesOf(table.columns)) : undefined;
  const isLikely = mayGuess && near?.missing.length === 0;
  const existing = isLikely ? near.source : project.sources.get(wanted ?? "");
  if (existing) {
    await mapOnto(adding, existing, table, label);
    return { ...added, source: existing.name, outcome: "mapped", key: existing.key };
  }
  if (near) {
    const remedy = `If it belongs there, remove its draft, and add it with --source ${near.source.name}.`;
    adding.warnings.push({
      place: { file: label },
      cause: `It resembles ${near.source.name}.`,
      remedy,
    });
  }
  const source = freeName(adding, table, wanted);
  const { text, key } = draftTable(connection, table);
  adding.files[`sources/${source}.yaml`] = text;
  return { ...added, source, outcome: "drafted", key };
}

function freeName(
  { project, connection, tables }: Adding,
  { stem, pattern }: Surveyed,
  wanted: string | undefined,
): string {
  const isFree = (name: string) =>
    /^\p{L}/u.test(name) &&
    !project.tables.has(`dwd.${name}`) &&
    !tables.some(({ source }) => source === name);
  const names =
    wanted === undefined
      ? [stem, `${connection} ${pattern}`].map(plainName)
      : [requireSourceName(wanted)];
  const name = names.find(isFree);
  if (name === undefined) {
    const remedy = "Add that table by itself, with --source and a new name.";
    throw usageError({
      place: { file: `${connection}.${pattern}` },
      cause: `There is a dwd.${names[0]} already.`,
      remedy,
    });
  }
  return name;
}

async function mapOnto(
  adding: Adding,
  source: Source,
  table: Surveyed,
  label: string,
): Promise<void> {
  const { project, connection, warnings } = adding;
  const { additions, missing, found, spare } = matchHeaders(
    source,
    plainFeed(label),
    namesOf(table.columns),
  );
  const origin = {
    connection,
    table: table.pattern,
    cursor: chooseCursor(table),
    columns: additions,
  };
  const path = await ownFileOf(project, source);
  const document = parseDocument(await readText(join(project.folder, path), path, []));
  putFeed(document, source, { ...plainFeed(label), files: undefined, ...feedSchema.parse(origin) });
  const warn = (cause: string, remedy: string) =>
    warnings.push({ place: { file: path }, cause, remedy });
  if (source.keep === "earliest") {
    document.set("keep", "latest");
    warn(
      `${source.name} now keeps each key's latest row, since a table's rows change in place.`,
      "",
    );
  }
  const absent = source.columns.filter((column) => !found.includes(column));
  if (absent.length > 0) {
    const hold =
      missing.length > 0 ? ` Without ${listed(namesOf(missing))}, a run will hold its rows.` : "";
    warn(
      `No column of ${label} was found for ${listed(namesOf(absent))}.${hold}`,
      spare.length > 0
        ? `Name those that it has under the feed's columns. Nothing reads ${listed(spare)} yet.`
        : "Leave what is optional empty, or work it out with the feed's select.",
    );
  }
  adding.files[path] = yamlText(document);
}
