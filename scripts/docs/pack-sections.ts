import { declaredDimensions } from "../../src/metrics/request.js";
import { isModel, type Metric, type Model, type Project } from "../../src/project/project.js";
import { unique } from "../../src/support/collections.js";
import { code, markdownTable } from "./markdown.js";

/** In the order of the menu. */
export function boardList({ boards }: Project): string {
  const rows = boards.map(({ name, title, description }) => [
    code(name),
    `${title.en ?? ""}<br>${title.zh ?? ""}`,
    description?.en ?? "",
  ]);
  return markdownTable(["Board", "Title", "Shows"], rows);
}

/** One table for each sub-domain, in the order of the metric files. */
export function metricDictionary(project: Project): string {
  const all = [...project.metrics.values()];
  const sections = unique(all.map(({ subdomain }) => subdomain ?? "other")).map((subdomain) => {
    const metrics = all.filter((metric) => (metric.subdomain ?? "other") === subdomain);
    const [first = [], ...others] = metrics.filter(({ kind }) => kind === "base").map(dimensionsOf);
    const shared = first.filter((name) => others.every((names) => names.includes(name)));
    const title = subdomain.charAt(0).toUpperCase() + subdomain.slice(1).replaceAll("_", " ");
    return [
      `### ${title}`,
      ...(shared.length > 0 ? [`By ${shared.map(code).join(", ")}.`] : []),
      markdownTable(
        ["Metric", "Definition", "Unit", "Time"],
        metrics.map((metric) => entryOf(metric, shared)),
      ),
    ].join("\n\n");
  });
  return sections.join("\n\n");
}

function dimensionsOf(metric: Metric): string[] {
  return metric.kind === "base" ? declaredDimensions(metric) : [];
}

function entryOf(metric: Metric, sharedDimensions: readonly string[]): string[] {
  const { name, label, definition, unit } = metric;
  const own = dimensionsOf(metric).filter((dimension) => !sharedDimensions.includes(dimension));
  const also = own.length > 0 ? ` Also by ${own.map(code).join(", ")}.` : "";
  return [
    `${code(name)}<br>${label.zh ?? ""}`,
    `${definition.en ?? ""}${also}<br>${definition.zh ?? ""}`,
    unit ?? "",
    timeOf(metric),
  ];
}

function timeOf(metric: Metric): string {
  if (metric.kind !== "base") {
    return "Formula";
  }
  const whole = metric.whole ? `, whole ${metric.whole}s` : "";
  switch (metric.timing.kind) {
    case "flow":
      return `${code(metric.timing.time)}${whole}`;
    case "balance":
      return `${metric.timing.isOpening ? "Opening balance" : "Balance"}${whole}`;
    case "now":
      return "Now";
    case "timeless":
      return "None";
  }
}

/** A diagram of what is made from what, and each model's own description. */
export function tableOverview(project: Project): string {
  const models = [...project.tables.values()].filter(isModel);
  const own = models.filter(({ name }) => name !== "dim.date");
  const edges = own.flatMap(({ name, reads }) =>
    reads.filter((input) => input !== "dim.date").map((input) => `  ${input} --> ${name}`),
  );
  const sources = [...project.sources.keys()].map((name) => `  dwd.${name}[(dwd.${name})]`);
  const rows = own.map((model) => [code(model.name), model.description ?? "", storageOf(model)]);
  return [
    ["```mermaid", "flowchart LR", ...sources, ...edges, "```"].join("\n"),
    markdownTable(["Model", "Holds", "Rebuilt"], rows),
  ].join("\n\n");
}

function storageOf({ kind, slice }: Model): string {
  if (kind === "view") {
    return "A view";
  }
  return slice.length > 0 ? `By ${slice.map(code).join(", ")}` : "Whole";
}
