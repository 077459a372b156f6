// Lends this process's engine to the commands of other processes.
import { randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { rm, writeFile } from "node:fs/promises";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { VERSION } from "../../support/package.js";
import { Stopped } from "../../support/problem.js";
import { untilAborted } from "../../support/signals.js";
import type { Engine, Reader } from "../engine.js";
import type { OpenOptions } from "../open.js";
import {
  type Call,
  DOOR,
  type Invitation,
  invitationFile,
  LOOPBACK,
  onMessage,
  post,
  toSent,
} from "./protocol.js";

const GREETING_MILLISECONDS = 5000;

export type Loan = Pick<OpenOptions, "access" | "timezone">;

/** Opens an engine that the signal can stop, once it is the guest's turn, for as long as `work` lasts. */
export type Lend = (
  loan: Loan,
  signal: AbortSignal,
  work: (engine: Engine) => Promise<void>,
) => Promise<void>;

/** Gives the function that ends all loans. What their guests have not committed is rolled back. */
export async function inviteGuests(directory: string, lend: Lend): Promise<() => Promise<void>> {
  const secret = randomBytes(32).toString("hex");
  const visits = new Map<Socket, Promise<void>>();
  const server = createServer({ noDelay: true }, (socket) => {
    socket.on("error", () => socket.destroy());
    const visit = admit(socket, secret).then((isKnown) =>
      isKnown ? attend(socket, lend) : void socket.destroy(),
    );
    visits.set(socket, visit);
    void visit.finally(() => visits.delete(socket));
  });
  await once(server.listen(0, LOOPBACK), "listening");

  const { port } = server.address() as AddressInfo;
  const invitation: Invitation = { process: process.pid, version: VERSION, port, secret };
  const file = invitationFile(directory);
  await rm(file, { force: true });
  await writeFile(file, JSON.stringify(invitation), { mode: 0o600 });

  return async () => {
    await rm(file, { force: true });
    server.close();
    for (const socket of visits.keys()) {
      socket.destroy();
    }
    await Promise.all(visits.values());
  };
}

/** Nothing but the secret's own length is read from a stranger. */
function admit(socket: Socket, secret: string): Promise<boolean> {
  return new Promise((resolve) => {
    function check(): void {
      const given: Buffer | null = socket.read(secret.length);
      if (given) {
        socket.off("readable", check).setTimeout(0);
        resolve(given.length === secret.length && timingSafeEqual(given, Buffer.from(secret)));
      }
    }
    socket.setTimeout(GREETING_MILLISECONDS, () => resolve(false));
    socket.on("readable", check).once("close", () => resolve(false));
  });
}

/** Answers a guest's calls. Ends when it has gone and all that it borrowed is back. */
async function attend(socket: Socket, lend: Lend): Promise<void> {
  const departure = new AbortController();
  const objects = new Map<number, object>();
  const scopes = new Set<Promise<void>>();
  let lastTarget = DOOR;

  function hold(object: object): number {
    lastTarget += 1;
    objects.set(lastTarget, object);
    return lastTarget;
  }

  /** What lives inside a callback here is an object to the guest, until it calls `end`. */
  function scoped<Item>(
    open: (work: (item: Item) => Promise<void>) => Promise<void>,
    methodsOf: (item: Item) => object,
  ): Promise<number> {
    return new Promise((opened, failed) => {
      function offer(item: Item, finish: () => void, abandon: (reason: Error) => void): void {
        async function end(isGood: boolean): Promise<void> {
          objects.delete(target);
          if (isGood) {
            finish();
            return scope;
          }
          abandon(new Error("The guest gave up."));
          await scope.catch(() => {});
        }
        const target = hold({ ...methodsOf(item), end });
        opened(target);
      }
      const scope = open((item) => new Promise((finish, abandon) => offer(item, finish, abandon)));
      const ended = scope.catch(failed).finally(() => scopes.delete(ended));
      scopes.add(ended);
    });
  }

  function ofSession(session: Reader): object {
    function stream(sql: string): number {
      const pieces = session.stream(sql)[Symbol.asyncIterator]();
      async function end(): Promise<void> {
        objects.delete(target);
        await pieces.return?.();
      }
      const target = hold({ next: () => pieces.next(), end });
      return target;
    }
    return { ...session, stream };
  }

  const ofEngine = (engine: Engine) => ({
    read: () => scoped(engine.read<void>, ofSession),
    write: () => scoped(engine.write<void>, ofSession),
    restore: (path: string) => scoped<Reader>((work) => engine.restore(path, work), ofSession),
    backUp: engine.backUp,
    compact: engine.compact,
  });

  function open(loan: Loan): Promise<number> {
    const { signal } = departure;
    const lending = (work: (engine: Engine) => Promise<void>) =>
      lend(loan, signal, (engine) => untilAborted(signal, () => work(engine)));
    return scoped(lending, ofEngine);
  }
  objects.set(DOOR, { greet: () => VERSION, open });

  onMessage<Call>(socket, async ({ id, target, method, args }) => {
    try {
      post(socket, { id, value: await Reflect.get(objects.get(target) ?? {}, method)(...args) });
    } catch (error) {
      post(socket, { id, error: toSent(error) });
    }
  });
  if (!socket.destroyed) {
    await new Promise((resolve) => socket.once("close", resolve));
  }
  departure.abort(new Stopped({ cause: "The command has ended.", remedy: "Run it again." }));
  await Promise.all(scopes);
}
