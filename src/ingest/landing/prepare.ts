// Brings `ods` in line with the sources' definitions, before anything is landed or built.
import type { Engine, Writer } from "../../engine/engine.js";
import type { Project, Source } from "../../project/project.js";
import { odsTable } from "../tables.js";
import { hideExposed } from "./exposed.js";
import { hashKeyOf } from "./hash-key.js";
import { createOds } from "./ods.js";
import { hasPersonalColumns } from "./personal.js";

/** Creates the tables of new sources and hides what has become personal. Gives the hash key. */
export async function prepareOds(
  engine: Engine,
  project: Project,
  sources: readonly Source[],
): Promise<string> {
  const hashKey = sources.some(needsHashKey) ? await hashKeyOf(engine, project.folder) : "";
  await engine.write((writer) => alignOds(writer, project, sources, hashKey));
  return hashKey;
}

/** The same inside a write. */
export async function alignOds(
  writer: Writer,
  project: Project,
  sources: readonly Source[],
  hashKey: string,
): Promise<void> {
  const tables = await writer.tables();
  for (const source of sources.filter(({ name }) => !tables.includes(odsTable(name)))) {
    await createOds(writer, source);
  }
  await hideExposed(writer, project, sources, hashKey);
}

/** A cursor's checksums of personal rows are keyed too. */
function needsHashKey(source: Source): boolean {
  const hasCursor = source.feeds.some(({ cursor }) => cursor !== undefined);
  return (
    source.columns.some(({ personal }) => personal === "hash") ||
    (hasCursor && hasPersonalColumns(source))
  );
}
