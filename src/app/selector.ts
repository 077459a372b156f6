import picomatch from "picomatch";
import { tablesOfExport } from "../export/content.js";
import { exportsOf } from "../export/exports.js";
import { withDownstream, withUpstream } from "../project/graph.js";
import { type Export, isCompanion, type Project, type Source } from "../project/project.js";
import { usageError } from "../support/problem.js";
import { suggest } from "../support/words.js";
import { exportSubject } from "../warehouse/exports.js";

const EXPORT_PREFIX = "exports.";

export interface Work {
  tables: Set<string>;
  exports: Export[];
}

export interface Choice {
  /** Such as `dws.sales`, `orders+` or `exports.*`. Default: everything. */
  select?: string | undefined;
  /** With false, no export is sent. */
  exports?: boolean | undefined;
}

/** The exports are those that the selector names or, if it names none, all that its tables fill. */
export function selectWork(project: Project, { select, exports = true }: Choice): Work {
  const tables = selectTables(project, select);
  const named = select?.split(",").flatMap((term) => exportsNamed(project, term)) ?? [];
  const due = exportsOf(project, tables).filter((one) => named.length === 0 || named.includes(one));
  return { tables, exports: exports ? due : [] };
}

export function sourcesAmong(project: Project, selected: ReadonlySet<string>): Source[] {
  return [...project.sources.values()].filter(({ name }) => selected.has(`dwd.${name}`));
}

/** By the names that a selector has for them. */
export function subjectsOf({ tables, exports }: Work): string[] {
  return [...tables, ...exports.map(({ name }) => EXPORT_PREFIX + name)];
}

/** The table or export whose work has left a failure of this name. */
export function subjectOfFailure(name: string): string {
  return name.replace(/^ods\./, "dwd.").replace(exportSubject(""), EXPORT_PREFIX);
}

function exportsNamed({ exports }: Project, term: string): Export[] {
  const pattern = term.trim();
  if (!pattern.startsWith(EXPORT_PREFIX)) {
    return [];
  }
  const matches = picomatch(pattern);
  const found = [...exports.values()].filter(({ name }) => matches(EXPORT_PREFIX + name));
  if (found.length === 0) {
    const names = [...exports.keys()].map((name) => EXPORT_PREFIX + name);
    const remedy = suggest(pattern, names, "Define one in exports/.");
    throw usageError({ cause: `No export matches "${term}".`, remedy });
  }
  return found;
}

/**
 * The tables that a selector such as `dws.sales`, `orders+` or `ads.*,dim.store` names, with all
 * that they are made from. A `+` at the end adds what is made from them.
 */
export function selectTables(project: Project, selector: string | undefined): Set<string> {
  const names = [...project.tables.keys()];
  if (selector === undefined) {
    return new Set(names);
  }
  const named = selector.split(",").flatMap((term) => {
    const exports = exportsNamed(project, term);
    if (exports.length > 0) {
      return exports.flatMap((own) => tablesOfExport(project, own));
    }
    const pattern = term
      .trim()
      .replace(/^\+|\+$/g, "")
      .replace(/^ods\./, "dwd.");
    const matches = picomatch([pattern, `*.${pattern}`, `${pattern}.*`].filter(Boolean));
    const found = names.filter((name) => matches(name));
    if (found.length === 0) {
      const remedy = suggest(pattern, names, "Name a source or a model, such as dws.sales.");
      throw usageError({ cause: `No table matches "${term}".`, remedy });
    }
    return term.trim().endsWith("+") ? [...withDownstream(project, found)] : found;
  });
  const selected = withUpstream(project, named);
  for (const table of project.tables.values()) {
    if (isCompanion(table) && table.reads.every((name) => selected.has(name))) {
      selected.add(table.name);
    }
  }
  return selected;
}
