// Receives loads, and turns senders away while the warehouse cannot keep up.
import { createHash } from "node:crypto";
import { createWriteStream } from "node:fs";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { type FilePreview, previewFile } from "../app/console/preview-file.js";
import { sourceNamed } from "../app/console/sources.js";
import { type TakenFile, takeFile } from "../app/console/take-file.js";
import { landLive } from "../app/live/landing.js";
import type { Writer } from "../engine/engine.js";
import type { Landing } from "../ingest/landing/land-file.js";
import type { Upload } from "../ingest/landing/upload.js";
import { landLoad, type Receipt } from "../ingest/streams/land-load.js";
import type { Live } from "../schedule/live/live.js";
import type { Service } from "../schedule/service.js";
import { Refused, TallyhouseError } from "../support/problem.js";
import type { Queries } from "./queries.js";
import { withScratch } from "./scratch.js";

const MOST_MEGABYTES = 64;
const MOST_WAITING = 64;
const MOST_WAIT_SECONDS = 20;

export class TooLarge extends Refused {}

function busy(cause: string): Refused {
  const remedy =
    "Send it again in a moment, under the same label. Fewer and larger loads go faster.";
  return new Refused("busy", { cause: `${cause} Nothing was loaded.`, remedy });
}

/** Gives a digest of the bytes. */
async function save(body: Readable, path: string): Promise<string> {
  const digest = createHash("sha256");
  async function* limited(): AsyncIterable<Buffer> {
    let bytes = 0;
    // Destroying the request would close the connection before the refusal is sent.
    for await (const chunk of body.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
      bytes += chunk.length;
      if (bytes > MOST_MEGABYTES * 2 ** 20) {
        const cause = `The load is larger than the limit of ${MOST_MEGABYTES} MB. Nothing was loaded.`;
        throw new TooLarge("too large", {
          cause,
          remedy: "Send it in parts, or packed with gzip.",
        });
      }
      digest.update(chunk);
      yield chunk;
    }
  }
  await pipeline(limited, createWriteStream(path, { mode: 0o600 })).finally(() => body.resume());
  return digest.digest("hex");
}

/** What is wrong with a load is its sender's to mend. */
function blameSender(error: unknown): never {
  throw error instanceof TallyhouseError ? new TallyhouseError("usage", error.problems) : error;
}

/** A file that a person hands in, as its route names it. */
interface Handed {
  /** Of the source. */
  name: string;
  file: string;
  feed?: string | undefined;
}

interface Saved {
  scratch: string;
  path: string;
  content: string;
}

export type Loads = ReturnType<typeof createLoads>;

export function createLoads(service: Service, live: Pick<Live, "noteLoad">) {
  let waiting = 0;

  async function receive<Outcome>(
    name: string,
    body: Readable,
    work: (saved: Saved) => Promise<Outcome>,
  ): Promise<Outcome> {
    sourceNamed(service.project(), name);
    if (waiting >= MOST_WAITING) {
      throw busy(`${MOST_WAITING} loads are waiting already.`);
    }
    waiting += 1;
    try {
      return await withScratch(service.workspace(), async (scratch) => {
        const path = join(scratch, "body");
        return work({ scratch, path, content: await save(body, path) });
      });
    } finally {
      waiting -= 1;
    }
  }

  function land<Outcome>(
    scratch: string,
    work: (writer: Writer, landing: Omit<Landing, "batches">) => Promise<Outcome>,
  ): Promise<Outcome> {
    const patience = new AbortController();
    const giveUp = () => patience.abort(busy("The warehouse is busy with a run or other loads."));
    const timer = setTimeout(giveUp, MOST_WAIT_SECONDS * 1000);
    const workspace = { ...service.workspace(), isBrief: true, signal: patience.signal };
    const turn = { scratch, onTurn: () => clearTimeout(timer) };
    return landLive(workspace, service.project(), turn, (writer, landing) =>
      work(writer, landing).catch(blameSender),
    ).finally(turn.onTurn);
  }

  function take(name: string, label: string | undefined, body: Readable): Promise<Receipt> {
    return receive(name, body, ({ scratch, path, content }) => {
      const load = { source: sourceNamed(service.project(), name), label, path, content };
      return land(scratch, (writer, landing) => landLoad(writer, load, landing)).finally(
        live.noteLoad,
      );
    });
  }

  function uploadOf({ name, file, feed }: Handed, path: string): Upload {
    return { source: sourceNamed(service.project(), name), name: file, feed, path };
  }

  function upload(handed: Handed, body: Readable): Promise<TakenFile> {
    return receive(handed.name, body, ({ scratch, path }) => {
      const own = uploadOf(handed, path);
      return land(join(scratch, "unpacked"), (writer, landing) => takeFile(writer, own, landing));
    });
  }

  /** It needs no turn at the warehouse, but as much of the machine as a download. */
  function preview(
    handed: Handed,
    body: Readable,
    { queries, signal }: { queries: Queries; signal: AbortSignal },
  ): Promise<FilePreview> {
    return receive(handed.name, body, ({ scratch, path }) => {
      const project = service.project();
      const seconds = project.server.limits.download_time;
      return queries.admit({ lane: "downloads", seconds, signal }, (workspace) =>
        previewFile(workspace, project, uploadOf(handed, path), scratch).catch(blameSender),
      );
    });
  }

  return { take, upload, preview };
}
