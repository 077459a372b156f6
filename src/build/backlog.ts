// A change lasts for one run, unless a model that needs it failed or was not selected. Then it is
// stored, so that the model can catch up later without being rebuilt whole.
import type { Writer } from "../engine/engine.js";
import { isModel, type Project } from "../project/project.js";
import { unionAll } from "../sql/clauses.js";
import { identifiers, tableName } from "../sql/quote.js";
import { namesOf } from "../sql/types.js";
import type { Change } from "../warehouse/changes.js";
import type { TableState } from "../warehouse/state.js";
import type { States } from "./plan.js";

export function backlogTable(table: string): string {
  return `backlog.${table.replace(".", "_")}`;
}

/**
 * The relation of a table's changed rows after the version `consumed`, if they are all known.
 * `before` is its state when the run began, and `change` what the run did to it.
 */
export function changesSince(
  consumed: number,
  before: TableState,
  change: Change | undefined,
): string | undefined {
  if (change === "whole") {
    return undefined;
  }
  const list = identifiers([...namesOf(before.columns), "_net"]);
  const selects = change ? [`select ${list} from ${change.table}`] : [];
  if (consumed !== before.version) {
    if (before.backlogSince === null || before.backlogSince > consumed) {
      return undefined;
    }
    selects.push(
      `select ${list} from ${tableName(backlogTable(before.name))} where _version > ${consumed}`,
    );
  }
  return `(${unionAll(selects)})`;
}

/** Stores or drops the table's backlog as its readers now need it. Gives its `backlogSince`. */
export async function settleBacklog(
  writer: Writer,
  project: Project,
  states: States,
  before: TableState,
  change: Change | undefined,
): Promise<number | null> {
  const { name, backlogSince } = before;
  const version = states.get(name)?.version;
  const behind = [...project.tables.values()]
    .filter((table) => isModel(table) && Object.hasOwn(table.inputs, name))
    .flatMap((model) => states.get(model.name)?.inputs[name] ?? [])
    .filter((consumed) => consumed !== version);
  const backlog = backlogTable(name);
  if (behind.length === 0 || change === "whole") {
    if (backlogSince !== null) {
      await writer.drop(backlog);
    }
    return null;
  }
  if (!change) {
    return backlogSince;
  }
  const columns = [...namesOf(before.columns), "_net"];
  const rows = `select ${identifiers(columns)}, cast(${version} as bigint) as _version from ${change.table}`;
  if (backlogSince === null) {
    await writer.create(backlog, rows);
  } else {
    await writer.append(backlog, [...columns, "_version"], rows);
  }
  // Models that take turns to lag behind a stream are never all up to date at once.
  const oldest = Math.min(...behind);
  if (backlogSince !== null && oldest > backlogSince) {
    await writer.remove(backlog, `_version <= ${oldest}`);
    return oldest;
  }
  return backlogSince ?? before.version;
}
