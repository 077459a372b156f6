export function unique<Item>(items: Iterable<Item>): Item[] {
  return [...new Set(items)];
}

/** Groups in order of first appearance. Keys are compared as JSON. */
export function groupBy<Item>(
  items: Iterable<Item>,
  keyOf: (item: Item) => unknown,
): [Item, ...Item[]][] {
  const groups = new Map<string, [Item, ...Item[]]>();
  for (const item of items) {
    const key = JSON.stringify(keyOf(item) ?? null);
    const group = groups.get(key);
    if (group) {
      group.push(item);
    } else {
      groups.set(key, [item]);
    }
  }
  return [...groups.values()];
}

/** The starts, and all that `next` leads to from them, nearest first. */
export function reachable<Item>(
  starts: Iterable<Item>,
  next: (item: Item) => Iterable<Item> | undefined,
): Set<Item> {
  const found = new Set(starts);
  for (const item of found) {
    for (const other of next(item) ?? []) {
      found.add(other);
    }
  }
  return found;
}

export function sum(numbers: Iterable<number>): number {
  let total = 0;
  for (const number of numbers) {
    total += number;
  }
  return total;
}

/** For a look-up that validation has already made certain. */
export function known<Item>(items: ReadonlyMap<string, Item>, name: string): Item {
  const item = items.get(name);
  if (item === undefined) {
    throw new Error(`"${name}" was expected to be known by now`);
  }
  return item;
}
