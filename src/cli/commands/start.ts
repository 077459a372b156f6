// Commands for getting started.
import { resolve } from "node:path";
import { type Command, Option } from "commander";
import type { SimulateRequest } from "../../app/simulate.js";
import type { DemoRun } from "../../app/simulate-live/demo-company.js";
import type { LivePlan, LiveRequest } from "../../app/simulate-live.js";
import { unique } from "../../support/collections.js";
import { printable } from "../../support/printable.js";
import { usageError } from "../../support/problem.js";
import { wallClock } from "../../support/time.js";
import { counted } from "../../support/words.js";
import {
  commaList,
  declare,
  type ProjectOptions,
  wholeNumber,
  workspaceAt,
  workspaceOf,
} from "../options.js";
import { tellRun } from "../reports.js";
import { indent, paint, print, progress, tell } from "../terminal.js";
import { type ListenOptions, listening } from "./serve.js";

const DEMO_FOLDER = "tallyhouse-demo";
/** Outside these hours, most of the demo's company is shut. */
const BUSY_HOURS = { from: "08:00", to: "22:00" };

interface StartOptions extends ProjectOptions, ListenOptions {
  serve?: boolean;
  open?: boolean;
  pack?: string[];
  timezone?: string;
}

interface SimulateOptions extends ProjectOptions, SimulateRequest, LiveRequest {
  live?: boolean;
}

export function addStartCommands(program: Command): void {
  listening(
    declare(program, "demo [dir]", "Simulate a company, build its warehouse and serve it", [
      "demo",
      "demo --no-serve",
    ]),
  )
    .option("--pack <names>", "the packs to show (default: all)", commaList)
    .option("--timezone <zone>", "where the company's day is (default: Asia/Shanghai)")
    .option("--no-serve", "end once the figures are printed")
    .option("--no-open", "do not open the browser")
    .action((directory: string | undefined, options: StartOptions) =>
      showDemo(directory ?? options.project ?? DEMO_FOLDER, options),
    );

  declare(program, "init [dir]", "Start a project", [
    "init acme --pack express",
    "init shop --timezone Europe/London",
  ])
    .option("--pack <names>", "built-in packs, or folders", commaList)
    .option("--timezone <zone>", "the zone of every stored time (default: Asia/Shanghai)")
    .action(async (directory: string | undefined, { project, pack, timezone }: StartOptions) => {
      const { init } = await import("../../app/init.js");
      const folder = directory ?? project ?? ".";
      const sources = await init(folder, { packs: pack, timezone });
      const next =
        sources.length > 0
          ? `Put files into its inbox (${sources.join(", ")}), then run "tallyhouse run" there.`
          : `Next, run "tallyhouse add FILE" there to draft a source.`;
      print(`Started a project in ${folder}.\n${next}`);
    });

  declare(program, "simulate", "Write realistic, dirty input files, or send their rows live", [
    "simulate --pack express --rows 1000000 --days 90",
    "simulate --pack express --rows 1000000 --days 7 --live",
    "simulate --pack express --rows 1000000 --live --rate 2000",
  ])
    .requiredOption("--pack <name>", "the pack whose sources to fill")
    .requiredOption("--rows <count>", "about how many rows of its main source", wholeNumber)
    .option("--days <count>", "how many days (default: 30)", wholeNumber)
    .option("--seed <number>", "the same seed gives the same files (default: 1)", wholeNumber)
    .option("--until <time>", "when the days end (default: last midnight)")
    .addOption(
      new Option("--files-per <span>", "one file per source for each (default: day)")
        .choices(["day", "period"])
        .conflicts("live"),
    )
    .option("--live", "from today on, send each row when it is due, to its topic or the server")
    .option(
      "--rate <count>",
      "with --live: send the past days, at so many rows a second",
      wholeNumber,
    )
    .option("--url <url>", "with --live: the server (default: as in tallyhouse.yaml)")
    .action((options: SimulateOptions) => (options.live ? sendLive(options) : writeFiles(options)));
}

async function writeFiles(options: SimulateOptions): Promise<void> {
  if (options.rate !== undefined || options.url !== undefined) {
    const cause = `${options.rate === undefined ? "--url" : "--rate"} is for rows that are sent live.`;
    throw usageError({ cause, remedy: "Add --live, or leave it out to write files." });
  }
  const { simulate } = await import("../../app/simulate.js");
  for (const { source, files, rows } of await simulate(workspaceOf(options), options)) {
    print(`inbox/${source}/: ${counted(rows, "row")} in ${counted(files, "file")}`);
  }
}

async function sendLive(options: SimulateOptions): Promise<void> {
  const { simulateLive } = await import("../../app/simulate-live.js");
  const { stopSignal } = await import("../serving.js");
  const { sources, isComplete } = await simulateLive(workspaceOf(options), options, {
    signal: stopSignal(),
    onStart: (plan) => tell(describeLive(plan, options)),
    onNext: (time, sent) => progress(`Sent ${counted(sent, "row")}; the next is due at ${time}`),
    onWarning: (text) => tell(`${paint("yellow", "warning:")} ${printable(text)}`),
  });
  if (!isComplete) {
    const when = options.rate === undefined ? "Given again today, the" : "The";
    tell(`Stopped. ${when} same command goes on from here.`);
  }
  for (const { source, rows, to } of sources) {
    print(`${source}: ${counted(rows, "row")} to ${to}`);
  }
}

function describeLive({ days, leftOut, isResumed }: LivePlan, { pack, rate }: LiveRequest): string {
  const period = unique(days).join(" to ");
  const pace = rate === undefined ? "as its rows fall due" : `at ${counted(rate, "row")} a second`;
  const resumed = "Rows that were sent earlier are skipped. Another --seed gives new ones.";
  return [
    `Sending ${pack} of ${period}, ${pace}. Ctrl-C stops.`,
    ...(isResumed ? [resumed] : []),
    ...leftOut.map(({ source, reason }) => `${source} is left out. ${reason}`),
  ].join("\n");
}

async function showDemo(folder: string, options: StartOptions): Promise<void> {
  const { demo } = await import("../../app/demo.js");
  const { formatTable } = await import("../../output/table.js");
  tell(`Simulating a company in ${folder}, and building its warehouse.\n`);
  const { pack: packs, timezone } = options;
  const { report, figures, runs } = await demo(workspaceAt(folder), { packs, timezone });
  // The simulator's dirt is meant to trip the warning checks; their rows would bury the figures.
  await tellRun({ ...report, warnings: [] });
  for (const { title, columns, rows } of figures) {
    print(`\n${paint("bold", title, process.stdout)}\n${formatTable(columns, rows)}`);
  }
  print(`\nNext, in ${folder}:
  tallyhouse metric     lists the metrics
  tallyhouse ledger     accounts for every row that came in
  tallyhouse status     shows what the checks noticed`);
  if (options.serve && report.ok) {
    await serveDemo(folder, options, runs);
  }
}

async function serveDemo(folder: string, options: StartOptions, runs: DemoRun[]): Promise<void> {
  const { serveUntilStopped } = await import("../serving.js");
  const { demoToken } = await import("../../app/demo.js");
  const { continueCompany } = await import("../../app/simulate-live/demo-company.js");
  await serveUntilStopped(workspaceAt(resolve(folder)), options, {
    async onStart(service, url) {
      const token = await demoToken(service.store, service.project(), "visitor");
      const [metric] = service.project().metrics.keys();
      const link = `${url}/#token=${token}`;
      print(`\nThis link signs you in, and is good for a day:
  ${link}
Or ask the API:
  curl -H "Authorization: Bearer ${token}" \\
    "${url}/api/v1/metrics/query?metrics=${metric}"\n`);
      if (options.open && process.stdout.isTTY) {
        await openBrowser(link);
      }
    },
    async alongside(service, url, signal) {
      tell(indent(describeCompanyTime(service.project().timezone)));
      const token = await demoToken(service.store, service.project(), "company");
      await continueCompany(service.workspace(), { runs, url, token, signal, log: service.log });
    },
  });
}

async function openBrowser(link: string): Promise<void> {
  const { default: open } = await import("open");
  await open(link).catch(() => tell("No browser could be opened. Follow the link above."));
}

function describeCompanyTime(timezone: string): string {
  const time = wallClock(new Date(), timezone).slice(11, 16);
  const goesOn = `The company goes on in real time, and it is ${time} in ${timezone}.`;
  if (time >= BUSY_HOURS.from && time < BUSY_HOURS.to) {
    return goesOn;
  }
  const remedy = `"tallyhouse demo DIR --timezone ZONE" starts one where it is day.`;
  return `${goesOn}\nLittle moves at night. ${remedy}`;
}
