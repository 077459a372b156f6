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
import { counted, listed } from "../support/words.js";
import type { Context } from "../warehouse/context.js";
import { type Horizon, isLive, isPast, lastOf, type Removals } from "../warehouse/removals.js";
import type { TableState } from "../warehouse/state.js";
import { inliningViews } from "./model-sql.js";
import type { States } from "./plan.js";

/** The days for which a model is built no more. */
export interface Closed {
  /** Its inputs' rows have expired, so its own stay. These go by columns of its slice. */
  frozen: (Horizon & { input: string })[];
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
    return horizon && by ? [{ input, by, before: horizon.before }] : [];
  });
  const own = states.get(model.name)?.removals?.expired;
  return { frozen, expired: own ? [own] : [] };
}

/** All of a model's rows: what `sql` gives for the open days, and what it has of the frozen ones. */
export function withFrozen(
  model: Model,
  closed: Closed,
  sql: string,
  columns: readonly Column[],
  stored: readonly Column[] | undefined,
): string {
  const { frozen, expired } = closed;
  refuseUndated(model, closed, columns, stored);
  const open = [...frozen, ...expired].map(isLive);
  const built =
    open.length === 0 ? sql : `select * from ${bracketed(sql)} as built where ${allOf(open)}`;
  if (frozen.length === 0 || !stored) {
    return built;
  }
  const cells = columns.map(({ name, type }) => {
    const value = hasColumn(stored, name) ? identifier(name) : "null";
    return `cast(${value} as ${type}) as ${identifier(name)}`;
  });
  const isFrozen = anyOf(frozen.map(isPast));
  const kept = `select ${cells.join(", ")} from ${tableName(model.name)} where ${isFrozen}`;
  return unionAll([built, kept]);
}

function refuseUndated(
  model: Model,
  { frozen, expired }: Closed,
  columns: readonly Column[],
  stored: readonly Column[] | undefined,
): void {
  const remedy = "Give the day's column its earlier name.";
  const unstored = frozen.find(({ by }) => stored && !hasColumn(stored, by));
  if (unstored) {
    const cause = `${model.name} has frozen rows, which cannot be built again and have no column "${unstored.by}".`;
    throw failure({ place: model.at("slice"), cause, remedy });
  }
  const gone = expired.find(({ by }) => !hasColumn(columns, by));
  if (gone) {
    const cause = `Rows of ${model.name} have expired by "${gone.by}", which is no longer one of its columns.`;
    throw failure({ place: model.at(), cause, remedy });
  }
}

export interface Gap {
  /** The day before which rows or values are missing. */
  startsOn: string;
  warning: Problem;
}

/** What a whole build cannot give the frozen days. `before` is absent unless it was a stored table. */
export function gapInFrozen(
  model: Model,
  { frozen }: Closed,
  columns: readonly Column[],
  before: TableState | undefined,
): Gap | undefined {
  const lacking = frozen.length > 0 ? lackedBy(before, frozen, columns) : undefined;
  if (lacking === undefined) {
    return undefined;
  }
  const startsOn = lastOf(frozen);
  const cause = `${model.name} has no ${lacking} for the days before ${startsOn}, whose detail has expired.`;
  const remedy = "Metrics over those days will say so.";
  return { startsOn, warning: { place: model.at(), cause, remedy } };
}

function lackedBy(
  before: TableState | undefined,
  frozen: Closed["frozen"],
  columns: readonly Column[],
): string | undefined {
  if (!before) {
    return "rows";
  }
  const unread = frozen.find(({ input }) => !Object.hasOwn(before.inputs, input));
  if (unread) {
    return `rows from ${unread.input}`;
  }
  const added = namesOf(columns).filter((name) => !hasColumn(before.columns, name));
  return added.length > 0 ? listed(added) : undefined;
}

function hasColumn(columns: readonly Column[], name: string): boolean {
  return columns.some((column) => isSameName(column.name, name));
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

/** Those of the stored columns whose values would not all come through in the new ones. */
export function columnsLost(stored: readonly Column[], columns: readonly Column[]): string[] {
  const scaleOf = ({ type }: Column) => Number(/, *(\d+)\)$/.exec(type)?.[1] ?? 0);
  const holds = (column: Column, old: Column) =>
    isSameName(column.name, old.name) &&
    column.kind === old.kind &&
    scaleOf(column) >= scaleOf(old);
  return namesOf(stored.filter((old) => !columns.some((column) => holds(column, old))));
}

/** Copies a table that is about to lose its frozen rows, or these `columns` of them, and says where to. */
export async function rescue(
  reader: Reader,
  { project }: Context,
  { name, version }: TableState,
  columns?: readonly string[],
): Promise<Problem> {
  const file = `${RESCUED}/${name}-${version}.parquet`;
  await mkdir(join(project.folder, RESCUED), { recursive: true });
  await reader.saveParquet(`select * from ${tableName(name)}`, join(project.folder, file));
  await flush(join(project.folder, file));
  const loss = columns
    ? `${name} no longer has ${listed(columns)} as it was, which cannot be built again for its frozen days.`
    : `The frozen days of ${name} have left the warehouse, since it is no longer a stored model of rows that have expired.`;
  return {
    place: { file },
    cause: `${loss} This is a copy of the table as it was.`,
    remedy: "To keep using those figures, give the file to a source.",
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
