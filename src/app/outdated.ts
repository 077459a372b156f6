import type { Engine } from "../engine/engine.js";
import { prepareOds } from "../ingest/landing/prepare.js";
import type { Project } from "../project/project.js";
import { contextOf } from "../warehouse/context.js";
import { sourcesAmong } from "./selector.js";
import { outdatedTables } from "./staleness.js";

/** Gives the tables that an edit or this clock leaves stale, with `ods` made ready for building them. */
export async function prepareOutdated(engine: Engine, project: Project, clock: string) {
  const context = contextOf(project, engine.dialect, clock);
  const outdated = await engine.read((reader) => outdatedTables(reader, context));
  const sources = sourcesAmong(project, new Set(outdated));
  if (sources.length > 0) {
    await prepareOds(engine, project, sources);
  }
  return outdated;
}
