// What the commands share: how they are declared, find their project, and deliver rows.
import { type Command, InvalidArgumentError, Option } from "commander";
import type { Workspace } from "../app/workspace.js";
import { type Filters, itemsOf, withFilter } from "../metrics/typed.js";
import type { Format } from "../output/rows.js";
import { findProjectFolder } from "../project/folders.js";
import { progress, progressExtent, tell } from "./terminal.js";

export interface ProjectOptions {
  project?: string;
}

export interface RowOptions extends ProjectOptions {
  format?: Format;
  out?: string;
}

export function declare(
  program: Command,
  usage: string,
  description: string,
  examples: readonly string[],
): Command {
  const lines = examples.map((example) => `  tallyhouse ${example}`);
  return program
    .command(usage)
    .description(description)
    .option("--project <dir>", "the project's folder (default: the current one, or one above it)")
    .addHelpText(
      "after",
      `\n${examples.length === 1 ? "Example" : "Examples"}:\n${lines.join("\n")}`,
    );
}

export function givingRows(command: Command): Command {
  return command
    .addOption(
      new Option("--format <format>", "how to print rows").choices(["table", "json", "csv"]),
    )
    .option("--out <file>", "write the rows to a .csv, .json, .xlsx or .parquet file");
}

/** Whether someone reads the rows in a terminal, where a command may tell them in its own way. */
export function isForPeople({ format = "table", out }: RowOptions): boolean {
  return format === "table" && out === undefined;
}

export function workspaceAt(folder: string): Workspace {
  const onWait = (holder: string) => tell(`Waiting for ${holder}, which is using the warehouse …`);
  return { folder, onWait, onProgress: progress, onExtent: progressExtent };
}

export function workspaceOf({ project }: ProjectOptions): Workspace {
  return workspaceAt(findProjectFolder(project ?? "."));
}

/** For an option that takes `a,b`, and may be repeated. */
export function commaList(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, ...itemsOf(text)];
}

export function addFilter(text: string, earlier: Filters = {}): Filters {
  const filters = withFilter(earlier, text);
  if (!filters) {
    throw new InvalidArgumentError("Write a filter such as site=S1.");
  }
  return filters;
}

export function wholeNumber(text: string): number {
  const number = /^\d[\d_,]*(e\d+)?$/.test(text) ? Number(text.replace(/[_,]/g, "")) : Number.NaN;
  if (!Number.isSafeInteger(number)) {
    throw new InvalidArgumentError("Write a whole number.");
  }
  return number;
}
