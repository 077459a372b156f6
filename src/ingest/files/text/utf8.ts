import { isAscii } from "node:buffer";
import { createReadStream } from "node:fs";
import { open } from "node:fs/promises";
import { decoderLabel, detectEncoding, markedEncoding } from "../../../support/encoding.js";
import type { ReadOptions } from "../delivery.js";
import { MEGABYTE } from "../limits.js";
import { refusal } from "../refusal.js";

const SAMPLE_BYTES = 256 * 1024;
const LONGEST_MARK = 3;
const REPLACEMENT = Buffer.from("\ufffd");
const NEVER_IN_UTF8 = "\xff";

export const UNDECODABLE =
  "The row holds bytes that are not text in the file's encoding. " +
  "If many rows do, set `encoding` on the feed.";

export async function encodingOf(path: string, options: ReadOptions): Promise<string> {
  // A byte-order mark outranks the feed, as when one file of a GBK feed was saved again.
  const encoding =
    markedEncoding(await readBytes(path, 0, LONGEST_MARK)) ??
    declaredEncoding(options) ??
    (await detectEncoding(await tellingSample(path)));
  if (encoding === undefined) {
    throw refusal(options, {
      cause: "The file's encoding cannot be told: it has broken characters, or is not text.",
      remedy:
        "Set `encoding` on the feed, such as utf-8 or gbk; rows with broken characters are then " +
        "rejected. If it is not text, deliver CSV, .xlsx, JSON or Parquet.",
    });
  }
  return encoding;
}

function declaredEncoding(options: ReadOptions): string | undefined {
  if (options.encoding === undefined) {
    return undefined;
  }
  const label = decoderLabel(options.encoding);
  if (label === undefined) {
    throw refusal(options, {
      cause: `The feed's encoding "${options.encoding}" is not known.`,
      remedy: "Set `encoding` to a name such as utf-8, utf-16le, gbk or windows-1252.",
    });
  }
  return label;
}

/** The bytes from where the file first stops being ASCII, which may be far into it. */
async function tellingSample(path: string): Promise<Buffer> {
  const file = await open(path);
  // Used again and again, since collecting new ones would take longer than the reading.
  const buffer = Buffer.allocUnsafe(SAMPLE_BYTES);
  try {
    for (let offset = 0; ; ) {
      const { bytesRead } = await file.read(buffer, 0, SAMPLE_BYTES, offset);
      const chunk = buffer.subarray(0, bytesRead);
      if (bytesRead === 0 || !isAscii(chunk) || (offset === 0 && chunk.includes(0))) {
        return await readBytes(path, offset, 2 * SAMPLE_BYTES);
      }
      offset += bytesRead;
    }
  } finally {
    await file.close();
  }
}

export async function readBytes(path: string, start: number, length: number): Promise<Buffer> {
  return Buffer.concat(await createReadStream(path, { start, end: start + length - 1 }).toArray());
}

/** The file as UTF-8. What cannot be decoded stays invalid, so that its row can be told. */
export async function* utf8Chunks(path: string, encoding: string): AsyncIterable<Buffer> {
  const chunks = createReadStream(path, { highWaterMark: MEGABYTE });
  if (encoding === "utf-8") {
    yield* chunks;
    return;
  }
  const decoder = new TextDecoder(encoding);
  for await (const chunk of chunks) {
    yield encode(decoder.decode(chunk, { stream: true }));
  }
  yield encode(decoder.decode());
}

function encode(text: string): Buffer {
  const bytes = Buffer.from(text);
  if (!bytes.includes(REPLACEMENT)) {
    return bytes;
  }
  const spoiled = bytes
    .toString("latin1")
    .replaceAll(REPLACEMENT.toString("latin1"), NEVER_IN_UTF8);
  return Buffer.from(spoiled, "latin1");
}
