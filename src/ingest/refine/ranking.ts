// Which of a key's rows wins.
import type { Writer } from "../../engine/engine.js";
import {
  canLoseRows,
  type Source,
  type SourceColumn,
  takesDeletions,
} from "../../project/project.js";
import { unionAll } from "../../sql/clauses.js";
import { identifier, identifiers } from "../../sql/quote.js";
import { namesOf } from "../../sql/types.js";
import { BATCHES } from "../../warehouse/batches.js";
import type { Context } from "../../warehouse/context.js";
import { arrivalColumns, contenderList, hasFate, IS_REMOVAL, isUnchanged } from "../tables.js";
import { defaultOf, takesDefaultLate } from "./typing.js";

/** Later than any batch. */
const PRESENT_ERA = Number.MAX_SAFE_INTEGER;

export const REMOVES = `coalesce(${IS_REMOVAL}, false)`;
const IS_GONE = "_deletes or _ended_by is not null";
const BEFORE = "rows between unbounded preceding and 1 preceding";
const ONWARDS = "rows between current row and unbounded following";

function hasLives(source: Source): boolean {
  return source.deleted !== undefined && source.keep !== "latest";
}

/** By version, then by arrival. A row without a version loses, whichever end wins. */
function byVersion(
  { version }: Source,
  direction: "asc" | "desc",
  nulls: "first" | "last",
): string[] {
  const arrival = ["_batch", "_part", "_line"].map((name) => `${name} ${direction}`);
  return version === undefined
    ? arrival
    : [`${identifier(version)} ${direction} nulls ${nulls}`, ...arrival];
}

/** The order in which a key's rows took effect. */
export function inSequence(source: Source): string {
  const era = canLoseRows(source) ? ["_era"] : [];
  const span = takesDeletions(source) ? ["_span", REMOVES] : [];
  return [...era, ...span, ...byVersion(source, "asc", "first")].join(", ");
}

/**
 * A deleting event ends all that came before it, whatever its version, and what comes after starts a
 * new `_span`. A row of another feed knows nothing of that order, so its version places it.
 */
function spanOf(source: Source, byKey: string): string {
  if (!takesDeletions(source)) {
    return "0";
  }
  const removals = `count(case when ${REMOVES} then 1 end)`;
  const byArrival = `${removals} over (${byKey} order by _batch, _part, _line ${BEFORE})`;
  if (source.version === undefined) {
    return byArrival;
  }
  const version = identifier(source.version);
  const removedAt = `case when ${REMOVES} then ${version} end`;
  const removed = `max(${removedAt}) over (${byKey})`;
  const all = `${removals} over (${byKey})`;
  const ownToCome = `${removals} over (${byKey}, _feed order by _batch, _part, _line ${ONWARDS})`;
  return `
    case
      when max(${removedAt}) over (${byKey}, _feed) = ${removed} then ${all} - ${ownToCome}
      when ${version} > ${removed} then ${all}
      when ${version} <= ${removed} then least(${byArrival}, ${all} - 1)
      else ${byArrival}
    end`;
}

/** Adds `_feed`, where `spanOf` needs it. */
function withFeeds(source: Source, contenders: string): string {
  if (!takesDeletions(source) || source.version === undefined) {
    return contenders;
  }
  return `(
    select contenders.*, batches.feed as _feed
    from ${contenders} as contenders
    left join ${BATCHES.name} as batches on batches.id = contenders._batch
  )`;
}

/**
 * Adds what a deletion does to the order. A key that returns after a snapshot ended it starts a new
 * `_era`, and one that returns after a deleting row a new `_life`. Nothing older carries over.
 */
export function withErasAndLives(source: Source, contenders: string): string {
  const byKey = `partition by ${identifiers(source.key)}`;
  const era = canLoseRows(source)
    ? `case when _ended_by <= max(_batch) over (${byKey}) then _ended_by else ${PRESENT_ERA} end`
    : "0";
  const life = hasLives(source)
    ? `count(case when _deletes then 1 end) over (${byKey} order by ${inSequence(source)} ${BEFORE})`
    : "0";
  return `(
    select *, ${life} as _life
    from (
      select *, ${era} as _era, ${spanOf(source, byKey)} as _span
      from ${withFeeds(source, contenders)} as contenders
    ) as with_eras
  )`;
}

function soFar(source: Source): string {
  return `(
    partition by ${identifiers(source.key)}, _era, _span, _life
    order by ${inSequence(source)}
    rows between unbounded preceding and current row)`;
}

function mayLeaveOut(source: Source): boolean {
  return source.feeds.some(({ format }) => format === "debezium");
}

/** A text that Debezium left out is that of the row before, even if that is NULL. */
function withLeftOut({ dialect }: Context, source: Source, column: SourceColumn): string {
  const name = identifier(column.name);
  if (!mayLeaveOut(source) || column.type.kind !== "text" || source.key.includes(column.name)) {
    return name;
  }
  const given = `case when not ${isUnchanged(column.name)} then array[${name}] end`;
  return `(${dialect.lastKnown(given)} over ${soFar(source)})[1]`;
}

/** SQL for each column's value once the row has taken effect, over `withErasAndLives`. */
export function effectiveValues(context: Context, source: Source): string[] {
  const window = soFar(source);
  return source.columns.map((column) => {
    const name = identifier(column.name);
    return takesDefaultLate(source, column)
      ? `coalesce(${context.dialect.lastKnown(name)} over ${window}, ${defaultOf(context, column)})`
      : name;
  });
}

function winnerFirst(source: Source): string {
  // Where rows end one by one and not by their key, a key lives on in any row that is left.
  const endsByRow = source.feeds.every((feed) => feed.cursor !== undefined);
  const era = [
    ...(canLoseRows(source) ? ["_era desc"] : []),
    ...(endsByRow ? ["_ended_by is null desc"] : []),
    ...(takesDeletions(source) ? ["_span desc", `${REMOVES} desc`] : []),
  ];
  if (source.keep !== "earliest") {
    return [...era, "_is_alias", ...byVersion(source, "desc", "last")].join(", ");
  }
  const life = hasLives(source) ? ["_life desc", "_deletes desc"] : [];
  return [...era, ...life, ...byVersion(source, "asc", "last")].join(", ");
}

/** Gives each contender its fate. `contenders` has `_is_alias`, and all rows that matter of its keys. */
export function selectRanked(context: Context, source: Source, contenders: string): string {
  const list = contenderList(source);
  if (source.key.length === 0) {
    const fate = `case when ${IS_GONE} then 'deleted' else 'kept' end`;
    return `select ${list}, ${fate} as _fate from ${contenders} as contenders`;
  }
  const merges = source.keep === "latest_non_null";
  const rank = `row_number() over (partition by ${identifiers(source.key)} order by ${winnerFirst(source)})`;
  const fate = `case when ${rank} > 1 then 'duplicate' when ${IS_GONE} then 'deleted' else '${merges ? "merged" : "kept"}' end`;
  const ordered = withErasAndLives(source, contenders);
  const arrival = identifiers(namesOf(arrivalColumns(source)));
  if (!merges) {
    const filled = source.columns.map(
      (column) => `${withLeftOut(context, source, column)} as ${identifier(column.name)}`,
    );
    return `select ${arrival}, ${filled.join(", ")}, ${fate} as _fate from ${ordered} as ordered`;
  }
  const values = effectiveValues(context, source);
  return `
    with ranked as (
      select ${list}, ${fate} as _fate, ${values.map((sql, at) => `${sql} as _value_${at}`).join(", ")}
      from ${ordered} as ordered
    )
    ${unionAll([
      `select ${list}, _fate from ranked`,
      `select ${arrival}, ${values.map((_, at) => `_value_${at}`).join(", ")}, 'kept' from ranked where _fate = 'merged'`,
    ])}`;
}

/** Whether ranking changes nothing of a row but its fate. */
export function canRankInPlace(source: Source): boolean {
  return source.key.length > 0 && source.keep !== "latest_non_null" && !mayLeaveOut(source);
}

/**
 * Selects what `selectRanked` does, but sorts only the rows that may share their key. The order of
 * arrival, which is roughly that of time, is then the order of the stored rows.
 */
export async function rankInPlace(
  writer: Writer,
  context: Context,
  source: Source,
  contenders: string,
): Promise<string> {
  const digest = context.dialect.hash(source.key.map(identifier));
  const shared = await writer.stage(`
    select ${digest} as digest from ${contenders} as contenders
    group by 1
    having count(*) > 1`);
  const rivals = `(
    select * from ${contenders} as contenders
    where ${digest} in (select digest from ${shared.table})
  )`;
  const losers = await writer.stage(`
    select _part as _lost_part, _line as _lost_line
    from (${selectRanked(context, source, rivals)}) as ranked
    where ${hasFate("duplicate")}`);
  return `
    select
      ${contenderList(source)},
      case
        when _lost_line is not null then 'duplicate'
        when ${IS_GONE} then 'deleted'
        else 'kept'
      end as _fate
    from ${contenders} as contenders
    left join ${losers.table} as losers on _lost_part = _part and _lost_line = _line`;
}
