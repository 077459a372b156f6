// What each table is to keep, and what it has lost so far.
import { isCompanion } from "../../project/project.js";
import { firstDayKept, readersOf, retainOf } from "../../project/retention.js";
import { selectRows } from "../../sql/clauses.js";
import { namesOf } from "../../sql/types.js";
import { readStates } from "../../warehouse/state.js";
import type { Consumer } from "../answers.js";
import { loadSoundProject, type Published, reading, type Workspace } from "../workspace.js";

export interface Retention {
  table: string;
  by: string;
  /** At the last run's clock. Null if `retain` has been taken away since rows expired. */
  keepsFrom: string | null;
  /** Null until rows have expired. A row for an earlier day is too late. */
  expiredBefore: string | null;
  archive: string | null;
  /** The models whose earlier days stay as they are. */
  frozenModels: string[];
}

const COLUMNS = [
  { name: "table", type: "varchar" },
  { name: "by", type: "varchar" },
  { name: "keeps_from", type: "date" },
  { name: "expired_before", type: "date" },
  { name: "archive", type: "varchar" },
  { name: "frozen_models", type: "varchar" },
];

export async function retention(workspace: Workspace): Promise<Retention[]> {
  return reading(workspace, await loadSoundProject(workspace), retentionIn);
}

export async function askRetention<Outcome>(
  workspace: Workspace,
  consume: Consumer<Outcome>,
): Promise<Outcome> {
  return reading(workspace, await loadSoundProject(workspace), async (published) => {
    const rows = (await retentionIn(published)).map((one) => {
      const { table, by, keepsFrom, expiredBefore, archive, frozenModels } = one;
      return [table, by, keepsFrom, expiredBefore, archive, frozenModels.join(", ")];
    });
    const sql = `${selectRows(COLUMNS, rows)} order by 1`;
    return consume({ reader: published.reader, sql, warnings: [] });
  });
}

async function retentionIn({ reader, context }: Published): Promise<Retention[]> {
  const { project } = context;
  const states = await readStates(reader);
  return [...project.tables.values()].flatMap((table) => {
    const retain = retainOf(table);
    const expired = states.get(table.name)?.removals?.expired;
    const by = (retain ?? expired)?.by;
    if (by === undefined || isCompanion(table)) {
      return [];
    }
    return {
      table: table.name,
      by,
      keepsFrom: retain ? firstDayKept(retain, context.asOf) : null,
      expiredBefore: expired?.before ?? null,
      archive: retain?.archive ?? null,
      frozenModels: namesOf(readersOf(project, table.name)),
    };
  });
}
