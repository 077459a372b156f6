// An engine whose statements run in the server that holds the warehouse.
import { connect } from "node:net";
import { VERSION } from "../../support/package.js";
import { failure } from "../../support/problem.js";
import { isAlive } from "../../support/processes.js";
import {
  type Dialect,
  type Engine,
  EngineError,
  type LocalWriter,
  type Result,
} from "../engine.js";
import type { OpenOptions } from "../open.js";
import {
  DOOR,
  fromSent,
  type Invitation,
  LOOPBACK,
  onMessage,
  post,
  type Reply,
  readInvitation,
} from "./protocol.js";

/** A shorter wait for the turn to write is not worth a message. */
const PATIENCE_MILLISECONDS = 2000;

interface Line {
  call<Outcome>(target: number, method: string, ...args: unknown[]): Promise<Outcome>;
  hangUp(): void;
}

function dial({ port, secret }: Invitation): Line {
  const socket = connect({ port, host: LOOPBACK, noDelay: true });
  const waiting = new Map<number, { resolve(value: never): void; reject(error: Error): void }>();
  const lost = () => new EngineError("The server that holds the warehouse has stopped", "outage");
  let lastId = 0;

  socket.on("error", () => socket.destroy()).write(secret);
  socket.once("close", () => {
    for (const { reject } of waiting.values()) {
      reject(lost());
    }
  });
  onMessage<Reply>(socket, ({ id, value, error }) => {
    const caller = waiting.get(id);
    waiting.delete(id);
    return error ? caller?.reject(fromSent(error)) : caller?.resolve(value as never);
  });

  return {
    call: (target, method, ...args) =>
      new Promise((resolve, reject) => {
        if (socket.destroyed) {
          throw lost();
        }
        lastId += 1;
        waiting.set(lastId, { resolve, reject });
        post(socket, { id: lastId, target, method, args });
      }),
    hangUp: () => socket.destroy(),
  };
}

/** The server that holds the warehouse in this folder, if one does. A killed one leaves its invitation. */
async function findHost(directory: string) {
  const invitation = await readInvitation(directory);
  if (!invitation || !isAlive(invitation.process)) {
    return undefined;
  }
  const line = dial(invitation);
  const answers = await line.call(DOOR, "greet").catch(() => false);
  return answers ? { ...invitation, line } : undefined;
}

/** The id of its process. */
export async function hostOf(directory: string): Promise<number | undefined> {
  const host = await findHost(directory);
  host?.line.hangUp();
  return host?.process;
}

export async function joinHost(
  { directory, access, timezone, onWait }: OpenOptions,
  dialect: Dialect,
): Promise<Engine | undefined> {
  const host = await findHost(directory);
  if (!host) {
    return undefined;
  }
  const { line } = host;
  const holder = `the server (process ${host.process})`;
  const notice = setTimeout(() => onWait?.(holder), PATIENCE_MILLISECONDS);
  try {
    if (host.version !== VERSION) {
      throw failure({
        cause: `This is Tallyhouse ${VERSION}, but ${holder} is ${host.version}.`,
        remedy: "Restart the server, so that both are the same.",
      });
    }
    return engineAt(line, await line.call(DOOR, "open", { access, timezone }), dialect);
  } catch (error) {
    line.hangUp();
    throw error;
  } finally {
    clearTimeout(notice);
  }
}

function engineAt(line: Line, engine: number, dialect: Dialect): Engine {
  async function transaction<Outcome>(
    begun: Promise<number>,
    work: (writer: LocalWriter) => Promise<Outcome>,
  ): Promise<Outcome> {
    const session = await begun;
    const outcome = await work(writerAt(line, session, dialect)).catch(async (error: unknown) => {
      await line.call(session, "end", false).catch(() => {});
      throw error;
    });
    await line.call(session, "end", true);
    return outcome;
  }

  return {
    dialect,
    read: (work) => transaction(line.call(engine, "read"), work),
    write: (work) => transaction(line.call(engine, "write"), work),
    restore: (path, approve) => transaction(line.call(engine, "restore", path), approve),
    backUp: (path) => line.call(engine, "backUp", path),
    compact: () => line.call(engine, "compact"),
    revision: () => undefined,
    interrupt: async () => line.hangUp(),
    async close() {
      // All is committed by now, so a server that has just stopped is no failure.
      await line.call(engine, "end", true).catch(() => {});
      line.hangUp();
    },
  };
}

function writerAt(line: Line, session: number, dialect: Dialect): LocalWriter {
  function remote(method: keyof LocalWriter) {
    return <Outcome>(...args: unknown[]) => line.call<Outcome>(session, method, ...args);
  }

  async function* stream(sql: string): AsyncIterable<Result> {
    const pieces = await line.call<number>(session, "stream", sql);
    try {
      yield* { [Symbol.asyncIterator]: () => ({ next: () => nextOf(pieces) }) };
    } finally {
      await line.call(pieces, "end");
    }
  }
  const nextOf = (pieces: number) => line.call<IteratorResult<Result>>(pieces, "next");

  const writer: LocalWriter = {
    dialect,
    stream,
    local: async () => writer,
    query: remote("query"),
    describe: remote("describe"),
    tables: remote("tables"),
    sizes: remote("sizes"),
    confine: remote("confine"),
    saveParquet: remote("saveParquet"),
    scanFile: remote("scanFile"),
    stage: remote("stage"),
    release: remote("release"),
    discard: remote("discard"),
    adopt: remote("adopt"),
    load: remote("load"),
    loadLater: remote("loadLater"),
    find: remote("find"),
    clustered: remote("clustered"),
    create: remote("create"),
    createView: remote("createView"),
    addColumn: remote("addColumn"),
    append: remote("append"),
    remove: remote("remove"),
    drop: remote("drop"),
    startGauge: remote("startGauge"),
    endGauge: remote("endGauge"),
  };
  return writer;
}
