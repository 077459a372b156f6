import { stat } from "node:fs/promises";
import { EngineError, type FileScanner } from "../../engine/engine.js";
import { readDelimited } from "./delimited/read-delimited.js";
import { type Delivery, type ReadOptions, wholeFile } from "./delivery.js";
import { formatOf } from "./formats.js";
import { readEvents } from "./json/read-events.js";
import { readJson } from "./json/read-json.js";
import { MOST_ARCHIVE_DEPTH, MOST_COLUMNS, tooWide } from "./limits.js";
import { type Spend, unpackingBudget } from "./packing/budget.js";
import { gunzip } from "./packing/gzip.js";
import { isWorkbook, readArchive } from "./packing/read-archive.js";
import { damagedFile, refusal } from "./refusal.js";
import { distinctHeaders } from "./table/names.js";

interface Reading {
  scanner: FileScanner;
  spend: Spend;
  /** Ends as the file's name would if it were unpacked. */
  name: string;
  /** How many archives lie around the file. */
  depth: number;
}

/** The tables of a file, as text. */
export async function readFile(
  scanner: FileScanner,
  path: string,
  options: ReadOptions,
): Promise<Delivery[]> {
  const spend = unpackingBudget((await stat(path)).size, options);
  const reading = { scanner, spend, name: options.origin, depth: 0 };
  return (await readTables(reading, path, options)).map((table) => {
    // A piece of a string keeps the whole alive, and these are remembered for thousands of files.
    const { headers, skipped } = table;
    return { ...table, ...structuredClone({ headers: distinctHeaders(headers), skipped }) };
  });
}

async function readTables(
  reading: Reading,
  path: string,
  options: ReadOptions,
): Promise<Delivery[]> {
  const { scanner, spend } = reading;
  const format = await formatOf(path, reading.name, options);
  switch (format.kind) {
    case "delimited":
    case "json":
    case "json-lines": {
      const { kind, encoding } = format;
      const file = { path, encoding, form: kind === "json" ? kind : ("json-lines" as const) };
      if (options.tableOfEvents) {
        return readEvents(scanner, file, options, options.tableOfEvents);
      }
      return kind === "delimited"
        ? [await readDelimited(scanner, path, encoding, options)]
        : [await readJson(scanner, file, options)];
    }
    case "parquet":
      return [await readParquet(scanner, path, options)];
    case "gzip": {
      const inside = { ...deeper(reading, options), name: reading.name.replace(/\.gz$/i, "") };
      return readTables(inside, await gunzip(path, spend, options), options);
    }
    case "zip":
      return readZip(reading, path, options);
  }
}

async function readZip(reading: Reading, path: string, options: ReadOptions): Promise<Delivery[]> {
  const { withZip } = await import("./packing/zip.js");
  return withZip(path, reading.spend, options, async (members) => {
    if (isWorkbook(members, options)) {
      const { readWorkbook } = await import("./workbook/read-workbook.js");
      return readWorkbook(reading.scanner, members, reading.spend, options);
    }
    const inside = deeper(reading, options);
    return readArchive(members, options, (member, ofMember) =>
      readTables({ ...inside, name: ofMember.origin }, member, ofMember),
    );
  });
}

function deeper(reading: Reading, options: ReadOptions): Reading {
  if (reading.depth === MOST_ARCHIVE_DEPTH) {
    throw refusal(options, {
      cause: `Archives lie within each other more than ${MOST_ARCHIVE_DEPTH} deep.`,
      remedy: "Deliver the files packed only once.",
    });
  }
  return { ...reading, depth: reading.depth + 1 };
}

async function readParquet(
  scanner: FileScanner,
  path: string,
  options: ReadOptions,
): Promise<Delivery> {
  const scanned = await scanner.scanFile({ format: "parquet", path }).catch((error: unknown) => {
    if (error instanceof EngineError && error.fault === "statement") {
      const [detail = ""] = error.message.replaceAll(path, options.origin).split("\n");
      throw damagedFile("Parquet file", detail, options);
    }
    throw error;
  });
  if (scanned.headers.length > MOST_COLUMNS) {
    throw tooWide(options);
  }
  return wholeFile(scanned);
}
