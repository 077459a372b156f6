import { setTimeout as sleep } from "node:timers/promises";
import type { DuckDBConnection } from "@duckdb/node-api";
import { literal } from "../../sql/quote.js";
import type { Engine } from "../engine.js";
import type { OpenOptions } from "../open.js";
import { joinHost } from "../sharing/guest.js";
import { asReader, compactFile } from "./compact.js";
import { dialect } from "./dialect.js";
import {
  acquireInstance,
  LOCK_RETRY_MILLISECONDS,
  Locked,
  nextRevision,
  type SharedInstance,
} from "./instance.js";
import { withWaitingLoads } from "./loads.js";
import { createReader, execute, type Session, SURVIVE_MISTAKES } from "./session.js";
import { createWriter } from "./writer.js";

/** Waits while another process has the file, unless that is a server, which lends its engine. */
export async function openDuckDb(options: OpenOptions): Promise<Engine> {
  let announced: string | undefined;
  for (;;) {
    try {
      return engineOn(await acquireInstance(options), options);
    } catch (error) {
      if (!(error instanceof Locked)) {
        throw error;
      }
      const borrowed = await joinHost(options, dialect);
      if (borrowed) {
        return borrowed;
      }
      if (error.holder !== announced) {
        options.onWait?.(error.holder);
        announced = error.holder;
      }
      await sleep(LOCK_RETRY_MILLISECONDS);
    }
  }
}

function engineOn(shared: SharedInstance, options: OpenOptions): Engine {
  /** Those that may be interrupted, which a commit may not. */
  const working = new Set<DuckDBConnection>();
  let ownWrites: Promise<unknown> = Promise.resolve();

  async function inTransaction<Outcome>(
    mode: "read only" | "read write",
    work: (session: Session) => Promise<Outcome>,
  ): Promise<Outcome> {
    const connection = await shared.instance.connect();
    try {
      // An engine that is only for trying SQL has no state for a reader to keep to.
      const isBare = options.access === "scratch" && mode === "read only";
      const begin = isBare ? "" : `begin ${mode}; ${SURVIVE_MISTAKES}`;
      await execute(connection, `set timezone = ${literal(options.timezone)}; ${begin}`);
      const { timezone } = options;
      working.add(connection);
      const outcome = await work({ instance: shared.instance, connection, timezone, isBare });
      working.delete(connection);
      // A reader has nothing to commit, and one that has left a stream half-read could not.
      await (mode === "read write" ? execute(connection, "commit") : undefined);
      return outcome;
    } finally {
      working.delete(connection);
      shared.revision = mode === "read write" ? nextRevision() : shared.revision;
      // A stream that was left would work on, and whoever frees its result would wait for it.
      connection.interrupt();
      // Closing rolls back what was not committed, and frees the staged tables.
      connection.closeSync();
    }
  }

  function inTurn<Outcome>(work: () => Promise<Outcome>): Promise<Outcome> {
    const turn = shared.writers.then(work);
    shared.writers = turn.catch(() => undefined);
    ownWrites = shared.writers;
    return turn;
  }

  async function withBackup(path: string, mode: string, work: () => Promise<unknown>) {
    const connection = await shared.instance.connect();
    try {
      await execute(connection, `attach ${literal(path)} as backup (type duckdb, ${mode})`);
      await work();
    } finally {
      await execute(connection, "detach database if exists backup");
      connection.closeSync();
    }
  }

  return {
    dialect,
    read: (work) =>
      asReader(shared, () => inTransaction("read only", (session) => work(createReader(session)))),
    write: (work) =>
      inTurn(() =>
        inTransaction("read write", async (session) => {
          const { writer, flush, abandon } = withWaitingLoads(createWriter(session), session);
          try {
            const outcome = await work(writer);
            await flush();
            return outcome;
          } finally {
            await abandon();
          }
        }),
      ),
    backUp: (path) =>
      inTurn(() =>
        withBackup(path, "read_write", () =>
          inTransaction("read write", ({ connection }) =>
            execute(connection, "copy from database warehouse to backup"),
          ),
        ),
      ),
    restore: (path, approve) =>
      inTurn(() =>
        withBackup(path, "read_only", () =>
          inTransaction("read write", async (session) => {
            const writer = createWriter(session);
            for (const table of await writer.tables()) {
              await writer.drop(table);
            }
            await execute(session.connection, "copy from database backup to warehouse");
            // A writer remembers which tables there are.
            await approve(createWriter(session));
          }),
        ),
      ),
    compact: () => inTurn(() => compactFile(shared, options.directory)),
    revision: () => shared.revision,
    async interrupt() {
      for (const connection of working) {
        connection.interrupt();
      }
    },
    async close() {
      await ownWrites;
      shared.release();
    },
  };
}
