// What is counted of a table or a metric, and how counts add up.
import { type Strain, widerOf } from "../engine/strain.js";

/** Exports include alerts and reports. */
export const READERS = ["people", "exports", "models"] as const;

export type ReaderKind = (typeof READERS)[number];

/** One that is empty says that its asset was there. */
export interface Entry extends Partial<Record<ReaderKind, number>> {
  /** Spent on landing and building a table, or on answering a metric. */
  seconds?: number;
  work?: Work;
}

/** How a table's builds went under one definition, so that advice ends when it is followed. */
export interface Work {
  definition: string;
  /** The last few, without a table's first and those of a full run. */
  builds: Build[];
  /** The worst of all builds. */
  strain?: Strain | undefined;
}

export interface Build {
  isWhole: boolean;
  /** The rows that left or came. */
  changed: number;
}

const BUILDS_KEPT = 7;

/** The median, which one large correction does not move. */
export function usualChangeIn(builds: readonly Build[]): number {
  const changes = builds.map(({ changed }) => changed).sort((one, other) => one - other);
  return changes[Math.floor(changes.length / 2)] ?? 0;
}

/** By `tableKey` and `metricKey`. */
export type Page = Map<string, Entry>;

export const tableKey = (name: string) => `table ${name}`;
export const metricKey = (name: string) => `metric ${name}`;

export function addToPage(page: Page, entries: Iterable<[string, Entry]>): void {
  for (const [key, entry] of entries) {
    page.set(key, added(page.get(key) ?? {}, entry));
  }
}

function added(earlier: Entry, later: Entry): Entry {
  const total = { ...earlier, ...later };
  for (const name of [...READERS, "seconds"] as const) {
    if (name in total) {
      total[name] = (earlier[name] ?? 0) + (later[name] ?? 0);
    }
  }
  if (earlier.work && earlier.work.definition === later.work?.definition) {
    total.work = addedWork(earlier.work, later.work);
  }
  return total;
}

function addedWork(earlier: Work, later: Work): Work {
  return {
    definition: later.definition,
    builds: [...earlier.builds, ...later.builds].slice(-BUILDS_KEPT),
    strain: worseOf(earlier.strain, later.strain),
  };
}

function worseOf(earlier: Strain | undefined, later: Strain | undefined): Strain | undefined {
  if (!earlier || !later) {
    return earlier ?? later;
  }
  const fanout = widerOf(earlier.fanout, later.fanout);
  // What was a strain under another limit says nothing of this one.
  if (earlier.limit !== later.limit) {
    return { ...later, fanout };
  }
  const memory = Math.max(earlier.memory, later.memory);
  return { limit: later.limit, memory, spilled: Math.max(earlier.spilled, later.spilled), fanout };
}
