// What some statements have asked of an engine, besides time.

export interface Strain {
  /** In bytes: the memory that the engine may use, and the most that the statements worked in. */
  limit: number;
  memory: number;
  /** The bytes that they put on disk for lack of memory. */
  spilled: number;
  /** The join that added the most rows, if any gave more than it took. */
  fanout?: Fanout | undefined;
}

/** A join by equal keys. */
export interface Fanout {
  /** As the engine words it. */
  condition: string;
  /** The rows of both sides, and those that came out. */
  input: number;
  rows: number;
}

export function widerOf(one: Fanout | undefined, other: Fanout | undefined): Fanout | undefined {
  const added = (fanout: Fanout | undefined) => (fanout ? fanout.rows - fanout.input : 0);
  return added(other) > added(one) ? other : one;
}
