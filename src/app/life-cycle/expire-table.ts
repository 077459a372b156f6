// Takes the old rows out of one table, in one commit.

import { resolve } from "node:path";
import { bindModel } from "../../build/model-sql.js";
import { needOf, type States } from "../../build/plan.js";
import type { Writer } from "../../engine/engine.js";
import { draftDays } from "../../export/archive.js";
import { tablesOfExport } from "../../export/content.js";
import { expireSource, oldWinners } from "../../ingest/removal/expired.js";
import { keptRows } from "../../ingest/tables.js";
import { storedBehind, withUpstream } from "../../project/graph.js";
import { isModel, type Table } from "../../project/project.js";
import { firstDayKept, followersOf, readersOf } from "../../project/retention.js";
import type { Retain } from "../../project/schemas/retain.js";
import { tablesOf } from "../../project/sources.js";
import { identifier, tableName } from "../../sql/quote.js";
import { namesOf } from "../../sql/types.js";
import { unique } from "../../support/collections.js";
import { failure, type Problem } from "../../support/problem.js";
import { addDays, dayOf, latest } from "../../support/time.js";
import type { Context } from "../../warehouse/context.js";
import { exportSubject } from "../../warehouse/exports.js";
import { putRecords } from "../../warehouse/records.js";
import { type Horizon, isPast, type Removals } from "../../warehouse/removals.js";
import { lastRun, RUNS, TABLES, type TableState } from "../../warehouse/state.js";
import { readStanding, type Standing } from "../staleness.js";

export interface Expired {
  table: string;
  /** Of a source, received rows, as the ledger counts them. */
  rows: number;
  /** The first day that it still has. */
  before: string;
  archive: string | undefined;
}

/** Gives the reason if its old rows have to wait. */
export async function expireTable(
  writer: Writer,
  context: Context,
  table: Table,
  retain: Retain,
  options: { time: string; exports: readonly string[] },
): Promise<Expired | Problem> {
  const { name } = table;
  const start = performance.now();
  const standing = await readStanding(writer, "standing = 'held'");
  const earlier = standing.states.get(name)?.removals?.expired;
  const cutoff = { by: retain.by, before: firstDayKept(retain, options.time) };
  refuseOtherColumn(table, cutoff, earlier);
  const old = isModel(table)
    ? `(select * from ${tableName(name)} where ${isPast(cutoff)})`
    : oldWinners(table.source, cutoff);
  const expired = await horizonAfter(writer, old, retain, earlier);
  const outcome = {
    table: name,
    before: expired?.before ?? cutoff.before,
    archive: retain.archive,
  };

  const obstacle = obstacleTo(context, table, standing, options.exports);
  if (obstacle !== undefined) {
    const cause = `Old rows of ${name} do not expire yet, because ${obstacle}.`;
    const warning = { place: table.at("retain"), cause, remedy: `See "tallyhouse status".` };
    return expired === earlier ? { ...outcome, rows: 0 } : warning;
  }
  if (retain.archive !== undefined && expired !== earlier) {
    const { table: rows } = await writer.stage(
      isModel(table) ? `select * from ${old} as expired` : keptRows(table.source, old),
    );
    const folder = resolve(context.project.folder, retain.archive);
    await draftDays(writer, folder, { rows, by: retain.by, earlier });
  }
  const rows = isModel(table)
    ? await writer.remove(name, isPast(cutoff))
    : await expireSource(writer, context, table.source, cutoff, expired);
  if (rows === 0) {
    return { ...outcome, rows };
  }
  for (const follower of followersOf(context.project, thinnedWith(table))) {
    await writer.create(follower.name, (await bindModel(writer, context, follower)).select());
  }
  const seconds = (performance.now() - start) / 1000;
  await noteExpiry(writer, context, standing.states, table, { expired, seconds });
  return { ...outcome, rows };
}

/** A source's history and rejected rows expire with it. */
function thinnedWith(table: Table): string[] {
  return isModel(table) ? [table.name] : namesOf(tablesOf(table.source));
}

function refuseOtherColumn(table: Table, { by }: Horizon, earlier: Horizon | undefined): void {
  if (earlier && earlier.by.toLowerCase() !== by.toLowerCase()) {
    throw failure({
      place: table.at("retain", "by"),
      cause: `Rows of ${table.name} have expired by "${earlier.by}", so others cannot by "${by}".`,
      remedy: "Put the earlier column back.",
    });
  }
}

/**
 * The horizon passes only days that had rows. So a project that has run empty, or on recent rows
 * alone, can still take its history.
 */
async function horizonAfter(
  writer: Writer,
  old: string,
  { by, archive }: Retain,
  earlier: Removals["expired"],
): Promise<Removals["expired"]> {
  const [last] = await writer.query<{ day: string | null }>(
    `select cast(max(${identifier(by)}) as date) as day from ${old} as expired`,
  );
  if (!last?.day) {
    return earlier;
  }
  return {
    by,
    before: latest(dayOf(addDays(last.day, 1)), earlier?.before ?? ""),
    times: (earlier?.times ?? 0) + 1,
    archives: unique([...(earlier?.archives ?? []), ...(archive ? [archive] : [])]),
  };
}

/** Expiry cannot be undone, so all that may still need the old rows must have had them. */
function obstacleTo(
  context: Context,
  table: Table,
  { states, batches, failures }: Standing,
  tried: readonly string[],
): string | undefined {
  const { project } = context;
  const failed = failures.map(({ name }) => name);
  const sources = [...withUpstream(project, [table.name])];
  const held = batches.find(({ source }) => sources.includes(`dwd.${source}`));
  if (held) {
    return `batch ${held.id} is held`;
  }
  const readers = [...readersOf(project, table.name), ...followersOf(project, thinnedWith(table))];
  const behind = [table, ...readers].find(
    (one) => failed.includes(one.name) || needOf(context, one, states, []).kind !== "nothing",
  );
  if (behind) {
    return `${behind.name} is not up to date`;
  }
  const unsent = [...project.exports.values()]
    .filter((own) => storedBehind(project, tablesOfExport(project, own)).includes(table.name))
    .find(({ name }) => !tried.includes(name) || failed.includes(exportSubject(name)));
  return unsent && `the ${exportSubject(unsent.name)} has not been sent`;
}

/** No version changes, so nothing is built again. Only what was counted from the rows is void. */
async function noteExpiry(
  writer: Writer,
  { project }: Context,
  states: States,
  table: Table,
  { expired, seconds }: { expired: Removals["expired"]; seconds: number },
): Promise<void> {
  const thinned = thinnedWith(table);
  const frozen = namesOf(readersOf(project, table.name));
  function removalsOf({ name, removals }: TableState): TableState["removals"] {
    if (thinned.includes(name)) {
      return {
        ...removals,
        ...(expired && { expired }),
        thinnings: (removals?.thinnings ?? 0) + 1,
      };
    }
    return expired && frozen.includes(name) ? { ...removals, hasFrozenRows: true } : removals;
  }
  const revised = [...states.values()].flatMap((state) => {
    const checks = Object.entries(state.checked);
    const valid = checks.filter(([, { versions }]) => !thinned.some((one) => one in versions));
    const removals = removalsOf(state);
    const isSame = valid.length === checks.length && removals === state.removals;
    return isSame ? [] : [{ ...state, checked: Object.fromEntries(valid), removals }];
  });
  await putRecords(writer, TABLES, revised);
  // A server keeps what it knows of the tables for as long as the last run's record is the same.
  const run = await lastRun(writer);
  await putRecords(writer, RUNS, run ? [{ ...run, seconds: run.seconds + seconds }] : []);
}
