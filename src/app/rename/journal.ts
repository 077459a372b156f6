// The files' side of a rename. Each step can be taken again after a crash.
import { existsSync } from "node:fs";
import { mkdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { z } from "zod";
import { JOURNAL_FILE } from "../../project/renaming.js";
import { decodeText } from "../../support/encoding.js";
import { usageError } from "../../support/problem.js";

/** `null` where there is no such file. */
const content = z.string().nullable();
const isInside = (path: string) => !path.split(/[/\\]/).includes("..");

const journalSchema = z.object({
  from: z.string(),
  to: z.string(),
  files: z.array(z.object({ path: z.string().refine(isInside), before: content, after: content })),
});

export type Journal = z.output<typeof journalSchema>;
export type FileChange = Journal["files"][number];

export async function readJournal(folder: string): Promise<Journal> {
  const path = join(folder, JOURNAL_FILE);
  if (!existsSync(path)) {
    const remedy = `Start one with "tallyhouse rename OLD NEW".`;
    throw usageError({ cause: "There is no unfinished rename.", remedy });
  }
  const text = await readFile(path, "utf8");
  try {
    return journalSchema.parse(JSON.parse(text));
  } catch {
    throw usageError({
      place: { file: JOURNAL_FILE },
      cause: "This is not what a rename wrote.",
      remedy: "Delete it, put the project's files back as they were, and rename again.",
    });
  }
}

/** Whole or not at all. It may quote `tallyhouse.yaml`, so others may not read it. */
export async function writeJournal(folder: string, journal: Journal): Promise<void> {
  const draft = join(folder, `${JOURNAL_FILE}.tmp`);
  await writeFile(draft, JSON.stringify(journal, null, 2), { mode: 0o600, flush: true });
  await rename(draft, join(folder, JOURNAL_FILE));
}

export function removeJournal(folder: string): Promise<void> {
  return rm(join(folder, JOURNAL_FILE));
}

/** Someone's edit since the rename was planned must not be written over. */
export async function refuseEdited(folder: string, files: readonly FileChange[]): Promise<void> {
  for (const file of files) {
    if (!(await isAsLeft(join(folder, file.path), file))) {
      throw usageError({
        place: { file: file.path },
        cause: "This file has been edited since the rename began.",
        remedy: "Take the edit back, and make it again after the rename.",
      });
    }
  }
}

async function isAsLeft(path: string, { before, after }: FileChange): Promise<boolean> {
  if (!existsSync(path)) {
    return before === null || after === null;
  }
  const bytes = await readFile(path);
  const isPartlyWritten = bytes.equals(Buffer.from(after ?? "").subarray(0, bytes.length));
  return isPartlyWritten || (await decodeText(bytes)) === before;
}

/** In place, so that each file keeps its owner and its permissions. */
export async function changeFiles(folder: string, files: readonly FileChange[]): Promise<void> {
  for (const { path, after } of files) {
    const place = join(folder, path);
    if (after === null) {
      await rm(place, { force: true });
    } else {
      await mkdir(dirname(place), { recursive: true });
      await writeFile(place, after, { flush: true });
    }
  }
}
