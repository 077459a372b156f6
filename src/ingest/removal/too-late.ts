// What was made of an expired day is final, so a row that comes for it is rejected.
import type { Reader } from "../../engine/engine.js";
import type { Source } from "../../project/project.js";
import { dateLiteral, identifier, identifiers, literal } from "../../sql/quote.js";
import { namesOf } from "../../sql/types.js";
import { failure, type Problem } from "../../support/problem.js";
import { counted } from "../../support/words.js";
import { isAmong } from "../../warehouse/changes.js";
import type { Context } from "../../warehouse/context.js";
import { type Horizon, isPast } from "../../warehouse/removals.js";
import { arrivalColumns, ROW_ID } from "../tables.js";
import { SPARED } from "./pins.js";

const TOO_LATE = "too late:";

/** Holds for a typed row that is rejected for this reason. */
export const IS_TOO_LATE = `coalesce(_reason like '${TOO_LATE}%', false)`;

/** A deletion may have only its key, and for a date nothing or the start of 1970. */
export function isUndatedDeletion(by: string): string {
  return `(_deletes and coalesce(${identifier(by)} < ${dateLiteral("1970-01-02")}, true))`;
}

/** `typed` is as `selectTyped` gives it, and so is the outcome. */
export function rejectingLate(
  { dialect }: Context,
  source: Source,
  horizon: Horizon,
  typed: string,
): string {
  const { by, before } = horizon;
  if (!source.columns.some(({ name }) => name.toLowerCase() === by.toLowerCase())) {
    throw failure({
      place: source.at("columns"),
      cause: `Rows of ${source.name} have expired by "${by}", which is no longer one of its columns.`,
      remedy: "Put the column back, so that rows for those days can be told from new ones.",
    });
  }
  const arrival = namesOf(arrivalColumns(source)).filter((name) => name !== "_ended_by");
  const reason = `${TOO_LATE} the days before ${before} have expired`;
  return `
    select
      ${identifiers([...arrival, ...namesOf(source.columns)])},
      case when _is_late then 'rejected' else _fate end as _fate,
      case when _is_late then ${literal(by)} else _column end as _column,
      case when _is_late then ${literal(reason)} else _reason end as _reason
    from (
      select
        *,
        _fate is null and ${isPast(horizon)} and not ${isUndatedDeletion(by)}
          and not ${isAmong(dialect, ROW_ID, SPARED)} as _is_late
      from (${typed}) as typed
    ) as dated`;
}

/** They hold no batch, since every snapshot may repeat them. So they are told of here. */
export async function lateArrivals(
  reader: Reader,
  source: Source,
  { before }: Horizon,
  typed: string,
): Promise<Problem[]> {
  const [late] = await reader.query<{ total: number }>(
    `select count(*) as total from ${typed} where ${IS_TOO_LATE}`,
  );
  const warning = {
    place: { file: source.name },
    cause: `${counted(late?.total ?? 0, "row")} rejected as too late: the days before ${before} have expired.`,
    remedy: `"tallyhouse rejects ${source.name}" lists them. If that is usual, retain for longer.`,
  };
  return late?.total ? [warning] : [];
}
