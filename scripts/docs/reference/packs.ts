// What a project's own files may name of the built-in packs.
import { validate } from "../../../src/app/check/check.js";
import { declaredDimensions } from "../../../src/metrics/request.js";
import { builtInPacks } from "../../../src/project/packs.js";
import { isGenerated, type Metric, type Project } from "../../../src/project/project.js";
import type { Column } from "../../../src/sql/types.js";
import { projectWith } from "../pack-pages.js";
import type { Entry, Section } from "./surface.js";

export async function packSections(): Promise<Section[]> {
  const sections: Section[] = [];
  for (const pack of builtInPacks()) {
    sections.push(...(await sectionsOf(await projectWith(pack))));
  }
  // Packs share some tables.
  return [...new Map(sections.map((one) => [one.name, one])).values()];
}

function entry(name: string, shape = ""): Entry {
  return { name, shape, meaning: "" };
}

function section(name: string, shape = "", entries: Entry[] = []): Section {
  return { ...entry(name, shape), entries };
}

async function sectionsOf(project: Project): Promise<Section[]> {
  const columns = await validate({ folder: project.folder }, { project, problems: [] });
  const written = [...project.tables.values()].filter((table) => !isGenerated(table));
  return [
    ...written.map(({ name, key }) => tableSection(name, key, columns.get(name) ?? [])),
    ...[...project.metrics.values()].map(metricSection),
    ...[...project.settings].map(([name, value]) => section(`setting ${name}`, String(value))),
    ...[...project.maps.keys()].map((name) => section(`map ${name}`)),
    ...project.boards.map(({ name }) => section(`board ${name}`)),
  ];
}

function tableSection(name: string, key: readonly string[], columns: readonly Column[]): Section {
  const entries = columns.map((column) => entry(column.name, column.type));
  return section(`table ${name}`, key.length > 0 ? `key: ${key.join(", ")}` : "", entries);
}

function metricSection(metric: Metric): Section {
  const dimensions = metric.kind === "base" ? declaredDimensions(metric) : [];
  const entries = dimensions.map((name) => entry(`by ${name}`));
  return section(`metric ${metric.name}`, metric.unit ?? "", entries);
}
