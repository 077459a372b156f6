// Counts of reads and builds, in a file per day. Not in the server's database, which admits one
// process: any number can add a line to a file at once, so no read waits for its count.
import { randomUUID } from "node:crypto";
import { appendFileSync, existsSync, mkdirSync } from "node:fs";
import { appendFile, mkdir, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { unique } from "../support/collections.js";
import { addDays, dayOf } from "../support/time.js";
import { addToPage, type Entry, type Page } from "./entries.js";

/** More than the longest span that is shown, so that a weekly run can prove an asset to be that old. */
export const DAYS_KEPT = 120;
const WRITE_AFTER_MILLISECONDS = 60_000;

/** A day is first a line for each writing, and once it is over, their sum. */
const [LINES, SUM] = [".jsonl", ".json"];

/** A line for each table that has been renamed, the oldest first. */
const MOVES = "moves.txt";

type Move = [day: string, from: string, to: string];

/** What this process has yet to write, by folder and day. */
const unwritten = new Map<string, Map<string, Page>>();

export function daybookFolder(warehouseFolder: string): string {
  return join(warehouseFolder, "use");
}

/** Touches only memory. The entries are written within a minute, or when the process ends. */
export function enter(folder: string, day: string, entries: Iterable<[string, Entry]>): void {
  if (unwritten.size === 0) {
    process.once("exit", writeEntries);
    setTimeout(writeAndTidy, WRITE_AFTER_MILLISECONDS).unref();
  }
  const days = unwritten.get(folder) ?? new Map<string, Page>();
  const page = days.get(day) ?? new Map();
  addToPage(page, entries);
  unwritten.set(folder, days.set(day, page));
}

/** Never throws: a disk that is full or read-only loses counts, and fails nothing. */
function writeEntries(): void {
  process.off("exit", writeEntries);
  for (const [folder, days] of unwritten) {
    try {
      // A project that has been removed is not brought back.
      if (existsSync(dirname(folder))) {
        mkdirSync(folder, { recursive: true });
      }
      for (const [day, page] of days) {
        // The line end in front parts it from a line that was cut off.
        appendFileSync(join(folder, day + LINES), `\n${JSON.stringify([...page])}`);
      }
    } catch {}
  }
  unwritten.clear();
}

/** Also sums up the days that are over, and removes the oldest. Never throws. */
export async function writeAndTidy(): Promise<void> {
  const books = [...unwritten].map(([folder, days]) => ({ folder, days: [...days.keys()].sort() }));
  writeEntries();
  for (const { folder, days } of books) {
    await tidy(folder, days.at(-1) ?? "").catch(() => {});
  }
}

async function tidy(folder: string, today: string): Promise<void> {
  for (const file of await readdir(folder)) {
    const day = dayOf(file);
    if (day < dayOf(addDays(today, -DAYS_KEPT))) {
      await rm(join(folder, file), { force: true });
    } else if (file.endsWith(LINES) && day < dayOf(addDays(today, -1))) {
      const draft = join(folder, `${day}.${randomUUID()}.new`);
      await writeFile(draft, JSON.stringify([...(await readPage(folder, day))]));
      await rename(draft, join(folder, day + SUM));
      await rm(join(folder, file), { force: true });
    }
  }
}

/** The lines go only once the sum is there, so in this order one of the two is found. */
async function readPage(folder: string, day: string): Promise<Page> {
  const textOf = (ending: string) =>
    readFile(join(folder, day + ending), "utf8").catch((error: NodeJS.ErrnoException) => {
      if (error.code !== "ENOENT") {
        throw error;
      }
    });
  const lines = await textOf(LINES);
  const page: Page = new Map();
  for (const line of ((await textOf(SUM)) ?? lines ?? "").split("\n")) {
    addToPage(page, entriesIn(line));
  }
  return page;
}

/** What has been counted under the key `from` until today is from now on read as of `to`. */
export async function noteMove(folder: string, today: string, from: string, to: string) {
  await mkdir(folder, { recursive: true });
  await appendFile(join(folder, MOVES), `\n${[today, from, to].join("\t")}`);
}

async function readMoves(folder: string): Promise<Move[]> {
  const text = await readFile(join(folder, MOVES), "utf8").catch(() => "");
  const lines = text.split("\n").map((line) => line.split("\t"));
  return lines.filter((cells): cells is Move => cells.length === 3);
}

function applyMove(pages: ReadonlyMap<string, Page>, [movedOn, from, to]: Move): void {
  for (const [day, page] of pages) {
    const entry = page.get(from);
    if (entry && day <= movedOn) {
      page.delete(from);
      addToPage(page, [[to, entry]]);
    }
  }
}

function entriesIn(line: string): [string, Entry][] {
  try {
    return [...new Map<string, Entry>(JSON.parse(line))];
  } catch {
    return [];
  }
}

/** By day, the oldest first. Includes what this process has counted so far. */
export async function readDaybook(folder: string, today: string): Promise<Map<string, Page>> {
  writeEntries();
  const files = await readdir(folder).catch(() => []);
  const days = unique(files.map(dayOf)).filter((day) => /^\d{4}-/.test(day) && day <= today);
  const pages = new Map<string, Page>();
  for (const day of days.sort()) {
    pages.set(day, await readPage(folder, day));
  }
  for (const move of await readMoves(folder)) {
    applyMove(pages, move);
  }
  return pages;
}
