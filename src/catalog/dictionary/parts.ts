import { metricsIn } from "../../project/formula.js";
import type { Metric, Project } from "../../project/project.js";
import { known, unique } from "../../support/collections.js";

/** The metrics that its formula names. */
export function partsOf(metric: Metric): string[] {
  return metric.kind === "formula" ? unique(metricsIn(metric.formula)) : [];
}

/** The metric, its parts, their parts and so on. */
export function withParts(project: Project, metric: Metric): Metric[] {
  const found = new Set([metric]);
  for (const one of found) {
    for (const name of partsOf(one)) {
      found.add(known(project.metrics, name));
    }
  }
  return [...found];
}
