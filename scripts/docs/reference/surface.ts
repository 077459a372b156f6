// What users' programs and files rely on. The reference and the snapshot of the interface both show it.

/** An option, a key or a property. */
export interface Entry {
  name: string;
  /** All that is promised of it, such as its type and default. */
  shape: string;
  meaning: string;
}

/** A command, a kind of file, a route or a type. Its `meaning` is Markdown. */
export interface Section extends Entry {
  entries: Entry[];
}

/** A line for each promise, so that an addition only adds lines and a break removes one. */
export function promisesOf(sections: readonly Section[]): string {
  const lines = sections.flatMap(({ name, shape, entries }) => [
    [name, shape],
    ...entries.map((entry) => [name, entry.name, entry.shape]),
  ]);
  const texts = lines.map((parts) => parts.filter((part) => part !== "").join("  ·  "));
  return `${texts.sort().join("\n")}\n`;
}
