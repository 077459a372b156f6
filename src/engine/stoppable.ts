// Lets a signal end an engine's work, whether that is in a statement or waits for something else.
import { setTimeout as sleep } from "node:timers/promises";
import { untilAborted } from "../support/signals.js";
import type { Engine, Reader } from "./engine.js";
import { intercepted } from "./intercept.js";

const INTERRUPT_EVERY_MILLISECONDS = 50;

/** Once the signal is aborted, every call throws its reason, and no open write is published. */
export function stoppable(engine: Engine, signal: AbortSignal): Engine {
  let statements = 0;

  async function watched<Outcome>(start: () => Promise<Outcome>): Promise<Outcome> {
    signal.throwIfAborted();
    statements += 1;
    try {
      return await start();
    } catch (error) {
      signal.throwIfAborted();
      throw error;
    } finally {
      statements -= 1;
    }
  }

  /** Repeated, since a statement that is just about to start misses an interruption. */
  async function endStatements(): Promise<void> {
    while (statements > 0) {
      await engine.interrupt();
      await sleep(INTERRUPT_EVERY_MILLISECONDS);
    }
  }

  function within<Session extends Reader, Outcome>(work: (session: Session) => Promise<Outcome>) {
    return async (session: Session) => {
      const guarded = intercepted(session, watched);
      const outcome = await untilAborted(signal, () => work(guarded), endStatements);
      signal.throwIfAborted();
      return outcome;
    };
  }

  return {
    ...engine,
    read: (work) => engine.read(within(work)),
    write: (work) => engine.write(within(work)),
    restore: (path, approve, irreplaceable) => engine.restore(path, within(approve), irreplaceable),
  };
}
