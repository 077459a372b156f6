// Has the engine bind all of a project's SQL against empty stand-ins, to find mistakes without data.
import { checkSql } from "../../build/check-sql.js";
import { bindModel, selectSlicesOf, sliceColumns } from "../../build/model-sql.js";
import { contentOf, tablesOfExport } from "../../export/content.js";
import { columnsOfTable } from "../../ingest/tables.js";
import { compileMetrics } from "../../metrics/compile.js";
import { basesOf, declaredDimensions, tablesOf, toQuestion } from "../../metrics/request.js";
import type { Ground } from "../../metrics/scope.js";
import {
  type Export,
  isModel,
  type Metric,
  type Model,
  type Table,
} from "../../project/project.js";
import { tokenize } from "../../sql/tokens.js";
import { type Column, namesOf } from "../../sql/types.js";
import { type Place, type Problem, TallyhouseError } from "../../support/problem.js";
import { suggest } from "../../support/words.js";
import type { Context } from "../../warehouse/context.js";
import { bindForecast } from "./bind-forecast.js";
import { mistakesInJoins } from "./bind-joins.js";
import { bindSource } from "./bind-source.js";
import { attempt, type Binding, standIn } from "./binding.js";
import { bindEach, type Readers } from "./side-by-side.js";

/** What reads a table with a mistake is passed over, so that each mistake is reported once. */
export async function bindProject(readers: Readers, context: Context): Promise<Binding> {
  const { project } = context;
  const binding: Binding = { reader: readers[0], context, problems: [], columns: new Map() };
  const areBound = (names: readonly string[]) => names.every((name) => binding.columns.has(name));
  async function bindTable(own: Binding, table: Table): Promise<void> {
    if (!isModel(table)) {
      own.columns.set(table.name, columnsOfTable(table));
    } else if (areBound(table.reads)) {
      await bindOneModel(own, table);
    }
  }
  const broken = new Set<Metric>();
  async function bindIfSound(own: Binding, metric: Metric): Promise<void> {
    const bases = basesOf(project, metric);
    const canBind = areBound(bases.flatMap(tablesOf)) && !bases.some((base) => broken.has(base));
    if (canBind && !(await bindMetric(own, metric))) {
      broken.add(metric);
    }
  }
  const inputsOf = ({ reads }: Table) => reads.map((name) => project.tables.get(name));
  await bindEach(binding, readers, project.tables.values(), bindTable, inputsOf);
  await bindEach(binding, readers, project.sources.values(), bindSource);
  await bindEach(binding, readers, project.tables.values(), bindChecks);
  await bindEach(binding, readers, project.metrics.values(), bindIfSound, (metric) =>
    basesOf(project, metric),
  );
  for (const own of binding.problems.length === 0 ? project.exports.values() : []) {
    await bindExport(binding, own);
  }
  return binding;
}

function groundOf(binding: Binding): Ground {
  const { reader, context, columns } = binding;
  return { reader, context, columns, resolve: (name) => standIn(binding, name) };
}

function bindExport(binding: Binding, own: Export): Promise<boolean> {
  const { context, columns } = binding;
  return attempt(binding, own.at(own.model ? "model" : "metrics"), async () => {
    if (tablesOfExport(context.project, own).every((name) => columns.has(name))) {
      await contentOf(groundOf(binding), own);
    }
  });
}

async function bindOneModel(binding: Binding, model: Model): Promise<void> {
  const { reader, context, problems } = binding;
  const { file } = model.at();
  await attempt(
    binding,
    model.isGenerated ? model.at() : ({ line }) => (line === undefined ? { file } : { file, line }),
    async () => {
      const { columns } = await bindModel(reader, context, model, (name) => standIn(binding, name));
      const mistakes = mistakesInColumns(model, columns);
      problems.push(...mistakes);
      if (mistakes.length === 0) {
        binding.columns.set(model.name, columns);
      }
    },
  );
  const columns = binding.columns.get(model.name);
  for (const input of Object.keys(model.inputs)) {
    const rows = standIn(binding, input);
    const selects =
      columns && rows
        ? selectSlicesOf(context, model, sliceColumns(model, columns), input, rows)
        : [];
    for (const sql of selects) {
      await attempt(binding, model.at("inputs", input), () => reader.describe(sql));
    }
  }
}

function mistakesInColumns(model: Model, columns: readonly Column[]): Problem[] {
  const names = namesOf(columns).map((name) => name.toLowerCase());
  const twice = names.filter((name, at) => names.indexOf(name) < at);
  const reserved = names.filter((name) =>
    ["_sign", "_net", "_version", "_time", "_until", "_counts"].includes(name),
  );
  const unknown = (["key", "slice"] as const).flatMap((setting) =>
    model[setting]
      .filter((name) => !names.includes(name.toLowerCase()))
      .map((name) => ({
        place: model.at(setting),
        cause: `The model gives no column "${name}".`,
        remedy: suggest(name, names, "Select it, or correct the name."),
      })),
  );
  const rename = (cause: string) => ({
    place: model.at(),
    cause,
    remedy: "Give it another name with as.",
  });
  return [
    ...twice.map((name) => rename(`The model gives the column "${name}" twice.`)),
    ...reserved.map((name) => rename(`The column name "${name}" is reserved.`)),
    ...unknown,
  ];
}

async function bindChecks(binding: Binding, table: Table): Promise<void> {
  const { reader, context, columns, problems } = binding;
  // The check of a key needs only its columns, which have been looked for.
  for (const check of table.checks) {
    const { references, forecast } = check;
    const key = references && (references.key ?? context.project.tables.get(references.table)?.key);
    if (references && key && key.length !== references.columns.length) {
      const cause = `The columns do not pair up with the key of ${references.table} (${key.join(", ") || "it has none"}).`;
      problems.push({
        place: check.at("references"),
        cause,
        remedy: "Name the columns to match under key.",
      });
    } else if ([table.name, ...check.reads].every((name) => columns.has(name))) {
      await attempt(binding, check.at(), () =>
        forecast
          ? bindForecast(groundOf(binding), table, forecast)
          : reader.describe(checkSql(context, table, check, (name) => standIn(binding, name))),
      );
    }
  }
}

function bindMetric(binding: Binding, metric: Metric): Promise<boolean> {
  const { reader, context } = binding;
  const ground = groundOf(binding);
  const by = metric.kind === "base" ? declaredDimensions(metric) : [];
  const question = toQuestion(context.project, { metrics: [metric.name], by });
  return attempt(
    binding,
    ({ message }) => placeOfMistake(metric, message),
    async () => {
      const mistakes = metric.kind === "base" ? await mistakesInJoins(ground, metric) : [];
      if (mistakes.length > 0) {
        throw new TallyhouseError("usage", mistakes);
      }
      await reader.describe(await compileMetrics(ground, question));
    },
  );
}

/** A metric is bound as one query, so the key at fault is told by the name that the engine quotes. */
function placeOfMistake(metric: Metric, message: string): Place {
  if (metric.kind === "formula") {
    return metric.at("formula");
  }
  const quoted = /"([^"]+)"/.exec(message)?.[1]?.toLowerCase();
  const pieces = [
    { path: [metric.aggregate], sql: metric.of.join() },
    { path: ["where"], sql: metric.where ?? "" },
    { path: ["time"], sql: "time" in metric.timing ? metric.timing.time : "" },
    ...Object.entries(metric.dimensions).map(([name, { column }]) => ({
      path: ["dimensions", name],
      sql: column,
    })),
  ];
  const piece = pieces.find(({ sql }) => tokenize(sql).some(({ name }) => name === quoted));
  return metric.at(...(piece?.path ?? []));
}
