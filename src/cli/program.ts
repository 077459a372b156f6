import { Command, CommanderError } from "commander";
import { VERSION } from "../support/package.js";
import { problemsIn, TallyhouseError } from "../support/problem.js";
import { addAccessCommands } from "./commands/access.js";
import { addAddCommand } from "./commands/add.js";
import { addAdviceCommands } from "./commands/advise.js";
import { addBuildCommands } from "./commands/build.js";
import { addChecksCommand } from "./commands/checks.js";
import { addDictionaryCommands } from "./commands/dictionary.js";
import { addLifeCycleCommands } from "./commands/life-cycle.js";
import { addLineageCommands } from "./commands/lineage.js";
import { addOperateCommands } from "./commands/operate.js";
import { addReadCommands } from "./commands/read.js";
import { addRenameCommand } from "./commands/rename.js";
import { addServeCommands } from "./commands/serve.js";
import { addStartCommands } from "./commands/start.js";
import { FAILED } from "./reports.js";
import { tell, tellFindings } from "./terminal.js";

const WRONG_USAGE = 2;

export function createProgram(): Command {
  const program = new Command("tallyhouse")
    .description("A layered data warehouse: files in, checked tables and metrics out.")
    .version(VERSION)
    .exitOverride()
    .showHelpAfterError("Add --help to see how the command is used.")
    .addHelpText(
      "after",
      "\nExit status: 0 done, 1 a task or blocking check failed, 2 wrong usage or project files.",
    );
  addStartCommands(program.commandsGroup("Start:"));
  addAddCommand(program);
  addBuildCommands(program.commandsGroup("Build:"));
  addReadCommands(program.commandsGroup("Read:"));
  addOperateCommands(program.commandsGroup("On call:"));
  addLineageCommands(program.commandsGroup("Govern:"));
  addAdviceCommands(program.commandsGroup("Govern:"));
  addDictionaryCommands(program.commandsGroup("Govern:"));
  addRenameCommand(program);
  addChecksCommand(program.commandsGroup("Govern:"));
  addLifeCycleCommands(program.commandsGroup("Govern:"));
  addServeCommands(program.commandsGroup("Serve:"));
  addAccessCommands(program);
  return program;
}

/** Tells what went wrong, and gives the exit status. */
export async function report(error: unknown): Promise<number> {
  if (error instanceof CommanderError) {
    return error.exitCode === 0 ? 0 : WRONG_USAGE;
  }
  if (error instanceof Error && "code" in error && error.code === "EPIPE") {
    // The reader of our output has seen enough, as `head` does.
    return 0;
  }
  await tellFindings("error", problemsIn(error));
  if (error instanceof TallyhouseError) {
    return error.kind === "usage" ? WRONG_USAGE : FAILED;
  }
  if (process.env.TALLYHOUSE_DEBUG && error instanceof Error) {
    tell(error.stack ?? "");
  }
  return FAILED;
}
