// Brings a table of a database up to an export's rows.
import type { Database } from "../../connections/database.js";
import { isWithinHours, outsideHours } from "../../connections/limits.js";
import type { Reader } from "../../engine/engine.js";
import { failure } from "../../support/problem.js";
import { counted, sentence } from "../../support/words.js";
import type { ExportState } from "../../warehouse/exports.js";
import type { Job, Sending } from "../job.js";
import { findCulprit } from "./culprit.js";
import { refuseMisfits } from "./fit.js";
import { confirm, noteChanges, outboxOf } from "./outbox.js";
import { expectationOf, sealOf } from "./read-back.js";
import { send } from "./send.js";
import { prepareTarget, type Target } from "./target.js";
import { RefusedTuples } from "./tuples.js";

/** Gives nothing if the table needed nothing. */
export async function exportToTable(
  job: Job,
  database: Database,
  table: string,
  before: ExportState,
): Promise<Sending | undefined> {
  const { engine, project, own } = job;
  const place = own.at("to");
  const state = await noteChanges(job, before);
  if (!isWithinHours(database.connection, project.timezone)) {
    job.warn(outsideHours(`${database.connection.name}.${table}`, place));
    return undefined;
  }
  const target = await prepareTarget(job, database, table);
  const isAsLeft = state.seal === (await database.withLink((link) => sealOf(link, target))).seal;
  const isWhole = !isAsLeft || job.isFull || (own.other_rows === "delete" && state.others > 0);
  if (!isWhole && state.latest === state.confirmed) {
    warnOfOthers(job, target, state);
    return undefined;
  }
  // With other columns the seal is another, and so it is after an export whose end was not seen.
  const wasSettled = before.latest === before.confirmed && before.layout === state.layout;
  if (!isAsLeft && wasSettled && state.seal !== null) {
    const cause = `${target.name} is not as the last export left it, so all its rows were sent again.`;
    job.warn({
      place,
      cause,
      remedy:
        "That is right after a restore. Otherwise, let nothing else write the exported columns.",
    });
  }

  const { due } = outboxOf(job, isWhole ? 0 : state.confirmed);
  const deletesOthers = isWhole && own.other_rows === "delete";
  const sent = await engine.read((reader) => sendChecked(reader, job, target, due, deletesOthers));
  warnOfOthers(job, target, await confirm(job, state, sent));
  return { target: target.name, written: sent.written, deleted: sent.deleted };
}

function warnOfOthers({ own, warn }: Job, { name }: Target, { others }: ExportState): void {
  if (others > 0 && own.other_rows === undefined) {
    warn({
      place: own.at("to"),
      cause: `${name} also holds ${counted(others, "row")} that the export does not have.`,
      remedy: 'Give the export "other_rows: delete" to be rid of them, or "other_rows: keep".',
    });
  }
}

async function sendChecked(
  reader: Reader,
  job: Job,
  target: Target,
  due: string,
  deletesOthers: boolean,
) {
  const place = job.own.at("to");
  await refuseMisfits(reader, job, target, due);
  const expected = await expectationOf(reader, target, due, place);
  try {
    const sent = await target.database.withLink((link) =>
      send(reader, link, target, due, expected, deletesOthers),
    );
    return { ...sent, written: Number(expected.totals.total) };
  } catch (error) {
    const culprit =
      error instanceof RefusedTuples && (await findCulprit(reader, target, due, error));
    if (!culprit) {
      throw error;
    }
    throw failure({
      place,
      cause: `${target.name} cannot take ${culprit.row}: ${sentence(culprit.reason)} Nothing was written.`,
      remedy: "Change the column there, or the value in the model.",
    });
  }
}
