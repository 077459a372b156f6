// Commands about what metrics mean, and who vouches for them.
import { type Command, Option } from "commander";
import type { Verdict } from "../../app/dictionary/decide.js";
import type { DictionaryEntry } from "../../app/dictionary/dictionary.js";
import type { Heading } from "../../app/dictionary/sheet.js";
import { counted } from "../../support/words.js";
import { deliver } from "../deliver.js";
import {
  commaList,
  declare,
  givingRows,
  isForPeople,
  type ProjectOptions,
  type RowOptions,
  workspaceOf,
} from "../options.js";
import { print, tell } from "../terminal.js";

const SELECTIONS = {
  draft: ({ status }) => status === "draft",
  approved: ({ status }) => status === "approved",
  deprecated: ({ status }) => status === "deprecated",
  lapsed: ({ lapsedBy }) => lapsedBy.length > 0,
  duplicates: ({ sameAs }) => sameAs.length > 0,
} satisfies Record<string, (entry: DictionaryEntry) => boolean>;

/** What fits a terminal. Files, CSV and JSON have every column. */
const OVERVIEW: Heading[] = ["domain", "subdomain", "metric", "kind", "owner", "status", "remark"];

interface LookupOptions extends RowOptions {
  only?: keyof typeof SELECTIONS;
}

interface VerdictOptions extends ProjectOptions, Pick<Verdict, "note" | "instead"> {
  by?: string;
  revoke?: boolean;
}

export function addDictionaryCommands(program: Command): void {
  givingRows(
    declare(program, "dictionary [metrics]", "Show what metrics mean and how they are computed", [
      "dictionary express.signed",
      "dictionary --only lapsed",
      "dictionary --out dictionary.xlsx",
    ]),
  )
    .addOption(new Option("--only <kind>", "list only these").choices(Object.keys(SELECTIONS)))
    .action(lookUp);

  deciding(
    declare(program, "approve <metrics>", "Approve metrics as they are defined now", [
      'approve shop.sales --note "agreed with finance"',
      'approve "express.*" --by "Li Na"',
    ]),
  )
    .option("--revoke", "set them back to draft")
    .action((names: string, options: VerdictOptions) =>
      decide(names, options.revoke ? "draft" : "approved", options),
    );

  deciding(
    declare(program, "deprecate <metrics>", "Warn whoever asks for these metrics", [
      "deprecate shop.revenue --instead shop.sales",
    ]),
  )
    .option("--instead <metric>", "the one to ask for")
    .action((names: string, options: VerdictOptions) => decide(names, "deprecated", options));
}

function deciding(command: Command): Command {
  return command
    .option("--by <name>", "whose decision it is, if you only enter it")
    .option("--note <text>", "the reason, for the history");
}

async function lookUp(names: string | undefined, options: LookupOptions): Promise<void> {
  const { dictionary } = await import("../../app/dictionary/dictionary.js");
  const { askSheet } = await import("../../app/dictionary/sheet.js");
  const { only } = options;
  const consume = deliver(options);
  const workspace = workspaceOf(options);
  const all = await dictionary(workspace, { metrics: names ? commaList(names) : undefined });
  const entries = only ? all.filter(SELECTIONS[only]) : all;
  const isForReading = isForPeople(options);
  const [first] = entries;
  if (isForReading && first && first.name === names) {
    print((await import("../print-entry.js")).describeEntry(first));
  } else {
    await askSheet(workspace, entries, consume, isForReading ? OVERVIEW : undefined);
  }
}

async function decide(names: string, status: Verdict["status"], options: VerdictOptions) {
  const { decideMetrics } = await import("../../app/dictionary/decide.js");
  const { accountName } = await import("../records.js");
  const { note, instead } = options;
  const by = options.by?.trim() ? `${options.by} (entered by ${accountName()})` : accountName();
  const verdict = { metrics: commaList(names), status, by, note, instead };
  const { metrics } = await decideMetrics(workspaceOf(options), verdict);
  const subject =
    metrics.length === 1 ? `${metrics[0]} is` : `${counted(metrics.length, "metric")} are`;
  tell(`${subject} now ${status}. Commit approvals.yaml, which records it.`);
}
