// One thread reads a file, since it numbers the lines, and Node prepares the next on another. So a
// load waits only while the engine is storing others, and one statement stores several side by side.
import { setTimeout as sleep } from "node:timers/promises";
import { unionAll } from "../../sql/clauses.js";
import type { Column } from "../../sql/types.js";
import { groupBy } from "../../support/collections.js";
import type { LocalWriter } from "../engine.js";
import { intercepted } from "../intercept.js";
import { scanFile } from "./flat-files.js";
import { execute, type Session } from "./session.js";

const MOST_WAITING = 32;
/** A statement for less would cost more than it lets Node do meanwhile. */
const LEAST_MILLISECONDS_GATHERED = 200;
const INTERRUPT_EVERY_MILLISECONDS = 50;

interface Load {
  table: string;
  columns: readonly string[];
  sql: string;
}

/** Lets `loadLater` wait. `flush` must be called before a commit, and `abandon` in any case. */
export function withWaitingLoads(writer: LocalWriter, { connection }: Session) {
  const waiting: Load[] = [];
  let waitingSince = 0;
  /** Once it has failed, so does every later call. */
  let storing: Promise<void> = Promise.resolve();
  /** The flushes that have not ended. */
  let unstored = 0;
  /** Loads change no columns, so these hold until the next call of another kind. */
  const described = new Map<string, Column[]>();

  async function store(loads: readonly Load[]): Promise<void> {
    for (const alike of groupBy(loads, ({ table, columns }) => [table, columns])) {
      const [{ table, columns }] = alike;
      const sql = unionAll(alike.map((load) => `select * from (${load.sql})`));
      const append = () => writer.append(table, columns, sql);
      await (alike.length > 1 ? inAnyOrder(append) : append());
    }
  }

  function flush(): Promise<void> {
    const loads = waiting.splice(0);
    if (loads.length > 0) {
      unstored += 1;
      storing = storing
        .then(() => store(loads))
        .finally(() => {
          unstored -= 1;
        });
    }
    return storing;
  }

  // For this connection alone: a reader beside it would get the parts of a "union all" in any order.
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
    waitingSince = waiting.length === 0 ? performance.now() : waitingSince;
    waiting.push({ table, columns, sql });
    if (waiting.length >= MOST_WAITING) {
      await flush();
    } else if (unstored === 0 && performance.now() - waitingSince >= LEAST_MILLISECONDS_GATHERED) {
      // A later call meets its failure.
      flush().catch(() => {});
    }
    return undefined;
  }

  /** A stop may come while Node is reading a file, when no call is there to be interrupted. */
  async function abandon(): Promise<void> {
    while (unstored > 0) {
      connection.interrupt();
      await sleep(INTERRUPT_EVERY_MILLISECONDS);
    }
  }

  /** For reading files, which needs none of the rows that wait. */
  const unhurried = intercepted(writer, (call) => storing.then(call));

  async function describe(sql: string): Promise<Column[]> {
    const columns = described.get(sql) ?? (await unhurried.describe(sql));
    described.set(sql, columns);
    return columns;
  }

  const patient: LocalWriter = {
    ...intercepted(writer, async (call) => {
      await flush();
      described.clear();
      return call();
    }),
    loadLater,
    describe,
    local: async () => ({ ...patient, query: unhurried.query }),
    scanFile: (file) => scanFile(unhurried, file),
  };
  return { writer: patient, flush, abandon };
}
