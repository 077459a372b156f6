import type { Command } from "commander";
import type { RenameOptions, RenameReport } from "../../app/rename/rename.js";
import { usageError } from "../../support/problem.js";
import { declare, type ProjectOptions, workspaceOf } from "../options.js";
import { print, tell, tellFindings } from "../terminal.js";

interface Options extends ProjectOptions, RenameOptions {
  finish?: boolean;
}

export function addRenameCommand(program: Command): void {
  declare(program, "rename [old] [new]", "Rename a model everywhere, and keep its rows", [
    "rename dws.sales dws.store_sales --dry-run",
    "rename dws.sales ads.sales",
  ])
    .option("--dry-run", "list the files that would change")
    .option("--finish", "complete a rename that was cut short")
    .action(async (from: string | undefined, to: string | undefined, options: Options) => {
      const report = await renameAsAsked(from, to, options);
      for (const { path, change } of report.files) {
        print(`${change.padEnd("removed".length)}  ${path}`);
      }
      await tellFindings("warning", report.warnings);
      tell(conclusionOf(report, options));
    });
}

async function renameAsAsked(from: string | undefined, to: string | undefined, options: Options) {
  const { finishRename, rename } = await import("../../app/rename/rename.js");
  if (options.finish && !options.dryRun && from === undefined) {
    return finishRename(workspaceOf(options));
  }
  if (options.finish || from === undefined || to === undefined) {
    const remedy = `Write "tallyhouse rename dws.old dws.new", or "tallyhouse rename --finish".`;
    throw usageError({ cause: "A rename takes two names, or --finish alone.", remedy });
  }
  return rename(workspaceOf(options), from, to, options);
}

function conclusionOf({ from, to, isMoved }: RenameReport, { dryRun }: Options): string {
  if (dryRun) {
    return `${from} can be renamed to ${to}. Nothing was changed.`;
  }
  return `${from} is now ${to}.${isMoved ? " It has kept its rows, and nothing needs rebuilding for it." : ""}`;
}
