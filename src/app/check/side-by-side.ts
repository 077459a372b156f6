// A large project has thousands of statements, and an engine binds one at a time for each reader.
import type { Engine, Reader } from "../../engine/engine.js";
import type { Problem } from "../../support/problem.js";
import { createTurns } from "../../support/turns.js";
import type { Binding } from "./binding.js";

const READERS = 3;

export type Readers = readonly [Reader, ...Reader[]];

export function withReaders<Outcome>(
  engine: Engine,
  work: (readers: Readers) => Promise<Outcome>,
  opened: readonly Reader[] = [],
): Promise<Outcome> {
  return engine.read((reader) => {
    const readers: Readers = [reader, ...opened];
    return readers.length < READERS ? withReaders(engine, work, readers) : work(readers);
  });
}

/**
 * Binds each item once the earlier ones that it `needs` are done. The problems are noted in the
 * order of the items, whichever ends first.
 */
export async function bindEach<Item>(
  binding: Binding,
  readers: Readers,
  items: Iterable<Item>,
  bind: (binding: Binding, item: Item) => Promise<unknown>,
  needs: (item: Item) => (Item | undefined)[] = () => [],
): Promise<void> {
  const inTurn = createTurns(readers.length);
  const idle = [...readers];
  const outcomes = new Map<Item | undefined, Promise<Problem[]>>();
  const failures: unknown[] = [];

  async function problemsOf(item: Item): Promise<Problem[]> {
    const own: Binding = { ...binding, reader: idle.pop() ?? binding.reader, problems: [] };
    try {
      // An engine that has failed would only fail again, and perhaps slowly.
      await (failures.length === 0 ? bind(own, item) : undefined);
    } catch (error) {
      failures.push(error);
    }
    idle.push(own.reader);
    return own.problems;
  }
  for (const item of items) {
    const ready = Promise.all(needs(item).map((other) => outcomes.get(other)));
    outcomes.set(
      item,
      ready.then(() => inTurn(() => problemsOf(item))),
    );
  }
  const problems = await Promise.all(outcomes.values());
  if (failures.length > 0) {
    throw failures[0];
  }
  binding.problems.push(...problems.flat());
}
