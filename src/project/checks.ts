import { known, unique } from "../support/collections.js";
import { withParts, withUpstream } from "./graph.js";
import { expectAmong, expectTable, inspectRowSql, inspectSql, type Loading } from "./loading.js";
import type { Check, Project } from "./project.js";
import { CHECK_KINDS, type CheckFile } from "./schemas/check.js";
import type { Locate } from "./yaml-file.js";

/** The name of the check that a model's key brings. */
export const UNIQUE_KEY = "unique_key";

export function loadChecks(loading: Loading, files: readonly CheckFile[], owner: Locate): Check[] {
  const checks: Check[] = [];
  for (const [index, file] of files.entries()) {
    const at: Locate = (...path) => owner("checks", index, ...path);
    const kinds = CHECK_KINDS.filter((kind) => file[kind] !== undefined);
    if (kinds.length !== 1) {
      const cause = `The check "${file.name}" must test exactly one thing.`;
      const remedy = `Give it one of: ${CHECK_KINDS.join(", ")}.`;
      loading.problems.push({ place: at(), cause, remedy });
    } else if (file.name === UNIQUE_KEY || checks.some(({ name }) => name === file.name)) {
      const cause = `There are two checks named "${file.name}".`;
      loading.problems.push({ place: at("name"), cause, remedy: "Rename one." });
    } else {
      checks.push({ ...file, reads: tablesReadBy(loading, file, at), at });
    }
  }
  return checks;
}

function tablesReadBy(loading: Loading, check: CheckFile, at: Locate): string[] {
  const { expect, query, total, freshness, forecast, references } = check;
  if (references) {
    expectTable(loading, references.table, at("references", "table"));
    return [references.table];
  }
  inspectRowSql(loading, forecast?.by ?? "", at("forecast", "by"));
  inspectRowSql(loading, forecast?.of ?? "", at("forecast", "of"));
  const pieces = [expect, query, total?.of, total?.equals, freshness?.column];
  return unique(pieces.flatMap((sql) => (sql ? inspectSql(loading, sql, at()) : [])));
}

/** Metrics are loaded after the tables, so only now can a check be told what its metric reads. */
export function linkMetricChecks(loading: Loading, project: Project): void {
  // A metric that is missing may be one whose own mistake is already reported.
  const isComplete = loading.problems.length === 0;
  const names = [...project.metrics.keys()];
  for (const table of project.tables.values()) {
    for (const check of table.checks) {
      const metric = check.forecast?.metric;
      const place = check.at("forecast", "metric");
      if (metric === undefined || !isComplete) {
        continue;
      }
      if (!expectAmong(loading, "metric", metric, names, place)) {
        continue;
      }
      const parts = withParts(project, known(project.metrics, metric));
      const bases = parts.filter((part) => part.kind === "base");
      const models = unique(bases.map(({ model }) => model));
      const joined = bases.flatMap(({ dimensions }) => Object.values(dimensions));
      check.reads = unique([...models, ...joined.flatMap((dimension) => dimension.table ?? [])]);
      if (!withUpstream(project, check.reads).has(table.name)) {
        const cause = `${metric} is not made from ${table.name}, so this check cannot guard it.`;
        loading.problems.push({ place, cause, remedy: `Move it to ${models.join(" or ")}.` });
      }
    }
  }
}
