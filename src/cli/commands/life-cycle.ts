// Commands by which rows leave for good.

import { type Command, Option } from "commander";
import type { ErasureReport } from "../../app/life-cycle/erase.js";
import type { Filters } from "../../metrics/typed.js";
import { size } from "../../support/amounts.js";
import { sum } from "../../support/collections.js";
import { printable } from "../../support/printable.js";
import { counted } from "../../support/words.js";
import { deliver } from "../deliver.js";
import {
  addFilter,
  declare,
  givingRows,
  type ProjectOptions,
  type RowOptions,
  workspaceOf,
} from "../options.js";
import { FAILED } from "../reports.js";
import { print, tell, tellFindings } from "../terminal.js";

type EraseOptions = ProjectOptions & { where: Filters; dryRun?: boolean };

export function addLifeCycleCommands(program: Command): void {
  givingRows(
    declare(program, "retention", "Show what each table keeps, and how far its rows have expired", [
      "retention",
    ]),
  ).action(async (options: RowOptions) => {
    const { askRetention } = await import("../../app/life-cycle/retention.js");
    await askRetention(workspaceOf(options), deliver(options));
  });

  declare(program, "erase <source>", "Remove a person's rows from every layer, and keep them out", [
    "erase orders --where customer_id=C1027 --dry-run",
    "erase orders --where phone=13800138000,13900139000",
  ])
    .addOption(
      new Option("--where <filter>", "column=value, or =a,b for either; repeatable")
        .argParser(addFilter)
        .makeOptionMandatory(),
    )
    .option("--dry-run", "only count the rows, and show what would not be reached")
    .action(async (source: string, options: EraseOptions) => {
      const { erase } = await import("../../app/life-cycle/erase.js");
      await tellErasure(await erase(workspaceOf(options), source, options), options.dryRun);
    });

  declare(program, "compact", "Give the space of removed rows back to the disk", [
    "compact",
  ]).action(async (options: ProjectOptions) => {
    const { compact } = await import("../../app/life-cycle/compact.js");
    const { bytesBefore, bytesAfter } = await compact(workspaceOf(options));
    print(`The warehouse took ${size(bytesBefore)}, and now takes ${size(bytesAfter)}.`);
  });
}

async function tellErasure(report: ErasureReport, isDryRun = false): Promise<void> {
  const { describeUnreached } = await import("../../app/life-cycle/copies.js");
  const { table, rows, archived, below, unreached } = report;
  const inArchives = sum(archived.map((file) => file.rows));
  await tellFindings("warning", report.warnings);
  await tellFindings("error", report.failures);
  if (!report.ok) {
    tell("What has failed may still have the rows. Mend it, and run the same command again.");
    process.exitCode = FAILED;
  }
  if (rows + inArchives === 0) {
    const hasTraces = report.warnings.some(({ place }) => place?.file === table);
    print(hasTraces ? "Nothing was erased." : `No row of ${table} has these values.`);
    return;
  }
  const done = report.ok ? "Erased" : "Began to erase";
  const verb = isDryRun ? "Would erase" : done;
  const files = `, and ${counted(inArchives, "row")} in ${counted(archived.length, "archived file")}`;
  print(`${verb} ${counted(rows, "row")} of ${table}${inArchives > 0 ? files : ""}.`);
  if (below.length > 0) {
    print(`These follow, with their exports: ${below.join(", ")}.`);
  }
  print("\nOut of reach:");
  for (const one of unreached) {
    print(`  - ${printable(describeUnreached(one))}`);
  }
}
