// The rows behind a number, with the file and line that each one's key came from.
import { hasFate, odsTable, placeInOds, refinedTable } from "../ingest/tables.js";
import { withUpstream } from "../project/graph.js";
import { contribution, counts, modelAlias } from "../project/metric-sql.js";
import type { Project, Source } from "../project/project.js";
import { allOf, anyOf, nested, select, selectRows } from "../sql/clauses.js";
import { identifier, identifiers, literal, tableName } from "../sql/quote.js";
import { namesOf } from "../sql/types.js";
import { groupBy, known } from "../support/collections.js";
import { usageError } from "../support/problem.js";
import { BATCHES } from "../warehouse/batches.js";
import { readRecords } from "../warehouse/records.js";
import { membersOf } from "./compile.js";
import { orderTerms } from "./order.js";
import { inRange, isOpenBetween, type Member, timesOf } from "./parts.js";
import type { Question } from "./request.js";
import { columnsOf, dimensionSql, type Ground } from "./scope.js";
import { readAt, windowsOfRange } from "./windows.js";

/** With `columns`, only those are given, which are the model's own or dimensions, and no origin. */
export async function compileDetail(
  published: Ground,
  question: Question,
  columns?: readonly string[],
): Promise<string> {
  const { project, asOf } = published.context;
  const model = known(project.tables, question.bases[0]?.model ?? "");
  const names = namesOf(await columnsOf(published, model.name));
  const source = columns ? undefined : originOf(project, model.name, names);
  const kept =
    source && `(select * from ${tableName(refinedTable(source.name))} where ${hasFate("kept")})`;
  // A source's own rows know their line, with or without a key.
  const isOwn = model.kind === "source";
  const ground = {
    ...published,
    resolve: (name: string) =>
      isOwn && kept && name === model.name ? kept : published.resolve?.(name),
  };

  const [members, others] = groupBy(await membersOf(ground, question), ({ scope, conditions }) => [
    scope.metric.model,
    scope.metric.timing,
    scope.metric.dimensions,
    conditions,
  ]);
  if (!members || others) {
    throw usageError({
      cause: `${members?.[0].scope.metric.name} and ${others?.[0].scope.metric.name} count different rows.`,
      remedy: "Ask for the rows of one at a time.",
    });
  }
  const [{ scope, conditions }] = members;
  const { time, until } = timesOf(scope);
  const added = (columns ?? question.dimensions).filter((name) => !names.includes(name));
  const contributes = anyOf(members.map(isBehindFigure));
  const list = [
    `${modelAlias(scope.metric)}.*`,
    ...added.map((name) => `${dimensionSql(scope, name)} as ${identifier(name)}`),
    ...(time ? [`${time} as _time`] : []),
    ...(until ? [`${until} as _until`] : []),
    `${allOf([...conditions, contributes])} as _counts`,
  ];
  const range = { ...question, grain: undefined, compare: undefined };
  const { balance } = windowsOfRange(range, asOf);
  const during = until
    ? readAt(scope.metric.timing, range, balance).map(({ end }) => isOpenBetween(end, end))
    : inRange("_time", question);
  const all = [...names, ...added];
  const shown = (columns ?? all).map((name) => `detail.${identifier(name)}`);
  const order = [
    ...orderTerms(question.order, columns ?? all, (name) => `detail.${identifier(name)}`),
    ...(time ? ["_time"] : []),
    ...model.key.map((name) => `detail.${identifier(name)}`),
  ];
  const origin = source && kept ? await originJoin(ground, source, kept, isOwn) : undefined;
  return select(
    [...shown, ...(origin?.columns ?? [])],
    nested(select(list, scope.from(list.join())), "detail"),
    origin?.joins ?? "",
    `where ${allOf(["_counts", ...(time ? during : [])])}`,
    order.length > 0 ? `order by ${order.join(", ")}` : "",
  );
}

function isBehindFigure({ scope }: Member): string {
  return scope.metric.per ? counts(scope) : `(${contribution(scope)}) is not null`;
}

/**
 * The nearest source at or above the table whose key is also the table's. For a table without a key,
 * one that it reads itself and whose key is among its columns.
 */
function originOf(project: Project, name: string, columns: string[]): Source | undefined {
  const own = known(project.tables, name);
  const hasKey = own.key.length > 0;
  const key = hasKey ? own.key : columns;
  const candidates = hasKey ? [...withUpstream(project, [name])] : [name, ...own.reads];
  const above = candidates.map((one) => known(project.tables, one));
  const sources = above.flatMap((table) => (table.kind === "source" ? [table] : []));
  const fitting = sources.filter(
    (table) =>
      table.name === name ||
      (table.key.length > 0 && table.key.every((column) => key.includes(column))),
  );
  return fitting.toSorted((one, other) => other.key.length - one.key.length)[0]?.source;
}

async function originJoin({ reader }: Ground, source: Source, kept: string, isOwn: boolean) {
  const batches = await readRecords(
    reader,
    BATCHES,
    `source = ${literal(source.name)} and standing = 'admitted'`,
  );
  const parts = batches.flatMap((batch) => batch.parts.map(({ id, origin }) => [id, origin]));
  const origins = selectRows(
    [
      { name: "_part", type: "bigint" },
      { name: "_origin", type: "varchar" },
    ],
    parts,
  );
  const row = isOwn ? "detail" : "received";
  const sameKey = source.key
    .map(identifier)
    .map((name) => `cast(received.${name} as varchar) = cast(detail.${name} as varchar)`);
  const joins = [
    ...(isOwn
      ? []
      : [
          `left join (select ${identifiers([...source.key, "_part", "_line"])} from ${kept} as kept) as received on ${allOf(sameKey)}`,
        ]),
    `left join (${origins}) as origins on origins._part = ${row}._part`,
  ];
  if (!batches.some((batch) => batch.parts.some(({ events }) => events))) {
    return { columns: ["origins._origin", `${row}._line`], joins: joins.join("\n") };
  }
  const { place, line } = placeInOds({ events: { truncations: [] } });
  joins.push(`
    left join ${tableName(odsTable(source.name))} as ods
      on ods._part = ${row}._part and ods._line = ${row}._line`);
  return {
    columns: [`origins._origin || ${place} as _origin`, `coalesce(${line}, ${row}._line) as _line`],
    joins: joins.join("\n"),
  };
}
