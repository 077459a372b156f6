// A database as feeds and exports use it: within its limits, and again after a passing failure.
import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Connection } from "../project/project.js";
import { known } from "../support/collections.js";
import { messageOf, TallyhouseError } from "../support/problem.js";
import { createTurns } from "../support/turns.js";
import type { Driver, Link } from "./driver.js";
import { createPace } from "./limits.js";
import { tlsFilesOf } from "./tls.js";

const PAUSES_MILLISECONDS = [200, 1000, 3000];
const BROKEN_CODES = [
  "ECONNRESET",
  "ECONNREFUSED",
  "EPIPE",
  "ETIMEDOUT",
  "PROTOCOL_CONNECTION_LOST",
];
/** The drivers give these errors no code. */
const BROKEN_MESSAGE = /^Connection terminated|is not queryable$|connection is in closed state$/;
const NO_TLS_MESSAGE = /server does not support (secure|SSL) connection/i;

export interface Database {
  connection: Connection;
  driver: Driver;
  /** `work` may be started again, on a new session. One in which it throws is not used again. */
  withLink<Outcome>(work: (link: Link) => Promise<Outcome>): Promise<Outcome>;
  query<Shape>(sql: string): Promise<Shape[]>;
  /** Waits for as long as these rows put the connection ahead of its rate. */
  pace(rows: number): Promise<void>;
  /** Stops the work that is still under way, and waits until it has ended. */
  close(): Promise<void>;
}

/** Connects only when it is first used. */
export async function openDatabase(connection: Connection): Promise<Database> {
  const { driver } = await (connection.kind === "mysql"
    ? import("./mysql.js")
    : import("./postgres.js"));
  const inTurn = createTurns(connection.max_connections);
  const closing = new AbortController();
  // Every session may be waiting for its rate.
  setMaxListeners(0, closing.signal);
  const pace = createPace(connection.rows_per_second, closing.signal);
  const idle: Link[] = [];
  const busy = new Set<Link>();
  const underWay = new Set<Promise<unknown>>();

  /** Work that has outlived its run must not keep a session, or the process, alive. */
  function requireOpen(): void {
    if (closing.signal.aborted) {
      throw new Error(`The connection ${connection.name} is closed`);
    }
  }

  async function attempt<Outcome>(work: (link: Link) => Promise<Outcome>): Promise<Outcome> {
    requireOpen();
    const link = idle.pop() ?? (await connect(driver, connection));
    busy.add(link);
    try {
      requireOpen();
      const outcome = await work(link);
      requireOpen();
      idle.push(link);
      return outcome;
    } catch (error) {
      await link.close();
      throw error;
    } finally {
      busy.delete(link);
    }
  }

  async function persist<Outcome>(work: (link: Link) => Promise<Outcome>): Promise<Outcome> {
    for (const pause of PAUSES_MILLISECONDS) {
      try {
        return await inTurn(() => attempt(work));
      } catch (error) {
        if (closing.signal.aborted || !isPassing(driver, error)) {
          throw error;
        }
        // What broke one session has likely broken the others.
        await closeIdle();
        await sleep(pause);
      }
    }
    return inTurn(() => attempt(work));
  }

  function withLink<Outcome>(work: (link: Link) => Promise<Outcome>): Promise<Outcome> {
    const outcome = persist(work).finally(() => underWay.delete(outcome));
    underWay.add(outcome);
    return outcome;
  }

  async function closeIdle(): Promise<void> {
    await Promise.all(idle.splice(0).map((link) => link.close()));
  }

  return {
    connection,
    driver,
    withLink,
    query: (sql) => withLink((link) => link.query(sql)),
    pace: (rows) => pace(rows).then(requireOpen),
    async close() {
      closing.abort();
      for (const link of busy) {
        link.interrupt();
      }
      await Promise.allSettled(underWay);
      await closeIdle();
    },
  };
}

export function isPassing(driver: Driver, error: unknown): boolean {
  if (!(error instanceof Error) || error instanceof TallyhouseError) {
    return false;
  }
  const { code, errno } = error as { code?: string; errno?: number };
  return (
    [code, errno].some((one) => driver.isPassing(String(one))) ||
    BROKEN_CODES.includes(code ?? "") ||
    BROKEN_MESSAGE.test(error.message)
  );
}

/** Where nothing is said of TLS, this does what the servers' own clients do. */
async function connect(driver: Driver, connection: Connection): Promise<Link> {
  if (connection.tls !== undefined) {
    return driver.connect(connection, await tlsFilesOf(connection));
  }
  return driver.connect(connection, { rejectUnauthorized: false }).catch((error: unknown) => {
    if (!NO_TLS_MESSAGE.test(messageOf(error))) {
      throw error;
    }
    return driver.connect(connection, undefined);
  });
}

export type Databases = (name: string) => Promise<Database>;

/** Each connection is opened once, so that its limits hold for all that `work` does. */
export async function withDatabases<Outcome>(
  connections: ReadonlyMap<string, Connection>,
  work: (databases: Databases) => Promise<Outcome>,
): Promise<Outcome> {
  const opened = new Map<string, Promise<Database>>();
  try {
    return await work((name) => {
      const database = opened.get(name) ?? openDatabase(known(connections, name));
      opened.set(name, database);
      return database;
    });
  } finally {
    await Promise.all([...opened.values()].map(async (database) => (await database).close()));
  }
}
