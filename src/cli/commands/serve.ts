// The server, and the commands that look at its work.
import { type Command, Option } from "commander";
import {
  declare,
  givingRows,
  type ProjectOptions,
  type RowOptions,
  wholeNumber,
  workspaceOf,
} from "../options.js";

export interface ListenOptions {
  host?: string;
  port?: number;
}

export interface RunsOptions extends RowOptions {
  schedule?: string;
  limit: number;
  cancel?: boolean;
  repeat?: boolean;
}

export interface AlertsOptions extends RowOptions {
  rules?: boolean;
  test?: string;
}

export function listening(command: Command): Command {
  return command
    .option("--port <number>", "default: 4680; 0 is any free one", wholeNumber)
    .option("--host <address>", "default: 127.0.0.1, which only this machine reaches");
}

export function addServeCommands(program: Command): void {
  listening(
    declare(program, "serve", "Run the schedules, alerts, API and web app, until stopped", [
      "serve",
      "serve --host 0.0.0.0 --port 8080",
    ]),
  ).action(async (options: ProjectOptions & ListenOptions) => {
    const { serveUntilStopped } = await import("../serving.js");
    await serveUntilStopped(workspaceOf(options), options);
  });

  givingRows(
    declare(program, "runs", "List the server's runs, or show, cancel or repeat one", [
      "runs --schedule night",
      "runs 12",
      "runs 12 --cancel",
    ]),
  )
    .argument("[run]", "its number", wholeNumber)
    .option("--schedule <name>", "only that schedule's")
    .option("--limit <count>", "how many", wholeNumber, 20)
    .addOption(new Option("--cancel", "stop it, or take it out of the queue").conflicts("repeat"))
    .option("--repeat", "queue a run with the same options")
    .action(async (id: number | undefined, options: RunsOptions) =>
      (await import("../print-runs.js")).showRuns(id, options),
    );

  givingRows(
    declare(program, "alerts", "List the alerts that fire at present", [
      "alerts",
      "alerts --rules",
      "alerts --test oncall",
    ]),
  )
    .option("--rules", "list all alerts and reports, with the channels that get each")
    .option("--test <channel>", "send that channel a message now")
    .action(async (options: AlertsOptions) =>
      (await import("../print-alerts.js")).showAlerts(options),
    );
}
