// Commands for whoever is on call.
import { relative } from "node:path";
import { type Command, Option } from "commander";
import type { BatchName, DecisionReport } from "../../app/decide.js";
import type { ReloadOptions } from "../../app/run.js";
import type { Status, StatusItem } from "../../app/status.js";
import { groupBy } from "../../support/collections.js";
import { printable } from "../../support/printable.js";
import { describePlace } from "../../support/problem.js";
import { counted } from "../../support/words.js";
import type { Run } from "../../warehouse/state.js";
import { deliver, deliverItems, type Field } from "../deliver.js";
import {
  declare,
  givingRows,
  isForPeople,
  type ProjectOptions,
  type RowOptions,
  wholeNumber,
  workspaceOf,
} from "../options.js";
import { tellRun } from "../reports.js";
import { describeFinding, paint, print, tell, tellFindings } from "../terminal.js";

type BackupOptions = ProjectOptions & { server?: boolean };

const COLOURS = {
  mistake: "red",
  failing: "red",
  held: "red",
  stale: "yellow",
  waiting: "yellow",
  warning: "yellow",
} as const;

export function addOperateCommands(program: Command): void {
  givingRows(
    declare(program, "status", "Show what is stale, held or failing, why, and what to do", [
      "status",
    ]),
  ).action(showStatus);

  givingRows(
    declare(program, "streams", "Show how far each partition of each topic has been read", [
      "streams",
    ]),
  ).action(async (options: RowOptions) => {
    const { askStreams } = await import("../../app/live/lag.js");
    await askStreams(workspaceOf(options), deliver(options));
  });

  declare(program, "accept", "Publish a held batch as it is, or bring back a withdrawn one", [
    "accept 12",
  ])
    .argument("<batch>", "its number, or the name of its file", batchName)
    .action(async (batch: BatchName, options: ProjectOptions) => {
      const { accept } = await import("../../app/decide.js");
      await tellDecision(await accept(workspaceOf(options), batch), "admitted");
    });

  declare(program, "undo", "Take a batch back out of every table", [
    "undo 12",
    "undo orders-0301.csv",
  ])
    .argument("<batch>", "its number, or the name of its file", batchName)
    .action(async (batch: BatchName, options: ProjectOptions) => {
      const { undo } = await import("../../app/decide.js");
      await tellDecision(await undo(workspaceOf(options), batch), "withdrawn");
    });

  declare(program, "reload <source>", "Read a source's tables again, and take what differs", [
    "reload orders",
    "reload orders --from 2026-03-01 --to 2026-03-07",
  ])
    .option("--from <value>", "the first value of the cursor to read again")
    .option("--to <value>", "the last one")
    .addOption(
      new Option(
        "--skip-lost",
        "instead, let its topics go on past messages that the broker has dropped",
      ).conflicts(["from", "to"]),
    )
    .addOption(
      new Option("--rewind", "instead, read its topics again from their oldest messages").conflicts(
        ["from", "to", "skipLost"],
      ),
    )
    .option("--as-of <time>", "set the clock (default: now)")
    .action(async (source: string, options: ProjectOptions & ReloadOptions) => {
      const { reload } = await import("../../app/run.js");
      await tellRun(await reload(workspaceOf(options), source, options));
    });

  declare(program, "backup <file>", "Copy the warehouse into one file", [
    "backup backups/monday.backup",
  ])
    .option("--server", "copy the server's users, tokens, runs and alerts instead")
    .action(async (file: string, options: BackupOptions) => {
      const backup = options.server
        ? (await import("../../app/backup-server.js")).backupServer
        : (await import("../../app/backup.js")).backup;
      await backup(workspaceOf(options), file);
      print(`Wrote ${file}. The project's own files and .env are not in it.`);
    });

  declare(program, "restore <file>", "Put a backup in place of the warehouse", [
    "restore backups/monday.backup",
  ])
    .option("--server", "put back the server's users, tokens, runs and alerts instead")
    .action(async (file: string, options: BackupOptions) => {
      const restore = options.server
        ? (await import("../../app/backup-server.js")).restoreServer
        : (await import("../../app/backup.js")).restore;
      const { replaced, warnings } = await restore(workspaceOf(options), file);
      await tellFindings("warning", warnings);
      const next = options.server
        ? "Tokens that were revoked since are valid again."
        : "The next run takes what has come since, from files, tables and topics.";
      print(`Restored ${file}. ${next}`);
      if (replaced) {
        print(`What it replaced is in ${relative(".", replaced)}.`);
      }
    });
}

function batchName(typed: string): BatchName {
  return /^\d+$/.test(typed) ? wholeNumber(typed) : typed.replace(/^\.\//, "");
}

/** Names the file, so that a mistyped number is noticed. */
async function tellDecision(report: DecisionReport, wanted: "admitted" | "withdrawn") {
  const { id, source, file, received, standing } = report.batch;
  const batch = `Batch ${id} of ${source} (${printable(file)}, ${counted(received, "row")})`;
  if (!report.hasSource) {
    tell(
      `${batch} is in no table, since its source is gone. If that comes back, it is ${wanted}.\n`,
    );
  } else if (standing === wanted) {
    tell(`${batch} is ${wanted}.\n`);
  } else {
    tell(`${batch} will be ${wanted} once the failure below is mended.\n`);
  }
  await tellRun(report);
}

const STATUS_FIELDS: Field<Status["items"][number]>[] = [
  ["state", "varchar", ({ state }) => state],
  ["subject", "varchar", ({ subject }) => subject],
  ["place", "varchar", ({ place }) => (place ? describePlace(place) : null)],
  ["cause", "varchar", ({ cause }) => cause],
  ["remedy", "varchar", ({ remedy }) => remedy],
];

async function showStatus(options: RowOptions): Promise<void> {
  const { status } = await import("../../app/status.js");
  const found = await status(workspaceOf(options));
  if (isForPeople(options)) {
    return printStatus(found);
  }
  await deliverItems(found.items, STATUS_FIELDS, options);
}

async function printStatus({ lastRun, items }: Status): Promise<void> {
  print(lastRun ? describeRun(lastRun) : "There has been no run yet.");
  // Many tables are usually stale for one reason, and one check may hold back several.
  for (const alike of groupBy(items, ({ state, place, cause }) => [state, place, cause])) {
    const [first] = alike;
    const label = paint(COLOURS[first.state], `${first.state}:`, process.stdout);
    print(`\n${await describeFinding(label, first.place ? first : withSubjects(alike))}`);
  }
  if (items.every(({ state }) => state === "warning")) {
    print("\nEverything is published and up to date.");
  }
}

function describeRun({ startedAt, succeeded, clock }: Run): string {
  const outcome = succeeded ? "went well" : "had failures";
  return `The last finished run started at ${startedAt} and ${outcome}. The clock is ${clock}.`;
}

function withSubjects(alike: readonly [StatusItem, ...StatusItem[]]): StatusItem {
  return { ...alike[0], place: { file: alike.map(({ subject }) => subject).join(", ") } };
}
