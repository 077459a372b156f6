// The mistakes in `retain` that show only once columns and metrics are known.

import { questionOf, tablesOfExport } from "../../export/content.js";
import { tablesOf } from "../../metrics/request.js";
import { storedBehind } from "../../project/graph.js";
import { type Export, isModel, type Project, type Table } from "../../project/project.js";
import {
  keepsDay,
  mistakeInTime,
  retainOf,
  sharedArchives,
  sparesLaterDays,
} from "../../project/retention.js";
import type { Retain } from "../../project/schemas/retain.js";
import type { Problem } from "../../support/problem.js";
import type { Binding } from "./binding.js";

/** Three weeks of ordinary days to learn from, one to watch, and one for holidays. */
const SHORTEST_HISTORY = { days: 35, months: 0 };

export function bindRetention({ context: { project }, columns, problems }: Binding): void {
  for (const { name, retain, at } of [...project.tables.values()].filter(isModel)) {
    const mistake = retain && mistakeInTime(retain, columns.get(name) ?? [], at);
    problems.push(...(mistake ? [mistake] : []));
  }
  problems.push(
    ...[...project.exports.values()].flatMap((own) => mistakesInExport(project, own)),
    ...[...project.tables.values()].flatMap((table) => starvedForecasts(project, table)),
    ...sharedArchives(project),
  );
}

function expiringBehind(project: Project, tables: readonly string[]) {
  return storedBehind(project, tables).flatMap((name) => {
    const retain = retainOf(project.tables.get(name));
    return retain ? [{ name, ...retain }] : [];
  });
}

type Expiring = ReturnType<typeof expiringBehind>[number];

function mistakesInExport(project: Project, own: Export): Problem[] {
  const mistakeIn = own.metrics === undefined ? incompleteArchive : shrinkingFigures;
  const expiring = expiringBehind(project, tablesOfExport(project, own));
  return expiring.flatMap((table) => mistakeIn(project, own, table) ?? []);
}

/** An export has no reader to warn, so it would overwrite right figures with low ones. */
function shrinkingFigures(project: Project, own: Export, table: Expiring): Problem | undefined {
  const { name, by } = table;
  const isSpared = questionOf(project, own)
    .bases.filter((metric) => storedBehind(project, tablesOf(metric)).includes(name))
    .every((metric) => sparesLaterDays(project, metric, name, by));
  if (isSpared && own.retain && isWithin(own.retain.for, table.for)) {
    return undefined;
  }
  const shorter = `, or give the export a retain no longer than that of ${name}`;
  return {
    place: own.at("metrics"),
    cause: `These metrics are computed from ${name}, whose rows expire by ${by}, so old figures would shrink.`,
    remedy: `Export the metrics of a model that is sliced by that day${isSpared ? shorter : ""}.`,
  };
}

function incompleteArchive(_: Project, own: Export, table: Expiring): Problem | undefined {
  const { retain } = own;
  if (!retain?.archive || (keepsDay(retain.by, table.by) && isWithin(retain.for, table.for))) {
    return undefined;
  }
  return {
    place: own.at("retain"),
    cause: `Rows of ${table.name} would expire before this export has archived them.`,
    remedy: `Retain by ${table.by}, and no longer than that table does, or give the archive to the table's own retain.`,
  };
}

function starvedForecasts(project: Project, table: Table): Problem[] {
  return table.checks.flatMap(({ name, forecast, reads, at }) => {
    const read = forecast?.metric === undefined ? [table.name] : reads;
    return expiringBehind(project, forecast ? read : [])
      .filter((expiring) => !isWithin(SHORTEST_HISTORY, expiring.for))
      .map((expiring) => ({
        place: at("forecast"),
        cause: `The check ${name} needs ${SHORTEST_HISTORY.days} days to learn from, but the rows of ${expiring.name} expire sooner.`,
        remedy:
          "Put it on a model that is sliced by day, which keeps the earlier days, or retain for longer.",
      }));
  });
}

function isWithin(one: Retain["for"], other: Retain["for"]): boolean {
  return one.months > 0 && other.months > 0
    ? one.months <= other.months
    : one.days + one.months * 31 <= other.days + other.months * 28;
}
