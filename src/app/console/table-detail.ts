// All that is known of one table, apart from its rows.
import { checksOf } from "../../build/check-sql.js";
import { tablesOfExport } from "../../export/content.js";
import { basesOf, tablesOf } from "../../metrics/request.js";
import { isModel, type Metric } from "../../project/project.js";
import { tableName } from "../../sql/quote.js";
import { type Place, Refused } from "../../support/problem.js";
import { suggest } from "../../support/words.js";
import { readStates } from "../../warehouse/state.js";
import type { Published } from "../workspace.js";

export interface TableDetail {
  name: string;
  /** Where it is defined. */
  place: Place;
  /** One of the two. */
  sql: string | null;
  source: string | null;
  slice: string[];
  builtAt: string | null;
  /** NULL if it is not built, or is a view, which could take long to count. */
  rows: number | null;
  checks: { name: string; severity: "block" | "warn"; description?: string | undefined }[];
  metrics: Pick<Metric, "name" | "label">[];
  exports: string[];
}

export async function tableDetail(
  { reader, context: { project } }: Published,
  name: string,
): Promise<TableDetail> {
  const table = project.tables.get(name);
  if (!table) {
    const remedy = suggest(name, [...project.tables.keys()], "Name it as layer.table.");
    throw new Refused("missing", { cause: `There is no table "${name}".`, remedy });
  }
  const state = (await readStates(reader)).get(name);
  const [counted] =
    state && state.kind !== "view"
      ? await reader.query<{ total: number }>(`select count(*) as total from ${tableName(name)}`)
      : [];
  const metrics = [...project.metrics.values()].filter((metric) =>
    basesOf(project, metric).flatMap(tablesOf).includes(name),
  );
  const exports = [...project.exports.values()].filter((own) =>
    tablesOfExport(project, own).includes(name),
  );
  return {
    name,
    place: table.at(),
    sql: isModel(table) ? table.sql.trim() : null,
    source: isModel(table) ? null : table.source.name,
    slice: isModel(table) ? table.slice : [],
    builtAt: state?.builtAt ?? null,
    rows: counted?.total ?? null,
    checks: checksOf(table).map(({ name, severity, description }) => ({
      name,
      severity,
      description,
    })),
    metrics: metrics.map(({ name, label }) => ({ name, label })),
    exports: exports.map((own) => own.name),
  };
}
