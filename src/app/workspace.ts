// What every use case starts with: the project's files, and an engine for as long as it needs one.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Engine, EngineError, type Reader } from "../engine/engine.js";
import { type OpenOptions, openEngine } from "../engine/open.js";
import { stoppable } from "../engine/stoppable.js";
import { type LoadedProject, loadProject } from "../project/load.js";
import type { Project } from "../project/project.js";
import { failure, TallyhouseError, usageError } from "../support/problem.js";
import { untilAborted } from "../support/signals.js";
import { wallClock } from "../support/time.js";
import { type Context, contextOf } from "../warehouse/context.js";
import { FORMAT, migrate, storedFormat, UnusableWarehouse } from "../warehouse/format.js";
import { lastRun, type Run } from "../warehouse/state.js";
import { refuseSuperseded } from "./rename/superseded.js";

export const WAREHOUSE_FOLDER = ".tallyhouse";

/** Stopped work gets this long to close what it has open. One that hangs on another system is left. */
const GRACE_MILLISECONDS = 3000;

export interface Workspace {
  /** The folder that holds `tallyhouse.yaml`. */
  folder: string;
  /** A version that has been checked, in place of the folder's files as they are now. */
  project?: Project | undefined;
  /** This process keeps the warehouse open, so its format is known. */
  isHeld?: boolean | undefined;
  /** Its work is one of a stream's many short steps, between which other work soon gets a turn. */
  isBrief?: boolean | undefined;
  /** Ends the work, which then throws its reason. Nothing half-done is published. */
  signal?: AbortSignal | undefined;
  /** In place of the machine's clock. */
  now?: (() => Date) | undefined;
  /** Called when another process has the warehouse, and this one starts to wait for it. */
  onWait?: ((holder: string) => void) | undefined;
  /** Called with a few words whenever a longer piece of work starts. */
  onProgress?: ((activity: string) => void) | undefined;
  /** Called with how far the engine is in that work, if it knows. */
  onExtent?: OpenOptions["onProgress"];
  onStatement?: OpenOptions["onStatement"];
}

export function nowIn({ now }: Workspace): Date {
  return now?.() ?? new Date();
}

export async function projectOf({ folder, project }: Workspace): Promise<LoadedProject> {
  return project ? { project, problems: [] } : loadProject(folder);
}

/** Throws all of the project's mistakes at once, as far as they show without an engine. */
export async function loadSoundProject(workspace: Workspace): Promise<Project> {
  return soundOnly(await projectOf(workspace));
}

export function soundOnly({ project, problems }: LoadedProject): Project {
  if (problems.length > 0) {
    throw new TallyhouseError("usage", problems);
  }
  return project;
}

export async function withEngine<Outcome>(
  { onWait, onExtent, onStatement, signal }: Workspace,
  project: Pick<Project, "folder" | "engine" | "timezone">,
  access: OpenOptions["access"],
  work: (engine: Engine) => Promise<Outcome>,
): Promise<Outcome> {
  const { engine: config, timezone } = project;
  const directory = join(project.folder, WAREHOUSE_FOLDER);
  const hooks = { onWait, onProgress: onExtent, onStatement };
  try {
    const engine = await openEngine({ config, timezone, directory, access, ...hooks });
    openEngines.add(engine);
    const grace = () => sleep(GRACE_MILLISECONDS, undefined, { ref: false });
    const working = () => work(signal ? stoppable(engine, signal) : engine);
    return await closingAfter(engine, () => untilAborted(signal, working, grace));
  } catch (error) {
    throw error instanceof EngineError ? explained(error) : error;
  }
}

const openEngines = new Set<Engine>();

async function closingAfter<Outcome>(engine: Engine, work: () => Promise<Outcome>) {
  const close = () => engine.close().finally(() => openEngines.delete(engine));
  const outcome = await work().catch(async (error: unknown) => {
    // What stopped the work is likely to fail the closing too, and says more.
    await close().catch(() => {});
    throw error;
  });
  await close();
  return outcome;
}

/** For a process that is about to end. */
export async function interruptEngines(): Promise<void> {
  await Promise.all([...openEngines].map((engine) => engine.interrupt()));
}

function explained({ fault, message }: EngineError): TallyhouseError {
  const [summary] = message.split("\n");
  switch (fault) {
    case "memory":
      return failure({
        cause: `There is too little memory (${summary}). The published tables are as they were.`,
        remedy: "In tallyhouse.yaml, raise engine.memory or lower engine.threads, and run again.",
      });
    case "storage":
      return failure({
        cause: `The disk is full or cannot be written (${summary}). The published tables are as they were.`,
        remedy: `Make room, and run again. Delete nothing in ${WAREHOUSE_FOLDER}.`,
      });
    case "damage":
      return new UnusableWarehouse({
        place: { file: WAREHOUSE_FOLDER },
        cause: `The warehouse is damaged (${summary}).`,
        remedy: `"tallyhouse restore FILE" puts a backup in its place. Without one, move the whole folder away, and "tallyhouse run" builds anew from the files at hand.`,
      });
    case "outage":
      return failure({
        cause: `The engine could not go on (${summary}). Nothing half-done was published.`,
        remedy: "Run again once it is back in order.",
      });
    case "statement":
      return failure({
        cause: message,
        remedy: `"tallyhouse status" shows whether a table is stale.`,
      });
  }
}

const queues = new Map<string, Promise<unknown>>();
const lastLongTurns = new Map<string, Promise<unknown>>();

/** Other processes wait at the engine for their turn to write; other calls in this one, here. */
export function inTurn<Outcome>(
  { folder, signal, isBrief }: Workspace,
  work: () => Promise<Outcome>,
): Promise<Outcome> {
  const earlier = queues.get(folder) ?? Promise.resolve();
  const turn = untilAborted(signal, () => earlier).then(work);
  const queue = Promise.allSettled([earlier, turn]).then(() => {
    for (const turns of [queues, lastLongTurns].filter((one) => one.get(folder) === queue)) {
      turns.delete(folder);
    }
  });
  queues.set(folder, queue);
  if (!isBrief) {
    lastLongTurns.set(folder, queue);
  }
  return turn;
}

/** By this process, or by a command that borrows its engine. Brief work does not count. */
export function isBeingChanged({ folder }: Workspace): boolean {
  return lastLongTurns.has(folder);
}

/** For work of several commits. */
export function changing<Outcome>(
  workspace: Workspace,
  project: Project,
  work: (engine: Engine) => Promise<Outcome>,
): Promise<Outcome> {
  return inTurn(workspace, () =>
    withEngine(workspace, project, "write", async (engine) => {
      await refuseSuperseded(project, join(project.folder, WAREHOUSE_FOLDER));
      await (workspace.isHeld ? undefined : migrate(engine));
      return work(engine);
    }),
  );
}

export interface Published {
  reader: Reader;
  /** At the last run's clock. */
  context: Context;
  /** The last one. */
  run: Run | undefined;
}

/** Reads one published state. */
export async function reading<Outcome>(
  workspace: Workspace,
  project: Project,
  work: (published: Published) => Promise<Outcome>,
): Promise<Outcome> {
  const read = (engine: Engine) =>
    engine.read(async (reader) =>
      workspace.isHeld || (await storedFormat(reader)) === FORMAT
        ? { outcome: await work(await publishedIn(reader, project)) }
        : undefined,
    );
  // Only a warehouse that is new or has an older format needs writing before it can be read.
  const answer =
    (await withEngine(workspace, project, "read", read)) ??
    (await changing(workspace, project, read));
  return answer?.outcome as Outcome;
}

export async function publishedIn(reader: Reader, project: Project): Promise<Published> {
  const run = await lastRun(reader);
  const clock = run?.clock ?? wallClock(new Date(), project.timezone);
  return { reader, context: contextOf(project, reader.dialect, clock), run };
}

export function requireRun({ run }: Published): void {
  if (!run) {
    throw usageError({
      cause: "Nothing has been built yet.",
      remedy: `Run "tallyhouse run" first.`,
    });
  }
}
