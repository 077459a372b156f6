// The rows and columns of an export, whatever its target.

import { compileMetrics } from "../metrics/compile.js";
import { type Question, tablesOf, toQuestion } from "../metrics/request.js";
import { type Ground, relationOf } from "../metrics/scope.js";
import type { Export, Project } from "../project/project.js";
import { firstDayKept, mistakeInTime } from "../project/retention.js";
import { bracketed } from "../sql/clauses.js";
import { dateLiteral, identifier } from "../sql/quote.js";
import { type Column, namesOf } from "../sql/types.js";
import { groupBy, known, unique } from "../support/collections.js";
import { usageError } from "../support/problem.js";
import { suggest } from "../support/words.js";

export interface ExportColumn extends Column {
  /** Its name in SQL over the content. `name` is the target's. */
  cell: string;
  isKey: boolean;
  mayRound: boolean;
}

export interface Content {
  columns: ExportColumn[];
  /** A relation of the cells of the rows that the target is to have. */
  rows: string;
  /** The same for the rows that are past retention, with their `_day`. */
  expired: string | undefined;
}

export function questionOf(project: Project, { metrics = [], by, where }: Export): Question {
  return toQuestion(project, { metrics, by, where });
}

/** The tables and views that it reads. */
export function tablesOfExport(project: Project, own: Export): string[] {
  return own.model === undefined
    ? unique(questionOf(project, own).bases.flatMap(tablesOf))
    : [own.model];
}

export async function contentOf(ground: Ground, own: Export): Promise<Content> {
  const { reader, context } = ground;
  const origin =
    own.model === undefined
      ? bracketed(await compileMetrics(ground, questionOf(context.project, own)))
      : relationOf(ground, own.model);
  const given = await reader.describe(`select * from ${origin} as origin`);
  const chosen = chooseColumns(context.project, own, given);
  const cells = chosen.map(({ from, column }) => {
    const name = identifier(from.name);
    const value = from.kind === "other" ? context.dialect.asText(name, from.type) : name;
    return `${value} as ${column.cell}`;
  });
  const select = (list: string[], condition: string) =>
    `(select ${list.join(", ")} from ${origin} as origin where ${condition})`;
  const columns = chosen.map(({ column }) => column);
  if (!own.retain) {
    return { columns, rows: select(cells, "true"), expired: undefined };
  }
  const time = find(own, given, own.retain.by, "retain", "by");
  const mistake = mistakeInTime(own.retain, [time], own.at);
  if (mistake) {
    throw usageError(mistake);
  }
  const day = `cast(${identifier(time.name)} as date)`;
  const firstDay = dateLiteral(firstDayKept(own.retain, context.asOf));
  return {
    columns,
    rows: select(cells, `${day} >= ${firstDay} or ${day} is null`),
    expired: select([...cells, `${day} as _day`], `${day} < ${firstDay}`),
  };
}

function find(own: Export, given: readonly Column[], name: string, ...path: string[]): Column {
  const column = given.find((one) => one.name.toLowerCase() === name.toLowerCase());
  if (!column) {
    const remedy = suggest(name, namesOf(given), "Correct the name.");
    throw usageError({
      place: own.at(...path),
      cause: `The export has no column "${name}".`,
      remedy,
    });
  }
  return column;
}

function chooseColumns(project: Project, own: Export, given: readonly Column[]) {
  const { model, to, at } = own;
  const usualKey = model === undefined ? (own.by ?? []) : known(project.tables, model).key;
  const key = (own.key ?? usualKey).map((name) => find(own, given, name, "key"));
  const rounded = own.round.map((name) => find(own, given, name, "round"));
  const renamed = new Map(
    Object.entries(own.columns).map(([name, other]) => [
      find(own, given, name, "columns", name),
      other,
    ]),
  );
  const kept = given.filter((column) => renamed.get(column) !== null);
  const others = kept.filter((column) => !key.includes(column));
  const chosen = kept.map((from) => {
    const isKey = key.includes(from);
    // A metric's name has a dot, which a report's SQL would have to quote.
    const usualName = "table" in to ? from.name.replaceAll(".", "_") : from.name;
    const column: ExportColumn = {
      ...(from.kind === "other" ? { kind: "text", type: "varchar" } : from),
      name: renamed.get(from) ?? usualName,
      cell: isKey ? `k${key.indexOf(from)}` : `v${others.indexOf(from)}`,
      isKey,
      mayRound: rounded.includes(from),
    };
    return { from, column };
  });

  const twins = groupBy(chosen, ({ column }) => column.name.toLowerCase()).find(([, two]) => two);
  if (twins) {
    const cause = `Two columns would be called "${twins[0].column.name}".`;
    throw usageError({ place: at("columns"), cause, remedy: "Rename one under columns." });
  }
  if ("table" in to && (key.length === 0 || key.some((column) => !kept.includes(column)))) {
    const cause = "Only changes are sent to a table, so its rows need a key.";
    throw usageError({ place: at("key"), cause, remedy: "Name exported columns under key." });
  }
  const roundedKey = key.find((column) => rounded.includes(column));
  if (roundedKey) {
    const cause = `Rounding the key "${roundedKey.name}" could make one row of two.`;
    throw usageError({ place: at("round"), cause, remedy: "Round it in the model." });
  }
  return chosen;
}

export function cellsOf(columns: readonly ExportColumn[]): string[] {
  return columns.map(({ cell }) => cell);
}

export function keyOf<Some extends { isKey: boolean }>(columns: readonly Some[]): Some[] {
  return columns.filter(({ isKey }) => isKey);
}

/** As the key lists them, which need not be the order of the columns. */
export function keyInOrder<Some extends ExportColumn>(columns: readonly Some[]): Some[] {
  return keyOf(columns).sort((one, other) =>
    one.cell.localeCompare(other.cell, "en", { numeric: true }),
  );
}

/** Names a row, as in `day 2026-03-01, site "S1"`, from its cells. */
export function describeRow(
  columns: readonly ExportColumn[],
  row: Record<string, unknown>,
): string {
  const parts = keyOf(columns).map(({ name, kind, cell }) => {
    const value = row[cell] ?? null;
    return `${name} ${kind === "text" && value !== null ? JSON.stringify(value) : (value ?? "NULL")}`;
  });
  return `the row of ${parts.join(", ")}`;
}
