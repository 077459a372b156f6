// The last step of a run: rows leave once everything that is made from them has been published.

import type { Engine } from "../../engine/engine.js";
import { isInFiles } from "../../engine/open.js";
import { isCompanion } from "../../project/project.js";
import { retainOf } from "../../project/retention.js";
import { known, sum } from "../../support/collections.js";
import { type Problem, problemsIn, Stopped } from "../../support/problem.js";
import { earliest, wallClock } from "../../support/time.js";
import { BATCHES, rowsLeftOf } from "../../warehouse/batches.js";
import type { Context } from "../../warehouse/context.js";
import { readRecords } from "../../warehouse/records.js";
import { readStates } from "../../warehouse/state.js";
import { nowIn, type Workspace } from "../workspace.js";
import { settleArchives } from "./archives.js";
import { tryToCompact } from "./compact.js";
import { type Expired, expireTable } from "./expire-table.js";

export interface Expiry {
  expired: Expired[];
  failures: Problem[];
  warnings: Problem[];
}

export interface ExpiryOptions {
  /** The tables that this run has brought up to date. */
  tables: ReadonlySet<string>;
  /** The exports that it has tried. */
  exports: readonly string[];
}

/** One table that fails stops no other. */
export async function expire(
  workspace: Workspace,
  engine: Engine,
  context: Context,
  options: ExpiryOptions,
): Promise<Expiry> {
  const { project } = context;
  const expiry: Expiry = { expired: [], failures: [], warnings: [] };
  // A mistyped --as-of must not empty the warehouse.
  const time = earliest(context.asOf, wallClock(nowIn(workspace), project.timezone));
  for (const table of project.tables.values()) {
    const retain = retainOf(table);
    if (!retain || isCompanion(table) || !options.tables.has(table.name)) {
      continue;
    }
    workspace.onProgress?.(`Expiring old rows of ${table.name}`);
    const settle = async () =>
      settleArchives(context, known(await engine.read(readStates), table.name), retain);
    try {
      await settle();
      const outcome = await engine.write((writer) =>
        expireTable(writer, context, table, retain, { ...options, time }),
      );
      if ("cause" in outcome) {
        expiry.warnings.push(outcome);
      } else if (outcome.rows > 0) {
        expiry.expired.push(outcome);
        await settle();
      }
    } catch (error) {
      if (error instanceof Stopped) {
        throw error;
      }
      const place = table.at("retain");
      expiry.failures.push(...problemsIn(error).map((problem) => ({ place, ...problem })));
    }
  }
  if (isInFiles(project.engine) && (await isWorthCompacting(engine, expiry.expired))) {
    expiry.warnings.push(...(await tryToCompact(workspace, engine)));
  }
  return expiry;
}

/** The space of a day's rows is filled by the next day's, and compacting copies every table. */
async function isWorthCompacting(engine: Engine, expired: readonly Expired[]): Promise<boolean> {
  if (expired.length === 0) {
    return false;
  }
  const batches = await engine.read((reader) => readRecords(reader, BATCHES));
  return sum(expired.map(({ rows }) => rows)) > sum(batches.map(rowsLeftOf)) / 2;
}
