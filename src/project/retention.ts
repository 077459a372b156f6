// Which rows `retain` keeps, and what must hold of a table's readers if it is to lose the others.
import { posix } from "node:path";
import { significantTokens } from "../sql/tokens.js";
import { type Column, namesOf } from "../sql/types.js";
import { groupBy } from "../support/collections.js";
import type { Problem } from "../support/problem.js";
import { addDays, addMonths, dayOf } from "../support/time.js";
import { suggest } from "../support/words.js";
import { storedBehind } from "./graph.js";
import {
  type BaseMetric,
  type Check,
  isModel,
  type Model,
  type Project,
  type Table,
} from "./project.js";
import type { Retain } from "./schemas/retain.js";
import type { Locate } from "./yaml-file.js";

type Tables = Pick<Project, "tables">;

export function firstDayKept({ for: { days, months } }: Retain, clock: string): string {
  return dayOf(addDays(addMonths(clock, -months), -days));
}

/** A source's history and rejected rows expire with it. */
export function retainOf(table: Table | undefined): Retain | undefined {
  return table && (isModel(table) ? table.retain : table.source.retain);
}

/** The stored models that read this table, be it through views, and keep what they made of it. */
export function readersOf(project: Tables, name: string): Model[] {
  return [...project.tables.values()]
    .filter(isModel)
    .filter(({ kind, isGenerated }) => kind === "table" && !isGenerated)
    .filter(({ reads }) => storedBehind(project, reads).includes(name));
}

/** The generated models that lose rows with these tables, in build order. */
export function followersOf(project: Tables, names: readonly string[]): Model[] {
  const followers: Model[] = [];
  for (const model of [...project.tables.values()].filter(isModel)) {
    const thinned = [...names, ...namesOf(followers)];
    const inputs = model.isGenerated ? storedBehind(project, model.reads) : [];
    if (inputs.some((input) => thinned.includes(input))) {
      followers.push(model);
    }
  }
  return followers;
}

/** The column of the model's slice that lies on the day of an input's column `by`, if one does. */
export function dayColumnOf(model: Model, input: string, by: string): string | undefined {
  const mappings = model.inputs[input] ?? [];
  return model.slice.find(
    (_, at) => mappings.length > 0 && mappings.every((one) => keepsDay(one[at] ?? "", by)),
  );
}

/** Whether the expiry of a table by its column `by` leaves the metric's later days as they are. */
export function sparesLaterDays(project: Tables, metric: BaseMetric, table: string, by: string) {
  const { timing, model } = metric;
  // Any other metric adds up rows of all days, and a joined row may serve any.
  return (
    timing.kind === "flow" &&
    keepsDay(timing.time, by) &&
    storedBehind(project, [model]).includes(table)
  );
}

/** Whether the SQL gives a time on the same day as the column `by`. */
export function keepsDay(sql: string, by: string): boolean {
  const words = significantTokens(sql).map(({ name }) => name.toLowerCase());
  const column = by.toLowerCase();
  const forms = [
    column,
    `cast ( ${column} as date )`,
    `${column} : : date`,
    `date ( ${column} )`,
    ...["day", "hour", "minute"].map((unit) => `date_trunc ( '${unit}' , ${column} )`),
  ];
  return forms.includes(words.join(" "));
}

export function mistakeInTime(
  { by }: Retain,
  columns: readonly Pick<Column, "name" | "kind">[],
  at: Locate,
): Problem | undefined {
  const place = at("retain", "by");
  const column = columns.find(({ name }) => name.toLowerCase() === by.toLowerCase());
  if (!column) {
    const remedy = suggest(by, namesOf(columns), "Correct the name.");
    return { place, cause: `There is no column "${by}".`, remedy };
  }
  const cause = `Rows cannot expire by "${column.name}", which is ${column.kind}.`;
  const isTime = column.kind === "date" || column.kind === "timestamp";
  return isTime ? undefined : { place, cause, remedy: "Name a date or a timestamp." };
}

export function unslicedReader(model: Model, input: string, by: string): Problem {
  return {
    place: model.at("inputs"),
    cause: `Rows of ${input} expire by ${by}, but ${model.name} is not sliced by that day, so it would lose what it has made of them.`,
    remedy: `Give it "slice: [day]" and the input "${input}: [cast(${by} as date)]", or build it from a model that has. If it needs all days, as a balance does, ${input} cannot have a retain.`,
  };
}

export function mistakesInRetention(project: Tables): Problem[] {
  const tables = [...project.tables.values()];
  if (!tables.some(retainOf)) {
    return [];
  }
  return [
    ...tables.flatMap((table) => mistakesInReaders(project, table)),
    ...tables.flatMap((table) =>
      table.checks.flatMap((check) => mistakeInCheck(project, table, check) ?? []),
    ),
  ];
}

function mistakesInReaders(project: Tables, table: Table): Problem[] {
  const { name, kind, at } = table;
  const retain = retainOf(table);
  if (!retain) {
    return [];
  }
  if (kind === "view") {
    const remedy = "Give retain to the tables that it reads.";
    return [{ place: at("retain"), cause: "A view stores no rows that could expire.", remedy }];
  }
  const readers = readersOf(project, name);
  if (kind === "history" || kind === "rejected") {
    return readers.map((model) => ({
      place: model.at(),
      cause: `${model.name} reads ${name}, whose rows expire with its source's, whatever their own dates.`,
      remedy: `Make it a view, or remove retain from ${table.source.name}.`,
    }));
  }
  return readers
    .filter((model) => dayColumnOf(model, name, retain.by) === undefined)
    .map((model) => unslicedReader(model, name, retain.by));
}

/** Tables are compared on the days that all of them still have, so each must have such a day. */
function mistakeInCheck(project: Tables, owner: Table, check: Check): Problem | undefined {
  const expires = (name: string) => retainOf(project.tables.get(name)) !== undefined;
  const compared = storedBehind(project, [owner.name, ...check.reads]);
  const needed = check.total ? compared : storedBehind(project, check.reads);
  const expiring = check.total || check.references ? needed.find(expires) : undefined;
  if (expiring === undefined) {
    return undefined;
  }
  const readers = namesOf(readersOf(project, expiring));
  const undated = compared.find((name) => !expires(name) && !readers.includes(name));
  return undated === undefined
    ? undefined
    : {
        place: check.at(),
        cause: `The check ${check.name} compares ${undated} with ${expiring}, so it would fail once rows of that expire.`,
        remedy: `Compare it with a model that keeps ${expiring} by day, or write the check as a query over recent days.`,
      };
}

/** Each day's file has the same name in every archive. */
export function sharedArchives({ tables, exports }: Pick<Project, "tables" | "exports">) {
  const stored = [...tables.values()].filter(({ kind }) => kind === "source" || kind === "table");
  const archives = [
    ...stored.map((table) => ({ ...table, folder: retainOf(table)?.archive })),
    ...[...exports.values()].map((own) => ({ ...own, folder: own.retain?.archive })),
  ].filter(({ folder }) => folder !== undefined);
  return groupBy(archives, ({ folder }) => posix.normalize(`${folder}/`)).flatMap(
    ([first, ...others]) =>
      others.map(
        ({ at }): Problem => ({
          place: at("retain", "archive"),
          cause: `${first.name} is archived in this folder already.`,
          remedy: "Give each a folder of its own.",
        }),
      ),
  );
}
