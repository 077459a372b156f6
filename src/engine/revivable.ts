import { type Engine, EngineError } from "./engine.js";

export interface Revivable extends Engine {
  /** Opens the engine anew if it answers no more, as DuckDB does once a full disk has hit a checkpoint. */
  revive(): Promise<void>;
}

/** An engine to be kept open for months. */
export async function revivable(open: () => Promise<Engine>): Promise<Revivable> {
  let engine: Engine | undefined = await open();

  function current(): Engine {
    if (!engine) {
      throw new EngineError("The database is being opened again", "outage");
    }
    return engine;
  }

  async function close(): Promise<void> {
    const old = engine;
    engine = undefined;
    await old?.close();
  }

  return {
    dialect: engine.dialect,
    read: async (work) => current().read(work),
    write: async (work) => current().write(work),
    backUp: async (...given) => current().backUp(...given),
    restore: async (...given) => current().restore(...given),
    compact: async () => current().compact(),
    interrupt: async () => engine?.interrupt(),
    revision: () => engine?.revision(),
    close,
    async revive() {
      if (!(await engine?.read((reader) => reader.tables()).catch(() => undefined))) {
        await close();
        engine = await open();
      }
    },
  };
}
