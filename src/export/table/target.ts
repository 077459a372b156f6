// Finds or creates the target table, and pairs its columns with the export's by name.
import { type StoredColumn, storedColumnsOf } from "../../connections/capacity.js";
import type { Database } from "../../connections/database.js";
import type { RemoteColumn } from "../../connections/driver.js";
import { listTables, named, quotedTable } from "../../connections/tables.js";
import { type Column, namesOf } from "../../sql/types.js";
import { isGrain } from "../../support/grains.js";
import { failure, type Problem, TallyhouseError } from "../../support/problem.js";
import { nearest } from "../../support/words.js";
import { type ExportColumn, keyInOrder } from "../content.js";
import type { Job } from "../job.js";
import { outboxOf } from "./outbox.js";

export interface Pair extends ExportColumn {
  target: StoredColumn;
}

export interface Target {
  database: Database;
  /** As messages name it. */
  name: string;
  /** Fit for its own system's SQL. */
  table: string;
  pairs: Pair[];
}

const NUMBERS: RemoteColumn["kind"][] = ["integer", "decimal", "double", "single"];
const TIMES: RemoteColumn["kind"][] = ["date", "timestamp", "instant"];

/** Besides text, which takes anything. Whether each value fits is seen later. */
const TAKERS: Record<Column["kind"], RemoteColumn["kind"][]> = {
  // Identifiers are text here, and often numbers there.
  text: ["integer", "decimal", "binary"],
  integer: [...NUMBERS, "boolean"],
  decimal: NUMBERS,
  double: NUMBERS,
  boolean: ["boolean", "integer"],
  date: TIMES,
  timestamp: TIMES,
  other: [],
};

export async function prepareTarget(job: Job, database: Database, wanted: string): Promise<Target> {
  const place = job.own.at("to");
  const name = `${database.connection.name}.${wanted}`;
  let [found] = named(await listTables(database), wanted);
  if (!found) {
    await createTable(job, database, wanted);
    [found] = named(await listTables(database), wanted);
  }
  if (!found?.hasTransactions) {
    throw failure({
      place,
      cause: `${name} is no table with transactions, so a reader could meet half an export.`,
      remedy: "Name a plain table. In MySQL, its engine must be InnoDB.",
    });
  }
  const stored = await storedColumnsOf(database, found);
  const { pairs, problems } = pairColumns(job.content.columns, stored, name);
  if (problems.length > 0) {
    throw new TallyhouseError(
      "failure",
      problems.map((problem) => ({ place, ...problem })),
    );
  }
  return { database, name, table: quotedTable(database.driver.dialect, found), pairs };
}

function pairColumns(
  columns: readonly ExportColumn[],
  stored: readonly StoredColumn[],
  table: string,
) {
  const isSame = (one: { name: string }, other: { name: string }) =>
    one.name.toLowerCase() === other.name.toLowerCase();
  const spare = stored.filter((target) => !columns.some((column) => isSame(column, target)));
  const pairs: Pair[] = [];
  const problems: Problem[] = [];
  for (const column of columns) {
    const target = stored.find((one) => isSame(one, column));
    const near = nearest(column.name, namesOf(spare));
    if (!target) {
      problems.push({
        cause: `${table} has no column "${column.name}".`,
        remedy: near
          ? `If "${near}" is meant, name it under the export's columns.`
          : "Add it there, or set it to null under the export's columns.",
      });
    } else if (target.kind === "text" || TAKERS[column.kind].includes(target.kind)) {
      pairs.push({ ...column, target });
    } else {
      problems.push({
        cause: `The column "${target.name}" is ${target.declared} in ${table}, but ${column.type} in the export.`,
        remedy: "Change its type there, or cast it in the model.",
      });
    }
  }
  for (const { name } of spare.filter(({ isRequired, hasDefault }) => isRequired && !hasDefault)) {
    problems.push({
      cause: `${table} needs a value for "${name}", which the export does not have.`,
      remedy: "Export one under that name, or give the column a default.",
    });
  }
  return { pairs, problems };
}

async function createTable(job: Job, database: Database, wanted: string): Promise<void> {
  const { writing, dialect } = database.driver;
  const { columns } = job.content;
  const key = keyInOrder(columns);
  const gaps = key.map(({ cell }) => `count(*) > count(${cell}) as ${cell}`);
  const [hasNull = {}] = await job.engine.read((reader) =>
    reader.query(`select ${gaps.join(", ")} from ${outboxOf(job, 0).present} as present`),
  );
  const textKeys = key.filter(({ kind }) => kind === "text").length;
  // A primary key takes no NULL, and a metric's dimension may have its first on any day.
  const mayBeNull =
    Object.values(hasNull).includes(true) || job.own.by?.some((name) => !isGrain(name));
  const constraint = mayBeNull ? "unique" : "primary key";
  const definitions = [
    ...columns.map(
      (column) =>
        `${dialect.name(column.name)} ${writing.typeFor(column, column.isKey ? textKeys : 0)}`,
    ),
    `${constraint} (${namesOf(key).map(dialect.name).join(", ")})`,
  ];
  const table = wanted.split(".").map(dialect.name).join(".");
  await database.withLink(async (link) => {
    const options = await writing.tableOptions(link);
    await link.execute(
      `create table if not exists ${table} (${definitions.join(", ")}) ${options}`,
    );
  });
}
