import { known, reachable, unique } from "../support/collections.js";
import { metricsIn } from "./formula.js";
import type { Metric, Project } from "./project.js";

export interface Ordering {
  /** Each name after those that it needs, leaving out the cycles. */
  order: string[];
  /** Each starts and ends with the same name. */
  cycles: string[][];
}

export function orderByNeeds(needs: ReadonlyMap<string, readonly string[]>): Ordering {
  const order = new Set<string>();
  const cycles: string[][] = [];
  const path: string[] = [];
  function visit(name: string): void {
    if (path.includes(name)) {
      cycles.push([...path.slice(path.indexOf(name)), name]);
    } else if (!order.has(name) && needs.has(name)) {
      path.push(name);
      needs.get(name)?.forEach(visit);
      path.pop();
      order.add(name);
    }
  }
  [...needs.keys()].forEach(visit);
  const circular = new Set(cycles.flat());
  return { order: [...order].filter((name) => !circular.has(name)), cycles };
}

type Tables = Pick<Project, "tables">;

/** The named tables and all that they are made from, nearest first. */
export function withUpstream({ tables }: Tables, names: Iterable<string>): Set<string> {
  return reachable(names, (name) => tables.get(name)?.reads);
}

/** The named tables and all that is made from them. */
export function withDownstream({ tables }: Tables, names: Iterable<string>): Set<string> {
  const found = new Set(names);
  for (const table of tables.values()) {
    if (table.reads.some((input) => found.has(input))) {
      found.add(table.name);
    }
  }
  return found;
}

/** The stored tables that reading these names comes down to, once views are inlined. */
export function storedBehind(project: Tables, names: readonly string[]): string[] {
  const stored = names.flatMap((name) => {
    const table = project.tables.get(name);
    return table?.kind === "view" ? storedBehind(project, table.reads) : [name];
  });
  return unique(stored);
}

/** The named ones, and all that reading them opens: views, and the stored tables behind those. */
export function withViewsOpened({ tables }: Tables, names: readonly string[]): Set<string> {
  return reachable(names, (name) => {
    const table = tables.get(name);
    return table?.kind === "view" ? table.reads : [];
  });
}

/** The metrics that its formula names. */
export function partsOf(metric: Metric): string[] {
  return metric.kind === "formula" ? unique(metricsIn(metric.formula)) : [];
}

/** The metric, its parts, their parts and so on. */
export function withParts({ metrics }: Pick<Project, "metrics">, metric: Metric): Metric[] {
  return [...reachable([metric], (one) => partsOf(one).map((name) => known(metrics, name)))];
}
