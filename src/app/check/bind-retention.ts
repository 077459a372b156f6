// The mistakes in `retain` that show only once columns and metrics are known.
import { tablesOfExport } from "../../export/content.js";
import { storedBehind } from "../../project/graph.js";
import { type Export, isModel, type Project } from "../../project/project.js";
import { mistakeInTime, retainOf, sharedArchives } from "../../project/retention.js";
import type { Retain } from "../../project/schemas/retain.js";
import type { Problem } from "../../support/problem.js";
import type { Binding } from "./binding.js";

export function bindRetention({ context: { project }, columns, problems }: Binding): void {
  for (const { name, retain, at } of [...project.tables.values()].filter(isModel)) {
    const mistake = retain && mistakeInTime(retain, columns.get(name) ?? [], at);
    problems.push(...(mistake ? [mistake] : []));
  }
  const ofMetrics = [...project.exports.values()].filter(({ metrics }) => metrics !== undefined);
  problems.push(
    ...ofMetrics.flatMap((own) => outlasting(project, own)),
    ...sharedArchives(project),
  );
}

/** An export has no reader to warn, so it would overwrite right figures with low ones. */
function outlasting(project: Project, own: Export): Problem[] {
  const shorter = storedBehind(project, tablesOfExport(project, own)).filter((name) => {
    const retain = retainOf(project.tables.get(name));
    return retain && !(own.retain && isWithin(own.retain.for, retain.for));
  });
  return shorter.map((name) => ({
    place: own.at("metrics"),
    cause: `These metrics are computed from ${name}, whose rows expire, so old figures would shrink.`,
    remedy: `Export the metrics of a summary, or give the export a retain no longer than that of ${name}.`,
  }));
}

function isWithin(one: Retain["for"], other: Retain["for"]): boolean {
  return one.months > 0 && other.months > 0
    ? one.months <= other.months
    : one.days + one.months * 31 <= other.days + other.months * 28;
}
