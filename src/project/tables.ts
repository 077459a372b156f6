import { identifier } from "../sql/quote.js";
import { definedTwice, type TextFile } from "./folders.js";
import { orderByNeeds } from "./graph.js";
import type { Loading } from "./loading.js";
import { inspectInputs, loadModel, modelFiles } from "./models.js";
import {
  type Check,
  isModel,
  type Model,
  type Project,
  type Source,
  type Table,
} from "./project.js";
import { mistakesInRetention } from "./retention.js";
import { draftSources, loadSource, tableNamesOf, tablesOf } from "./sources.js";

/** Loads the sources and the models, which share one set of names and one graph. */
export function loadTables(
  loading: Loading,
  sourceFiles: readonly TextFile[],
  sqlFiles: readonly TextFile[],
): Pick<Project, "sources" | "tables"> {
  const drafts = draftSources(loading, sourceFiles);
  const definitions = modelFiles(loading, sqlFiles);
  for (const name of [...drafts.flatMap(tableNamesOf), ...definitions.keys()]) {
    loading.tableNames.add(name);
  }

  const tables = new Map<string, Table>();
  const replaced = new Map<string, Source>();
  for (const draft of drafts) {
    const source = loadSource(loading, draft);
    const [file] = draft.files;
    for (const table of source ? tablesOf(source) : []) {
      const rival = definitions.get(table.name);
      if (rival && table.kind === "source" && file.pack && file.pack !== rival.pack) {
        replaced.set(table.name, table.source);
        break;
      }
      if (rival || tables.has(table.name)) {
        const cause = `${table.name} is defined twice.`;
        const twice = { place: table.at(), cause, remedy: "Rename the source." };
        loading.problems.push(rival ? definedTwice(table.name, file, rival) : twice);
        definitions.delete(table.name);
      }
      tables.set(table.name, table);
    }
  }
  for (const [name, file] of definitions) {
    const model = loadModel(loading, name, file);
    const source = replaced.get(name);
    if (model) {
      tables.set(name, source ? standingInFor(source, model) : model);
    }
    if (model && source?.rejected && !definitions.has(`${name}_rejected`)) {
      tables.set(`${name}_rejected`, noneRejectedBy(model));
    }
  }

  const ordered = inBuildOrder(loading, tables);
  const sources = new Map<string, Source>();
  for (const table of ordered.values()) {
    if (isModel(table)) {
      inspectInputs(loading, { tables: ordered }, table);
    } else {
      sources.set(table.source.name, table.source);
    }
  }
  loading.problems.push(...mistakesInRetention({ tables: ordered }));
  return { sources, tables: ordered };
}

/** A model cannot reject rows, so what the source demanded of each row becomes a blocking check. */
function standingInFor(source: Source, model: Model): Model {
  const required = source.columns
    .filter((column) => column.required)
    .map(({ name }) => [`${name}_is_present`, `${identifier(name)} is not null`] as const);
  const demands = [...required, ...Object.entries(source.rules)].map(
    ([name, expect]): Check => ({
      name,
      expect,
      severity: "block",
      reads: [],
      at: () => model.at(),
    }),
  );
  const checks = [...demands, ...source.checks, ...model.checks];
  return {
    ...model,
    // Always stored, because the pack's models follow its changes.
    kind: "table",
    trust_key: false,
    key: source.key.length > 0 ? source.key : model.key,
    checks: [...new Map(checks.map((check) => [check.name, check])).values()],
    standsInFor: source,
  };
}

function noneRejectedBy({ name, at }: Model): Model {
  return {
    ...{
      kind: "view",
      name: `${name}_rejected`,
      sql: `select * from ${name} where false`,
      reads: [name],
      at,
    },
    ...{ key: [], slice: [], inputs: {}, checks: [], trust_key: false },
  };
}

function inBuildOrder(loading: Loading, tables: ReadonlyMap<string, Table>): Map<string, Table> {
  const { order, cycles } = orderByNeeds(
    new Map([...tables.values()].map((table) => [table.name, table.reads])),
  );
  for (const cycle of cycles) {
    loading.problems.push({
      place: tables.get(cycle[0] ?? "")?.at(),
      cause: `These models read each other in a circle: ${cycle.join(" → ")}.`,
      remedy: "Move what they share into a model of its own.",
    });
  }
  const inOrder = order.flatMap((name) => tables.get(name) ?? []);
  return new Map(inOrder.map((table) => [table.name, table]));
}
