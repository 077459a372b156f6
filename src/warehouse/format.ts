import type { Engine, Reader, Writer } from "../engine/engine.js";
import { type Problem, TallyhouseError } from "../support/problem.js";
import { BATCHES, FILES, REJECTS } from "./batches.js";
import { EXPORTS } from "./exports.js";
import { IMAGES, POSITIONS } from "./images.js";
import { createRecordTable } from "./records.js";
import { ERASURES, PINS } from "./removals.js";
import { CHECKS, FACTS, FAILURES, RUNS, readFact, TABLES, writeFact } from "./state.js";
import { LABELS, STREAMS } from "./streams.js";

/** Step n turns stored format n into n + 1. Format 0 is an empty database, and 1 has `FACTS`. */
export type Migrations = readonly ((writer: Writer) => Promise<void>)[];

const MIGRATIONS: Migrations = [createMetaTables];

export const FORMAT = MIGRATIONS.length;

async function createMetaTables(writer: Writer): Promise<void> {
  await createRecordTable(writer, FACTS);
  await createRecordTable(writer, RUNS);
  await createRecordTable(writer, FILES);
  await createRecordTable(writer, POSITIONS);
  await createRecordTable(writer, IMAGES);
  await createRecordTable(writer, STREAMS);
  await createRecordTable(writer, LABELS);
  await createRecordTable(writer, BATCHES);
  await createRecordTable(writer, REJECTS);
  await createRecordTable(writer, TABLES);
  await createRecordTable(writer, FAILURES);
  await createRecordTable(writer, CHECKS);
  await createRecordTable(writer, EXPORTS);
  await createRecordTable(writer, ERASURES);
  await createRecordTable(writer, PINS);
}

/** Damaged, or from a newer release. Only `restore` can go on from here. */
export class UnusableWarehouse extends TallyhouseError {
  constructor(problem: Problem) {
    super("failure", [problem]);
  }
}

/** Refuses a format that this release does not know. */
export async function storedFormat(reader: Reader, newest = FORMAT): Promise<number> {
  const isEmpty = !(await reader.tables()).includes(FACTS.name);
  const format = isEmpty ? 0 : Number(await readFact(reader, "format"));
  if (!(format <= newest)) {
    throw new UnusableWarehouse({
      cause: `The warehouse has the stored format ${format}, but this Tallyhouse knows only up to ${newest}.`,
      remedy: "A newer release wrote it. Upgrade Tallyhouse; nothing was changed.",
    });
  }
  return format;
}

/** Brings the warehouse to the current format, in one commit. */
export function migrate(engine: Engine, all = MIGRATIONS): Promise<void> {
  return engine.write(async (writer) => {
    const steps = all.slice(await storedFormat(writer, all.length));
    for (const step of steps) {
      await step(writer);
    }
    if (steps.length > 0) {
      await writeFact(writer, "format", String(all.length));
    }
  });
}
