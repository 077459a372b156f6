// What a person can say of a batch. Either decision is published at once, and can be reversed.

import { prepareOds } from "../ingest/landing/prepare.js";
import { usageError } from "../support/problem.js";
import { counted } from "../support/words.js";
import { BATCHES, type Batch } from "../warehouse/batches.js";
import { putRecords, readRecords } from "../warehouse/records.js";
import { lastRun } from "../warehouse/state.js";
import { publish } from "./publish.js";
import { clockFor } from "./run-clock.js";
import type { RunReport } from "./run-report.js";
import { selectWork } from "./selector.js";
import { withValidProject } from "./valid-project.js";
import type { Workspace } from "./workspace.js";

/** A batch's number, or the end of its file's path. */
export type BatchName = number | string;

export interface DecisionReport extends RunReport {
  /** As it stands afterwards. If its source failed to build, the decision waits for the next run. */
  batch: Pick<Batch, "id" | "source" | "file" | "received" | "standing">;
  /** False if the project no longer has the batch's source, so that no table holds its rows. */
  hasSource: boolean;
}

/** Takes a held batch as it is, or brings back a withdrawn one. */
export function accept(workspace: Workspace, named: BatchName): Promise<DecisionReport> {
  return decide(workspace, named, (batch, all) => {
    const { id } = batch;
    if (batch.hold && !batch.hold.canAccept) {
      const { place, cause, remedy } = batch.hold;
      throw usageError({ place, cause: `Batch ${id} cannot be read as it is. ${cause}`, remedy });
    }
    const standing = batch.standing === "admitted" ? batch.standing : "pending";
    const successors = all.filter(({ replaces }) => replaces.includes(id));
    return [
      { ...batch, decision: "accepted", standing, hold: null },
      ...successors.map((successor) => ({
        ...successor,
        // What the batch itself replaced stays replaced, whatever becomes of it.
        replaces: successor.replaces.flatMap((other) => (other === id ? batch.replaces : [other])),
      })),
    ];
  });
}

/** Takes a batch back, as if it had never come. Its rows stay in `ods`. */
export function undo(workspace: Workspace, named: BatchName): Promise<DecisionReport> {
  return decide(workspace, named, (batch) => [{ ...batch, decision: "withdrawn" }]);
}

function decide(
  workspace: Workspace,
  named: BatchName,
  revise: (batch: Batch, all: readonly Batch[]) => Batch[],
): Promise<DecisionReport> {
  const start = performance.now();
  return withValidProject(workspace, async (engine, project) => {
    // The build takes the files as they are now, and they may have made a column personal.
    await prepareOds(engine, project, [...project.sources.values()]);
    const id = await engine.write(async (writer) => {
      const batches = await readRecords(writer, BATCHES);
      const batch = findBatch(batches, named);
      await putRecords(writer, BATCHES, revise(batch, batches));
      return batch.id;
    });
    const clock = (await engine.read(lastRun))?.clock ?? clockFor(project, undefined, undefined);
    const publication = { work: selectWork(project, {}), isFull: false, clock, start };
    const report = await publish(workspace, engine, project, publication);
    const batches = await engine.read((reader) => readRecords(reader, BATCHES));
    const { source, file, received, standing, removed } = findBatch(batches, id);
    if (removed?.expired) {
      report.warnings.push({
        place: { file },
        cause: `The decision does not reach its ${counted(removed.expired, "expired row")}.`,
        remedy: "What models have made of them stays as it is.",
      });
    }
    const hasSource = project.sources.has(source);
    return { ...report, batch: { id, source, file, received, standing }, hasSource };
  });
}

function findBatch(batches: readonly Batch[], named: BatchName): Batch {
  const isNamed = ({ id, file }: Batch) =>
    typeof named === "number" ? id === named : `/${file}`.endsWith(`/${named}`);
  const [batch, ...others] = batches.filter(isNamed);
  const listing = `"tallyhouse ledger --batches" lists them.`;
  if (!batch) {
    const which = typeof named === "number" ? named : `from a file "${named}"`;
    throw usageError({ cause: `There is no batch ${which}.`, remedy: listing });
  }
  if (others.length > 0) {
    const latest = others.at(-1)?.id;
    throw usageError({
      cause: `Several batches came from "${named}", from batch ${batch.id} to batch ${latest}.`,
      remedy: `Give the number of one; ${listing}`,
    });
  }
  return batch;
}
