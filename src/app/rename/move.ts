// The warehouse's side of a rename, all in one commit.
import { randomUUID } from "node:crypto";
import { backlogTable } from "../../build/backlog.js";
import { fingerprintOf, type States } from "../../build/plan.js";
import type { Reader, Writer } from "../../engine/engine.js";
import { withDownstream } from "../../project/graph.js";
import { identifier, literal, tableName } from "../../sql/quote.js";
import { renderSql } from "../../sql/render.js";
import { namesOf } from "../../sql/types.js";
import { known } from "../../support/collections.js";
import { usageError } from "../../support/problem.js";
import type { Context } from "../../warehouse/context.js";
import { addRecords, putRecords, readRecords, removeRecords } from "../../warehouse/records.js";
import {
  CHECKS,
  FAILURES,
  readFact,
  readStates,
  TABLES,
  type TableState,
  writeFact,
} from "../../warehouse/state.js";
import { noteProject } from "../valid-project.js";
import { publishedIn } from "../workspace.js";
import { movesOf, type Plan } from "./plan.js";

export interface Move {
  /** From old names to new, of the tables that have been built. */
  names: Map<string, string>;
  /** Under their old names, in the order of building: the renamed tables and all below them. */
  affected: TableState[];
  /** With the project as it was, at the last run's clock. */
  context: Context;
}

/** Undefined if the warehouse has no such table: it was never built, or has been moved already. */
export async function prepareMove(reader: Reader, plan: Plan): Promise<Move | undefined> {
  const states = await readStates(reader);
  const names = new Map([...movesOf(plan.before, plan)].filter(([name]) => states.has(name)));
  if (!names.has(plan.from)) {
    return undefined;
  }
  const { context } = await publishedIn(reader, plan.before);
  const below = withDownstream(plan.before, names.keys());
  // A table may have been built from it by SQL that has been edited since.
  const affected = [...plan.before.tables.keys()]
    .flatMap((name) => states.get(name) ?? [])
    .filter(({ name, inputs }) => below.has(name) || Object.hasOwn(inputs, plan.from));
  const move = { names, affected, context };
  refuseUnsettled(move, states);
  return move;
}

function isAsDefined(context: Context, { name, fingerprint }: TableState): boolean {
  return fingerprint === fingerprintOf(context, known(context.project.tables, name));
}

/** Views are made anew from their files, and that must not publish an edit unchecked. */
function refuseUnsettled({ names, affected, context }: Move, states: States): void {
  const remedy = `Bring the warehouse up to date with "tallyhouse run", and then rename.`;
  const leftover = [...names.values()].find((name) => states.has(name));
  if (leftover !== undefined) {
    throw usageError({ cause: `The warehouse still has a table ${leftover}.`, remedy });
  }
  const view = affected.find((state) => state.kind === "view" && !isAsDefined(context, state));
  if (view) {
    throw usageError({ cause: `The view ${view.name} has changed since it was built.`, remedy });
  }
}

export async function moveTables(writer: Writer, plan: Plan, move: Move): Promise<void> {
  const { names, affected, context } = move;
  const renamed = { ...context, project: plan.after };
  const newName = (name: string) => names.get(name) ?? name;
  const states: TableState[] = [];
  for (const state of affected) {
    const table = known(plan.after.tables, newName(state.name));
    if (state.kind === "view" && table.kind === "view") {
      await writer.createView(table.name, renderSql(table.sql, renamed));
    } else if (names.has(state.name)) {
      await copyTable(writer, state, table.name);
    }
    const inputs = Object.entries(state.inputs).map(([name, version]) => [newName(name), version]);
    states.push({
      ...state,
      name: table.name,
      // What was stale stays so.
      fingerprint: isAsDefined(context, state) ? fingerprintOf(renamed, table) : state.fingerprint,
      inputs: Object.fromEntries(inputs),
    });
  }
  await removeRecords(writer, TABLES, namesOf(affected));
  await addRecords(writer, TABLES, states);
  for (const [from, to] of names) {
    await writer.drop(from);
    await writer.drop(backlogTable(from));
    await moveFindings(writer, from, to);
  }
  await moveNotes(writer, plan);
}

/** Not every engine can move a table to another schema, and a model's rows may be its only copy. */
async function copyTable(writer: Writer, { name, backlogSince }: TableState, to: string) {
  await writer.create(to, `select * from ${tableName(name)}`);
  if (backlogSince !== null) {
    await writer.create(backlogTable(to), `select * from ${tableName(backlogTable(name))}`);
  }
}

async function moveFindings(writer: Writer, from: string, to: string): Promise<void> {
  const isOwn = `${identifier("table")} = ${literal(from)}`;
  const results = await readRecords(writer, CHECKS, isOwn);
  await writer.remove(CHECKS.name, isOwn);
  await addRecords(
    writer,
    CHECKS,
    results.map((result) => ({ ...result, table: to })),
  );

  const failures = await readRecords(writer, FAILURES, `name = ${literal(from)}`);
  await removeRecords(writer, FAILURES, namesOf(failures));
  await putRecords(
    writer,
    FAILURES,
    failures.map((failure) => ({ ...failure, name: to })),
  );
}

async function moveNotes(writer: Writer, { from, to, before, after }: Plan): Promise<void> {
  if ((await readFact(writer, "checked_project")) === before.fingerprint) {
    await noteProject(writer, after);
  } else {
    // `diff` still needs the metrics of the last run, which must find their tables.
    const metrics = (await readFact(writer, "metrics")) ?? "";
    const moved = metrics.replaceAll(`:${JSON.stringify(from)}`, `:${JSON.stringify(to)}`);
    await (moved === metrics ? undefined : writeFact(writer, "metrics", moved));
  }
  // As after a restore, the tables have changed without a run, and a server must forget what it knew.
  await writeFact(writer, "restored", randomUUID());
}
