// What a run would do, from the same decisions that the run itself makes.
import { existsSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Need, needOf } from "../build/plan.js";
import type { Reader } from "../engine/engine.js";
import { embeddedConfig, isInFiles } from "../engine/open.js";
import { findArrivals, inspectArrival } from "../ingest/landing/arrivals.js";
import { nextBatch } from "../ingest/landing/land-file.js";
import { storedBehind } from "../project/graph.js";
import { loadProject } from "../project/load.js";
import {
  isModel,
  isRemoteFeed,
  isTableFeed,
  type Model,
  type Project,
  type Source,
} from "../project/project.js";
import { selectRows } from "../sql/clauses.js";
import { messageOf, TallyhouseError } from "../support/problem.js";
import { type Batch, FILES, type Received } from "../warehouse/batches.js";
import { type Context, contextOf } from "../warehouse/context.js";
import { readRecords } from "../warehouse/records.js";
import { lastRun, type Run } from "../warehouse/state.js";
import type { Consumer } from "./answers.js";
import { validate } from "./check/check.js";
import type { RunOptions } from "./run.js";
import { clockFor } from "./run-clock.js";
import { selectWork, sourcesAmong } from "./selector.js";
import { readStanding, type Standing } from "./staleness.js";
import { reading, WAREHOUSE_FOLDER, type Workspace, withEngine } from "./workspace.js";

export interface PlannedStep {
  action: "load" | "skip" | "refuse" | "hold" | "update" | "rebuild" | "drop" | "export";
  /** A file, a table or an export. */
  subject: string;
  reason: string;
}

type Work = Omit<PlannedStep, "subject">;

/** A table below a change is listed, though the run leaves it alone if no row turns out to differ. */
export async function preview(
  workspace: Workspace,
  options: RunOptions = {},
): Promise<PlannedStep[]> {
  const loaded = await loadProject(workspace.folder);
  await validate(workspace, loaded);
  const { project } = loaded;
  const work = selectWork(project, options);
  const selected = work.tables;
  const sources = sourcesAmong(project, selected);
  const { dialect, last, standing } = await readWithoutCreating(workspace, project);
  const context = contextOf(project, dialect, clockFor(project, options.asOf, last));

  const { steps, batches } = await planFiles(context, sources, standing);
  const tables = planTables(context, selected, { ...standing, batches }, options.full ?? false);
  const held = stillHeld(batches, sources, tables);
  const gone = [...standing.states.keys()]
    .filter((name) => options.select === undefined && !project.tables.has(name))
    .map((subject): PlannedStep => ({ action: "drop", subject, reason: "its file is gone" }));
  const exports = work.exports.map(({ name, to }): PlannedStep => {
    const target = "file" in to ? to.file : `${to.connection}.${to.table}`;
    return { action: "export", subject: name, reason: `whatever differs, to ${target}` };
  });
  return [...steps, ...held, ...tables, ...gone, ...exports];
}

/** Gives the steps as rows. That needs an engine, but must not create a warehouse. */
export async function askPreview<Outcome>(
  workspace: Workspace,
  options: RunOptions,
  consume: Consumer<Outcome>,
): Promise<Outcome> {
  const steps = await preview(workspace, options);
  const columns = ["action", "subject", "reason"].map((name) => ({ name, type: "varchar" }));
  const sql = selectRows(
    columns,
    steps.map(({ action, subject, reason }) => [action, subject, reason]),
  );
  const { project } = await loadProject(workspace.folder);
  const folder = await mkdtemp(join(tmpdir(), "tallyhouse-preview-"));
  try {
    const aside = { ...project, folder, engine: embeddedConfig(project.engine) };
    return await withEngine(workspace, aside, "write", (engine) =>
      engine.read((reader) => consume({ reader, sql, warnings: [] })),
    );
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

interface Stored {
  dialect: Reader["dialect"];
  last: Run | undefined;
  standing: Standing & Received;
}

function readWithoutCreating(workspace: Workspace, project: Project): Promise<Stored> {
  if (isInFiles(project.engine) && !existsSync(join(project.folder, WAREHOUSE_FOLDER))) {
    const standing = { states: new Map(), batches: [], failures: [], streams: [], files: [] };
    return withEngine(workspace, project, "scratch", async ({ dialect }) => ({
      dialect,
      last: undefined,
      standing,
    }));
  }
  return reading(workspace, project, async ({ reader }) => ({
    dialect: reader.dialect,
    last: await lastRun(reader),
    standing: { ...(await readStanding(reader)), files: await readRecords(reader, FILES) },
  }));
}

/** Also gives the batches as they would then stand. Files are compared, but their rows not read. */
async function planFiles(context: Context, sources: readonly Source[], received: Received) {
  const steps: PlannedStep[] = [];
  const batches = [...received.batches];
  const arrivals = await findArrivals(context.project, sources, received);
  for (const arrival of arrivals) {
    const subject = arrival.file;
    try {
      const { seen, verdict } = await inspectArrival(arrival, arrivals, batches);
      if (verdict.kind === "news") {
        batches.push(nextBatch(seen, verdict, { run: 0, clock: context.asOf, batches }));
        const replacing = verdict.replaces.map((id) => `, in place of batch ${id}`).join("");
        steps.push({ action: "load", subject, reason: `into ods.${seen.source}${replacing}` });
      } else if (verdict.kind !== "untouched") {
        steps.push({ action: "skip", subject, reason: `it repeats ${verdict.of.file}` });
      }
    } catch (error) {
      const cause = error instanceof TallyhouseError ? error.problems[0]?.cause : undefined;
      steps.push({ action: "refuse", subject, reason: cause ?? messageOf(error) });
    }
  }
  for (const { name, feeds } of sources) {
    for (const { id } of feeds.filter(
      (feed) => isTableFeed(feed) || isRemoteFeed(feed) || feed.topic,
    )) {
      steps.push({ action: "load", subject: id, reason: `whatever is new, into ods.${name}` });
    }
  }
  return { steps, batches };
}

/** A held batch is judged again only if it is replaced or its source is rebuilt. */
function stillHeld(
  batches: readonly Batch[],
  sources: readonly Source[],
  tables: readonly PlannedStep[],
): PlannedStep[] {
  const rebuilt = tables.filter(({ action }) => action === "rebuild").map((step) => step.subject);
  const unjudged = sources.map(({ name }) => name).filter((one) => !rebuilt.includes(`dwd.${one}`));
  const replaced = batches.flatMap(({ replaces }) => replaces);
  return batches
    .filter(({ standing, source }) => standing === "held" && unjudged.includes(source))
    .filter(({ id }) => !replaced.includes(id))
    .map(({ id, file }) => ({ action: "hold", subject: file, reason: `batch ${id} stays held` }));
}

function planTables(
  context: Context,
  selected: ReadonlySet<string>,
  { states, batches }: Standing,
  isFull: boolean,
): PlannedStep[] {
  const steps: PlannedStep[] = [];
  // A view stores nothing, and shows whatever its inputs hold.
  const stored = [...context.project.tables.values()].filter(({ kind }) => kind !== "view");
  for (const table of stored.filter(({ name }) => selected.has(name))) {
    const need: Need = isFull
      ? { kind: "whole", reason: "--full" }
      : needOf(context, table, states, batches);
    const changing = steps.map(({ subject }) => subject);
    const work = isModel(table) ? workOnModel(context, table, need, changing) : workFor(need);
    if (work) {
      steps.push({ ...work, subject: table.name });
    }
  }
  return steps;
}

function workFor(need: Need): Work | undefined {
  if (need.kind === "nothing") {
    return undefined;
  }
  return { action: need.kind === "whole" ? "rebuild" : "update", reason: need.reason };
}

function workOnModel(
  { project }: Context,
  model: Model,
  need: Need,
  changing: readonly string[],
): Work | undefined {
  const inputs = storedBehind(project, model.reads).filter((name) => changing.includes(name));
  if (need.kind === "whole" || inputs.length === 0) {
    return workFor(need);
  }
  const unmapped = inputs.filter((name) => !Object.hasOwn(model.inputs, name));
  return unmapped.length > 0
    ? { action: "rebuild", reason: `if ${unmapped.join(" or ")} changes` }
    : { action: "update", reason: `the slices that change in ${inputs.join(", ")}` };
}
