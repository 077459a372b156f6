import { open } from "node:fs/promises";

/** Waits until a file's content, or a folder's names, would outlast a loss of power. */
export async function flush(path: string): Promise<void> {
  const file = await open(path);
  await file.sync().finally(() => file.close());
}
