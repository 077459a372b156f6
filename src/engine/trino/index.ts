import { randomBytes } from "node:crypto";
import type { TrinoConfig } from "../../project/schemas/engine.js";
import { type Engine, EngineError } from "../engine.js";
import type { OpenOptions } from "../open.js";
import { type Client, createClient } from "./client.js";
import { nextState } from "./commit.js";
import { refuseCompaction } from "./compact.js";
import { dialect } from "./dialect.js";
import { improveLayout } from "./layout.js";
import {
  dropUnusedTables,
  endStatementsOf,
  expireSnapshots,
  withoutLongRetired,
} from "./leftovers.js";
import { showOutside } from "./outside.js";
import { type Cluster, CONTROL, createSchema, placeOf, STORE, WORK } from "./places.js";
import { inSession, type Session } from "./session.js";
import { emptyState, publishState, readState, type State } from "./state.js";
import { backUp, restore } from "./transfer.js";
import { type Turn, takeTurn } from "./turn.js";
import { createWriter, type TrinoWriter } from "./writer.js";

export async function openTrino(config: TrinoConfig, options: OpenOptions): Promise<Engine> {
  const source = `tallyhouse ${config.catalog}.${config.prefix}${STORE}`;
  const control: Cluster = { config, client: createClient(config, options, "tallyhouse") };
  const isOwner = options.access === "write";
  const work = isOwner ? WORK : `${WORK}_${randomBytes(5).toString("hex")}`;
  const turn = isOwner ? await takeWarehouse(control, options, source) : undefined;
  const cluster = turn
    ? { config, client: within(turn, createClient(config, options, source)) }
    : control;
  /** Tables whose files were merged, so that their old snapshots are worth expiring. */
  const merged = new Set<string>();

  /** Known only to the owner, since nobody else can change it then. */
  let state: State | undefined = options.access === "scratch" ? emptyState() : undefined;
  let hasWritten = false;
  /** Ends with the last write, and tells whether the cluster was in order then. */
  let isSound = Promise.resolve(true);

  async function published(): Promise<State> {
    const latest = state ?? (await readState(cluster));
    state ??= isOwner ? latest : undefined;
    return latest;
  }

  async function transaction<Outcome>(
    act: (writer: TrinoWriter, session: Session) => Promise<Outcome>,
  ): Promise<Outcome> {
    const before = await published();
    if (!hasWritten) {
      hasWritten = true;
      await createSchema(cluster, work);
    }
    return inSession(cluster, options, before, async (session) => {
      const writer = createWriter({ ...session, cluster, work });
      const outcome = await act(writer, session);
      await writer.finish();
      for (const name of await improveLayout(cluster, writer, session.relations)) {
        merged.add(name);
      }
      const after = await nextState(
        cluster,
        withoutLongRetired(cluster, before),
        session.relations,
      );
      if (after && turn) {
        state = undefined;
        await publishState(cluster, after);
        state = after;
      }
      return outcome;
    });
  }

  function write<Outcome>(act: Parameters<typeof transaction<Outcome>>[0]): Promise<Outcome> {
    const next = isSound.then(async (wasSound) => {
      // A statement that was given up in an outage may still be running.
      if (!wasSound && isOwner) {
        await turn?.confirm();
        await endStatementsOf(control, source);
      }
      return transaction(act);
    });
    isSound = next.then(
      () => true,
      (error: unknown) => !(error instanceof EngineError && error.fault === "outage"),
    );
    return next;
  }

  async function look<Outcome>(act: (session: Session) => Promise<Outcome>): Promise<Outcome> {
    return inSession(cluster, options, await published(), act);
  }

  async function tidy(): Promise<void> {
    if (isOwner) {
      const latest = await published();
      await showOutside(cluster, latest);
      await dropUnusedTables(cluster, latest);
      for (const table of [...merged].map((name) => latest.relations.get(name))) {
        if (table?.kind === "table") {
          await expireSnapshots(cluster, table);
        }
      }
    }
    await cluster.client.run(`drop schema if exists ${placeOf(cluster, work)} cascade`);
  }

  return {
    dialect,
    read: (act) => look((session) => act(session.readerOf())),
    write: (act) => write((writer) => act(writer)),
    backUp: (path, irreplaceable) =>
      look(async ({ readerOf, local, scratch }) =>
        backUp(readerOf(), await local(), path, { scratch, irreplaceable }),
      ),
    restore: (path, approve, irreplaceable) =>
      write(async (writer, { local }) => {
        await restore(writer, await local(), path, irreplaceable);
        await approve(writer);
      }),
    compact: refuseCompaction,
    revision: () => undefined,
    async interrupt() {
      await cluster.client.cancel();
    },
    async close() {
      try {
        if ((await isSound) && hasWritten) {
          await tidy().catch(unlessOutage);
        }
      } finally {
        // A turn that is not ended is taken over once its holder is seen to be gone.
        await turn?.end().catch(() => {});
      }
    },
  };
}

/** All is published by then, and the next writer tidies up. */
function unlessOutage(error: unknown): void {
  if (!(error instanceof EngineError && error.fault === "outage")) {
    throw error;
  }
}

/** A process that was paused may have been succeeded, and must then change nothing more. */
function within(turn: Turn, client: Client): Client {
  return {
    ...client,
    async run(sql, session) {
      await turn.confirm();
      return client.run(sql, session);
    },
  };
}

async function takeWarehouse(
  control: Cluster,
  options: OpenOptions,
  source: string,
): Promise<Turn> {
  await createSchema(control, CONTROL);
  const turn = await takeTurn(control, options.onWait);
  try {
    await endStatementsOf(control, source);
    await createSchema(control, STORE);
    return turn;
  } catch (error) {
    await turn.end().catch(() => {});
    throw error;
  }
}
