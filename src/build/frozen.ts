// Expiry is not a change. What a model has made of expired rows stays as it is: frozen.
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import type { Reader } from "../engine/engine.js";
import { storedBehind } from "../project/graph.js";
import { type Check, isModel, type Model, type Table } from "../project/project.js";
import { dayColumnOf, unslicedReader } from "../project/retention.js";
import { allOf, anyOf, bracketed, unionAll } from "../sql/clauses.js";
import { identifier, tableName } from "../sql/quote.js";
import type { TableResolver } from "../sql/render.js";
import { type Column, namesOf } from "../sql/types.js";
import { flush } from "../support/flush.js";
import { failure, type Problem } from "../support/problem.js";
import { latest } from "../support/time.js";
import { counted, listed } from "../support/words.js";
import type { Context } from "../warehouse/context.js";
import { type Horizon, isLive, isPast, type Removals } from "../warehouse/removals.js";
import type { TableState } from "../warehouse/state.js";
import { inliningViews } from "./model-sql.js";
import type { States } from "./plan.js";

/** The days for which a model is built no more. */
export interface Closed {
  /** Its inputs' rows have expired, so its own stay. These go by columns of its slice. */
  frozen: Horizon[];
  /** Its own rows have expired, and must not come back. */
  expired: Horizon[];
}

export function closedIn({ project }: Context, model: Model, states: States): Closed {
  // A generated summary stands in for its detail, so it must lose what that loses.
  const inputs = model.isGenerated ? [] : storedBehind(project, model.reads);
  const frozen = inputs.flatMap((input) => {
    const horizon = states.get(input)?.removals?.expired;
    const by = horizon && dayColumnOf(model, input, horizon.by);
    if (horizon && by === undefined) {
      throw failure(unslicedReader(model, input, horizon.by));
    }
    return horizon && by ? [{ by, before: horizon.before }] : [];
  });
  const own = states.get(model.name)?.removals?.expired;
  return { frozen, expired: own ? [own] : [] };
}

export function lastOf(horizons: readonly Horizon[]): string {
  return horizons.map(({ before }) => before).reduce(latest);
}

export interface Whole {
  sql: string;
  /** The day before which rows or values are missing from it, if this build makes that so. */
  startsOn?: string;
  warnings: Problem[];
}

/** All of a model's rows: what `sql` gives for the open days, and what it has of the frozen ones. */
export function withFrozen(
  model: Model,
  { frozen, expired }: Closed,
  sql: string,
  columns: readonly Column[],
  stored: readonly Column[] | undefined,
): Whole {
  const open = [...frozen, ...expired].map(isLive);
  const built =
    open.length === 0 ? sql : `select * from ${bracketed(sql)} as built where ${allOf(open)}`;
  if (frozen.length === 0) {
    return { sql: built, warnings: [] };
  }
  const startsOn = lastOf(frozen);
  const lacking = (what: string) => ({
    place: model.at(),
    cause: `${model.name} has no ${what} for the days before ${startsOn}, whose detail has expired.`,
    remedy: "Metrics over those days will say so.",
  });
  if (!stored) {
    return { sql: built, startsOn, warnings: [lacking("rows")] };
  }

  const isStored = (name: string) => stored.some((one) => isSameName(one.name, name));
  const undated = frozen.find(({ by }) => !isStored(by));
  if (undated) {
    throw failure({
      place: model.at("slice"),
      cause: `${model.name} has frozen rows, which cannot be built again and have no column "${undated.by}".`,
      remedy: "Give the day's column its earlier name.",
    });
  }
  const cells = columns.map(({ name, type }) => {
    return `cast(${isStored(name) ? identifier(name) : "null"} as ${type}) as ${identifier(name)}`;
  });
  const kept = `select ${cells.join(", ")} from ${tableName(model.name)} where ${anyOf(frozen.map(isPast))}`;
  const added = namesOf(columns).filter((name) => !isStored(name));
  const whole = { sql: unionAll([built, kept]), warnings: [] };
  return added.length === 0 ? whole : { ...whole, startsOn, warnings: [lacking(listed(added))] };
}

function isSameName(one: string, other: string): boolean {
  return one.toLowerCase() === other.toLowerCase();
}

/** An input that keeps its rows for longer takes late ones, which then cannot reach the model. */
export function shutOut(model: Model, closed: Closed, count: number, what: string): Problem[] {
  if (count === 0) {
    return [];
  }
  const before = lastOf([...closed.frozen, ...closed.expired]);
  return [
    {
      place: model.at(),
      cause: `${model.name} leaves out changes to ${counted(count, what)}: its days before ${before} are final, since rows of them have expired.`,
      remedy: "If such changes are usual, retain for longer.",
    },
  ];
}

/** Whether the stored table holds rows that could not be built again. */
export function hasFrozenRows(name: string, states: States): boolean {
  return states.get(name)?.removals?.hasFrozenRows ?? false;
}

/** Whether it has frozen rows that its present definition would not keep. */
export function thaws(context: Context, table: Table, states: States): boolean {
  return (
    hasFrozenRows(table.name, states) &&
    (table.kind !== "table" || closedIn(context, table, states).frozen.length === 0)
  );
}

/** What stays true of a table that no longer has frozen rows. */
export function thawed({ removals }: TableState): Removals | undefined {
  return removals?.expired && { expired: removals.expired };
}

/** From the project's folder. */
export const RESCUED = ".tallyhouse/frozen";

/** Copies a table that is about to lose its frozen rows, and says where to. */
export async function rescue(
  reader: Reader,
  { project }: Context,
  { name, version }: TableState,
): Promise<Problem> {
  const file = `${RESCUED}/${name}-${version}.parquet`;
  await mkdir(join(project.folder, RESCUED), { recursive: true });
  await reader.saveParquet(`select * from ${tableName(name)}`, join(project.folder, file));
  await flush(join(project.folder, file));
  return {
    place: { file },
    cause: `${name} is no longer a stored summary of rows that have expired, so its frozen days have left the warehouse. This is a copy.`,
    remedy: "To keep using them, give the file to a source.",
  };
}

/**
 * Narrows a check's tables to the days that all of them have. Undefined unless it compares one whose
 * rows have expired with another.
 */
export function onCommonDays(
  context: Context,
  states: States,
  owner: Table,
  check: Check,
): TableResolver | undefined {
  const { project } = context;
  const read = storedBehind(project, [owner.name, ...check.reads]);
  const expired = read.flatMap((name) => states.get(name)?.removals?.expired ?? []);
  if (expired.length === 0) {
    return undefined;
  }
  const before = lastOf(expired);
  const narrowed = new Map<string, string>();
  for (const name of read) {
    const table = project.tables.get(name);
    const frozen = table && isModel(table) ? closedIn(context, table, states).frozen[0] : undefined;
    const by = (states.get(name)?.removals?.expired ?? frozen)?.by;
    if (by !== undefined) {
      narrowed.set(name, `(select * from ${tableName(name)} where ${isLive({ by, before })})`);
    }
  }
  return narrowed.size > 1 ? inliningViews(context, (name) => narrowed.get(name)) : undefined;
}
