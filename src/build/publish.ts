// Builds until an attempt is clean, and publishes that one in a single commit.

import type { Engine, Writer } from "../engine/engine.js";
import { refinedTable } from "../ingest/tables.js";
import { withDownstream } from "../project/graph.js";
import { namesOf } from "../sql/types.js";
import type { Context } from "../warehouse/context.js";
import { addRecords, putRecords, removeRecords } from "../warehouse/records.js";
import { shelve, unshelve } from "../warehouse/shelf.js";
import { CHECKS, FAILURES, type Finding, TABLES } from "../warehouse/state.js";
import { backlogTable, settleBacklog } from "./backlog.js";
import { hasFrozenRows, rescue } from "./frozen.js";
import {
  type BuiltTable,
  type Pass,
  type PassOptions,
  runPass,
  type Setbacks,
  Spoiled,
} from "./pass.js";

export interface Published {
  built: BuiltTable[];
  failures: Map<string, Finding[]>;
  /** Tables that stay as they were because one above them failed. */
  blocked: string[];
  warnings: Finding[];
}

/**
 * A transaction has no savepoints, so a failure rolls everything back and the next attempt leaves
 * that table out. `finish` writes whatever else belongs to the same commit.
 */
export async function buildAndPublish(
  engine: Engine,
  context: Context,
  options: PassOptions,
  finish: (writer: Writer, published: Published) => Promise<void>,
): Promise<Published> {
  const setbacks: Setbacks = { failures: new Map(), checks: [] };
  for (;;) {
    try {
      return await engine.write(async (writer) => {
        const pass = await runPass(writer, context, options, setbacks);
        const published = await record(pass, options, setbacks);
        await finish(writer, published);
        return published;
      });
    } catch (error) {
      if (!(error instanceof Spoiled)) {
        throw error;
      }
    }
  }
}

async function record(
  pass: Pass,
  { run, selected }: PassOptions,
  setbacks: Setbacks,
): Promise<Published> {
  const { writer, context, published, states } = pass;
  const { project } = context;
  const { failures } = setbacks;
  for (const [name, before] of published) {
    const state = states.get(name) ?? before;
    const backlogSince = await settleBacklog(
      writer,
      project,
      states,
      before,
      pass.changes.get(name),
    );
    if (backlogSince !== state.backlogSince) {
      states.set(name, { ...state, backlogSince });
    }
  }
  await putRecords(
    writer,
    TABLES,
    [...states.values()].filter((state) => state !== published.get(state.name)),
  );
  await unshelve(writer, namesOf(pass.shelved.filter((state) => state !== states.get(state.name))));
  // A table that failed or was left out may still be a view of one that the project has dropped.
  if (selected.size === project.tables.size && failures.size === 0) {
    await dropAbandoned(pass);
  }
  await addRecords(writer, CHECKS, [...pass.checks, ...setbacks.checks]);
  const stuck = [...withDownstream(project, failures.keys())];
  const blocked = stuck.filter((name) => selected.has(name) && !failures.has(name));
  // A table that was not tried has not got over its failure.
  await removeRecords(
    writer,
    FAILURES,
    [...selected].filter((name) => !blocked.includes(name)),
  );
  await putRecords(
    writer,
    FAILURES,
    [...failures].map(([name, findings]) => ({ name, run, findings })),
  );
  return { built: pass.built, failures, blocked, warnings: pass.warnings };
}

/** Drops what was built from files that are gone. What a source received stays in `ods`. */
async function dropAbandoned({ writer, context, published, warnings }: Pass): Promise<void> {
  const abandoned = [...published.values()].filter(({ name }) => !context.project.tables.has(name));
  for (const state of abandoned) {
    const { name, kind } = state;
    if (hasFrozenRows(name, published)) {
      warnings.push(await rescue(writer, context, state));
    }
    await writer.drop(name);
    await writer.drop(backlogTable(name));
    if (kind === "source") {
      await writer.drop(refinedTable(name.slice("dwd.".length)));
    }
  }
  // A source may be put back, and then lacks the same rows. A model of that name starts afresh.
  await shelve(
    writer,
    abandoned.filter(({ kind }) => kind !== "table" && kind !== "view"),
  );
  const names = namesOf(abandoned);
  await removeRecords(writer, TABLES, names);
  await removeRecords(writer, FAILURES, names);
}
