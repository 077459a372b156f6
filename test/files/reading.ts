import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { afterAll, beforeAll, expect } from "vitest";
import { ZipFile } from "yazl";
import type { Engine } from "../../src/engine/engine.js";
import { openEngine } from "../../src/engine/open.js";
import { readFile } from "../../src/ingest/files/read-file.js";
import { TallyhouseError } from "../../src/support/problem.js";

/** Reads contents as files, on one real engine for all tests of the calling file. */
export function fileReader() {
  let engine: Engine;
  let scratch: string;
  beforeAll(async () => {
    scratch = mkdtempSync(join(tmpdir(), "tallyhouse-"));
    const config = { type: "duckdb" } as const;
    engine = await openEngine({
      config,
      timezone: "Asia/Shanghai",
      directory: scratch,
      access: "write",
    });
  });
  afterAll(async () => {
    await engine.close();
    rmSync(scratch, { recursive: true, force: true });
  });

  /** Sound rows are `[line, ...cells]`, damaged ones `[line, damage, text]`. */
  function tables(content, { name = "file.csv", ...settings } = {}) {
    const path = join(scratch, name);
    writeFileSync(path, content);
    const options = { origin: name, scratch, expectedHeaders: [], ...settings };
    return engine.write(async (writer) => {
      const found = [];
      for (const { sql, ...delivery } of await readFile(writer, path, options)) {
        const table = { ...delivery, rows: [], damaged: [] };
        for (const row of await writer.query(`select * from (${sql}) order by _line`)) {
          const { _line, _damage, _text, ...cells } = row;
          if (_damage === null) {
            table.rows.push([_line, ...Object.values(cells)]);
          } else {
            table.damaged.push([_line, _damage, _text]);
          }
        }
        found.push(table);
      }
      return found;
    });
  }

  async function table(content, settings) {
    const found = await tables(content, settings);
    expect(found).toHaveLength(1);
    return found[0];
  }

  /** The message with which the file is refused. */
  async function refusal(content, settings) {
    const outcome = await tables(content, settings).catch((error) => error);
    expect(outcome).toBeInstanceOf(TallyhouseError);
    return outcome.message;
  }

  /** The content of a Parquet file with the rows of a query. */
  async function parquet(sql) {
    const path = join(scratch, "made.parquet");
    await engine.read((reader) => reader.saveParquet(sql, path));
    return readFileSync(path);
  }

  return { tables, table, refusal, parquet };
}

export function lines(...texts) {
  return texts.map((text) => `${text}\n`).join("");
}

/** As many lines as `count`, each made from its number, counted from 1. */
export function numbered(count, lineOf) {
  return Array.from({ length: count }, (_, at) => `${lineOf(at + 1)}\n`).join("");
}

export function bytes(...pieces) {
  return Buffer.concat(pieces.map((piece) => Buffer.from(piece)));
}

export function zip(members, options = {}) {
  const archive = new ZipFile();
  for (const [name, content] of Object.entries(members)) {
    archive.addBuffer(Buffer.from(content), name, options);
  }
  archive.end();
  return buffer(archive.outputStream);
}

const GBK_CODES = new Map();

/** Node only decodes GBK, so this turns its table round. */
export function gbk(text) {
  if (GBK_CODES.size === 0) {
    const decoder = new TextDecoder("gbk");
    for (let lead = 0x81; lead < 0xff; lead += 1) {
      for (let trail = 0x40; trail < 0xff; trail += 1) {
        GBK_CODES.set(decoder.decode(Uint8Array.of(lead, trail)), [lead, trail]);
      }
    }
  }
  return Buffer.from([...text].flatMap((sign) => GBK_CODES.get(sign) ?? sign.charCodeAt(0)));
}
