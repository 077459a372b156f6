// One value of a key that holds much of a table. All of its rows are worked through again
// whenever one of them changes.
import { selectSlicesOf, sliceColumns } from "../../build/model-sql.js";
import type { Reader, Row } from "../../engine/engine.js";
import { hasFate, refinedTable } from "../../ingest/tables.js";
import { isGenerated, isModel, type Table } from "../../project/project.js";
import { bracketed, unionAll } from "../../sql/clauses.js";
import { identifier, identifiers, tableName } from "../../sql/quote.js";
import { type Column, namesOf } from "../../sql/types.js";
import { figure, percent } from "../../support/amounts.js";
import { sum } from "../../support/collections.js";
import type { Context } from "../../warehouse/context.js";
import type { TableState } from "../../warehouse/state.js";
import type { Advice, Facts } from "./advice.js";

const FEWEST_ROWS = 50_000;
const LEAST_SHARE = 0.1;
/** Of the other values' average. A promotion day has some five times the rows of others. */
const LEAST_FACTOR = 100;
/** With fewer, there is no usual size. */
const FEWEST_VALUES = 20;

const BUCKETS = 1024;

/** The rows of `input`, each with the `columns` by which a table is kept up. */
interface Probe {
  input: string;
  columns: string[];
  sql: string;
}

interface Counts {
  _rows: number;
  _total: number;
  _values: number;
}

/** Reads the keys of each large table, of those in `sound`. */
export async function skew(
  facts: Facts,
  reader: Reader,
  context: Context,
  sound: ReadonlyMap<string, TableState>,
): Promise<Advice[]> {
  const advice: Advice[] = [];
  const findings = new Map<string, (Row & Counts) | undefined>();
  for (const table of facts.project.tables.values()) {
    const state = sound.get(table.name);
    for (const probe of state ? probesOf(facts, context, table, state.columns) : []) {
      if (!findings.has(probe.sql)) {
        findings.set(probe.sql, await skewedValue(reader, probe));
      }
      const found = findings.get(probe.sql);
      advice.push(...(found ? [aboutValue(facts, table, probe, found)] : []));
    }
  }
  return advice;
}

function probesOf(facts: Facts, context: Context, table: Table, columns: Column[]): Probe[] {
  if (isGenerated(table)) {
    return [];
  }
  if (isModel(table)) {
    const slice = sliceColumns(table, columns);
    return Object.keys(table.inputs)
      .filter((input) => (facts.measured.get(input)?.rows ?? 0) >= FEWEST_ROWS)
      .map((input) => ({
        input,
        columns: namesOf(slice),
        sql: unionAll(selectSlicesOf(context, table, slice, input, tableName(input))),
      }));
  }
  const { name } = table.source;
  const own = facts.batches.filter(({ source }) => source === name);
  const isLarge = sum(own.map(({ received }) => received)) >= FEWEST_ROWS;
  const sql = `
    select ${identifiers(table.key)} from ${tableName(refinedTable(name))}
    where ${hasFate("kept", "duplicate", "deleted")}`;
  return table.kind === "source" && table.key.length > 0 && isLarge
    ? [{ input: `ods.${name}`, columns: table.key, sql }]
    : [];
}

/** Counting by buckets takes no memory, and rules out most tables before their keys are grouped. */
async function skewedValue(reader: Reader, { columns, sql }: Probe) {
  const largestBy = async (list: string, grouping: string) => {
    const [largest] = await reader.query<Row & Counts>(`
      select *, cast(sum(_rows) over () as bigint) as _total, count(*) over () as _values
      from (
        select ${list}, count(*) as _rows from ${bracketed(sql)} as keyed group by ${grouping}
      ) as counted
      order by _rows desc
      limit 1`);
    const isLarge = largest && largest._rows >= Math.max(FEWEST_ROWS, largest._total * LEAST_SHARE);
    return isLarge ? largest : undefined;
  };
  const bucket = `${reader.dialect.hash(columns.map(identifier))} % ${BUCKETS}`;
  const key = identifiers(columns);
  const found = (await largestBy(`${bucket} as _bucket`, "1")) && (await largestBy(key, key));
  const standsOut =
    found && found._values >= FEWEST_VALUES && found._rows >= usualOf(found) * LEAST_FACTOR;
  return standsOut ? found : undefined;
}

function usualOf({ _rows, _total, _values }: Counts): number {
  return (_total - _rows) / (_values - 1);
}

function aboutValue(facts: Facts, table: Table, probe: Probe, found: Row & Counts): Advice {
  const key = probe.columns
    .map((name) => `${name} = ${found[name] === null ? "NULL" : JSON.stringify(found[name])}`)
    .join(", ");
  const share = found._rows / found._total;
  const [rows, usual] = [figure(found._rows), figure(usualOf(found), 1)];
  return {
    kind: "skew",
    subject: table.name,
    place: table.at(isModel(table) ? "inputs" : "key"),
    evidence: {
      en: `${key} has ${rows} rows of ${probe.input} (${percent(share)}), where others have ${usual} on average. A change of one works through them all.`,
      zh: `${key} 占 ${probe.input} 的 ${rows} 行（${percent(share)}），其他取值平均只有 ${usual} 行。其中任何一行变化，都要重算全部。`,
    },
    fix: isModel(table)
      ? {
          en: "Add a column such as the day to its slice. If these rows add nothing to it, filter them out and map them to a finer value.",
          zh: "在 slice 中增加一列（如日期）。若这些行对结果没有贡献，请过滤掉，并映射到更细的取值。",
        }
      : {
          en: "Only one of these rows is kept. If the value is a placeholder, reject it with a rule, or add a column to the key.",
          zh: "这些行中只会保留一行。若该值是占位符，请用规则拒收，或为主键增加一列。",
        },
    saves: { seconds: (facts.measured.get(table.name)?.use.seconds ?? 0) * share, bytes: 0 },
  };
}
