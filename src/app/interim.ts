// A publish between runs, for a new clock or a stream's rows.
import type { PassOptions } from "../build/pass.js";
import { buildAndPublish, type Published } from "../build/publish.js";
import type { Engine, Writer } from "../engine/engine.js";
import type { Context } from "../warehouse/context.js";
import { addRecords, removeRecords } from "../warehouse/records.js";
import { CHECKS, nextRunId, RUNS, type Run } from "../warehouse/state.js";
import { noteProject } from "./valid-project.js";

export function publishInterim(
  engine: Engine,
  context: Context,
  last: Run | undefined,
  options: Omit<PassOptions, "run" | "isFull">,
): Promise<Published> {
  const clock = context.asOf;
  const before = last ?? { startedAt: clock, seconds: 0, succeeded: true };
  const run: Run = { ...before, id: nextRunId(last), clock, isInterim: true, isClean: false };
  const pass = { ...options, run: run.id, isFull: false };
  return buildAndPublish(engine, context, pass, async (writer) => {
    await addRecords(writer, RUNS, [run]);
    await (last?.isInterim ? forgetInterim(writer, last) : undefined);
    await noteProject(writer, context.project);
  });
}

/** There may be one each second, so each takes the place of the one before. */
async function forgetInterim(writer: Writer, { id }: Run): Promise<void> {
  await removeRecords(writer, RUNS, [id]);
  const checkOf = `"table" || ' ' || name`;
  const checkedAgain = `select ${checkOf} from ${CHECKS.name} where run > ${id}`;
  const isForgotten = `run not in (select id from ${RUNS.name})`;
  await writer.remove(CHECKS.name, `${isForgotten} and ${checkOf} in (${checkedAgain})`);
}
