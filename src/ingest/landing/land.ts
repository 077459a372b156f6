// Takes new files and rows into `ods`, in the same commit as the records that they were read. One that
// cannot be taken does not stop the others.
import { type Engine, EngineError } from "../../engine/engine.js";
import { isRemoteFeed, isTableFeed, type Project, type Source } from "../../project/project.js";
import { messageOf, type Problem, TallyhouseError } from "../../support/problem.js";
import { type Batch, type Received, readReceived } from "../../warehouse/batches.js";
import { isUnchanged, unfinishedAmong } from "../feeds/local-files.js";
import type { TypedRange } from "../table-feeds/cursor.js";
import { type Arrival, findArrivals } from "./arrivals.js";
import type { Landing } from "./land-file.js";
import { unfinishedNotice } from "./notices.js";
import { prepareOds } from "./prepare.js";
import { BadFile, StillBeingWritten, takeFiles } from "./take-files.js";

const MOST_FILES_PER_COMMIT = 200;
const MOST_BYTES_PER_COMMIT = 256 * 2 ** 20;

export interface LandOptions extends Pick<Landing, "run" | "clock" | "scratch"> {
  /** A source whose tables are read again, whole or in a range of their cursor. */
  reload?: (TypedRange & { source: string }) | undefined;
  /** A source whose topics go on from elsewhere than their stored place. */
  seek?: { source: string; to: "start" | "past lost" } | undefined;
  onStart(file: string): void;
}

export interface Landed {
  batches: Batch[];
  /** Files that could not be taken, by source. They are tried again by the next run. */
  refusals: Map<string, Problem[]>;
  warnings: Problem[];
}

export async function land(
  engine: Engine,
  project: Project,
  sources: readonly Source[],
  given: LandOptions,
): Promise<Landed> {
  const options = { ...given, hashKey: await prepareOds(engine, project, sources) };
  const received = await engine.read(readReceived);
  const landed: Landed = { batches: [], refusals: new Map(), warnings: [] };
  const feeds = sources.flatMap((source) => source.feeds);

  // What speaks to other systems is loaded only for projects that have some.
  const remote = feeds.some(isRemoteFeed)
    ? await import("../remote-feeds/remote-files.js").then(({ openRemoteFiles }) =>
        openRemoteFiles(project, options, landed),
      )
    : undefined;
  try {
    const arrivals = await findArrivals(project, sources, received, remote?.list);
    await landFiles(engine, arrivals, received, options, landed);
  } finally {
    await remote?.close();
  }
  if (feeds.some(isTableFeed)) {
    const { landTables } = await import("../table-feeds/land-tables.js");
    await landTables(engine, project, sources, { ...options, earlier: received.batches }, landed);
  }
  if (feeds.some(({ topic }) => topic !== undefined)) {
    const { landTopics } = await import("../streams/land-topics.js");
    await landTopics(engine, project, sources, options, landed);
  }
  return landed;
}

async function landFiles(
  engine: Engine,
  arrivals: readonly Arrival[],
  received: Received,
  options: LandOptions & { hashKey: string },
  landed: Landed,
): Promise<void> {
  const unfinished = await unfinishedAmong(arrivals);

  async function passOver(arrival: Arrival, error: unknown): Promise<void> {
    const problems = problemsOf(error, arrival);
    if (error instanceof StillBeingWritten || !(await isUnchanged(arrival))) {
      landed.warnings.push(unfinishedNotice(arrival.file));
    } else {
      refuse(landed, arrival.source, problems);
    }
  }

  const groups = inGroups(arrivals);
  for (let group = groups.shift(); group; group = groups.shift()) {
    const files = group;
    const batches = [...received.batches, ...landed.batches];
    const errand = { ...options, batches, arrivals, unfinished };
    try {
      const taken = await engine.write((writer) => takeFiles(writer, files, errand));
      landed.batches.push(...taken.batches);
      landed.warnings.push(...taken.warnings);
    } catch (error) {
      // A bad file spoils the whole commit, so the others get commits of their own.
      if (!(error instanceof BadFile)) {
        throw error;
      }
      const { suspects, cause } = error;
      if (suspects.length === 1) {
        await passOver(suspects[0], cause);
      }
      groups.unshift(...around(files, suspects));
    }
  }
}

/** Leaves out a lone suspect, and parts several into halves. */
function around(files: readonly Arrival[], suspects: BadFile["suspects"]): Arrival[][] {
  const middle = files.indexOf(suspects[suspects.length >> 1] ?? suspects[0]);
  const rest = suspects.length === 1 ? middle + 1 : middle;
  return [files.slice(0, middle), files.slice(rest)].filter((group) => group.length > 0);
}

export function refuse({ refusals }: Landed, { name }: Source, problems: readonly Problem[]): void {
  refusals.set(name, [...(refusals.get(name) ?? []), ...problems]);
}

/** A commit costs more than reading a small file, but a crash should not waste much reading. */
function inGroups(arrivals: readonly Arrival[]): Arrival[][] {
  const groups: Arrival[][] = [];
  let bytes = 0;
  for (const arrival of arrivals) {
    const last = groups.at(-1);
    bytes += arrival.size;
    if (last && last.length < MOST_FILES_PER_COMMIT && bytes <= MOST_BYTES_PER_COMMIT) {
      last.push(arrival);
    } else {
      groups.push([arrival]);
      bytes = arrival.size;
    }
  }
  return groups;
}

/** A full disk or too little memory is not the file's fault, and stops the run. */
function problemsOf(error: unknown, { file }: Arrival): Problem[] {
  if (error instanceof TallyhouseError) {
    return error.problems;
  }
  if (error instanceof EngineError && error.fault !== "statement") {
    throw error;
  }
  const code = error instanceof Error && "code" in error ? String(error.code) : "";
  if (["ENOSPC", "EDQUOT", "EFBIG"].includes(code)) {
    throw new EngineError(messageOf(error), "storage");
  }
  const cause = `The file cannot be read (${messageOf(error)}).`;
  return [{ place: { file }, cause, remedy: "Correct it, or move it out of the inbox." }];
}
