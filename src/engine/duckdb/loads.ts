// One thread reads a file, since it numbers the lines. So files wait for each other, and one
// statement stores several side by side.
import { unionAll } from "../../sql/clauses.js";
import { groupBy } from "../../support/collections.js";
import type { LocalWriter } from "../engine.js";
import { intercepted } from "../intercept.js";
import { execute, type Session } from "./session.js";

const MOST_WAITING = 32;

/** These do not look at the rows of the warehouse's tables. */
const BLIND: readonly string[] = ["local", "describe", "scanFile"];

interface Load {
  table: string;
  columns: readonly string[];
  sql: string;
}

/** Lets `loadLater` wait. `flush` must be called before the commit. */
export function withWaitingLoads(writer: LocalWriter, { connection }: Session) {
  const waiting: Load[] = [];

  async function flush(): Promise<void> {
    for (const alike of groupBy(waiting.splice(0), ({ table, columns }) => [table, columns])) {
      const [{ table, columns }] = alike;
      const sql = unionAll(alike.map((load) => `select * from (${load.sql})`));
      const store = () => writer.append(table, columns, sql);
      await (alike.length > 1 ? inAnyOrder(store) : store());
    }
  }

  // For this session alone: a reader beside it would get the parts of a "union all" in any order.
  async function inAnyOrder(work: () => Promise<unknown>): Promise<void> {
    const restore = () => execute(connection, "reset session preserve_insertion_order");
    await execute(connection, "set session preserve_insertion_order = false");
    await work().catch(async (error: unknown) => {
      // Most errors end the transaction, which then takes no further statement.
      await restore().catch(() => {});
      throw error;
    });
    await restore();
  }

  async function loadLater(table: string, columns: readonly string[], sql: string) {
    waiting.push({ table, columns, sql });
    await (waiting.length < MOST_WAITING ? undefined : flush());
    return undefined;
  }

  const flushing = intercepted(writer, async (call, name) => {
    await (BLIND.includes(name) ? undefined : flush());
    return call();
  });
  const patient: LocalWriter = { ...flushing, loadLater };
  return { writer: patient, flush };
}
