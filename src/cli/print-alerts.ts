import { loadSoundProject } from "../app/workspace.js";
import { ALERTS, type Firing } from "../control/alerts.js";
import { DeliveryError } from "../notify/message.js";
import { send } from "../notify/send.js";
import type { Project } from "../project/project.js";
import { BUILT_IN_ALERTS, receiversOf } from "../project/serving.js";
import { inLanguage } from "../schedule/figures.js";
import { messageOf } from "../schedule/outbox.js";
import { TITLES } from "../schedule/troubles/found.js";
import { namesOf } from "../sql/types.js";
import { groupBy } from "../support/collections.js";
import { printable } from "../support/printable.js";
import { failure, usageError } from "../support/problem.js";
import { suggest } from "../support/words.js";
import { readRecords } from "../warehouse/records.js";
import type { AlertsOptions } from "./commands/serve.js";
import { isForPeople, workspaceOf } from "./options.js";
import { acting, deliverList, projectAt, timesIn } from "./records.js";
import { indent, paint, print } from "./terminal.js";

export async function showAlerts(options: AlertsOptions): Promise<void> {
  if (options.test !== undefined) {
    return testChannel(await loadSoundProject(workspaceOf(options)), options.test);
  }
  const project = await projectAt(options);
  await acting(options, async (actor) => {
    if (options.rules) {
      const columns = { name: "varchar", kind: "varchar", title: "varchar", channels: "varchar" };
      return deliverList(actor, options, columns, rulesOf(project));
    }
    const firing = await actor.store.read((reader) => readRecords(reader, ALERTS));
    if (isForPeople(options)) {
      return printFiring(firing, timesIn(project));
    }
    const rows = firing
      .map(({ name, since, line, advice }) => [
        name,
        timesIn(project)(since),
        inLanguage(line, "en"),
        inLanguage(advice, "en"),
      ])
      .sort();
    const columns = { alert: "varchar", since: "timestamp", what: "varchar", advice: "varchar" };
    return deliverList(actor, options, columns, rows);
  });
}

/** In full, since a table would cut the sentences short. */
function printFiring(firing: readonly Firing[], timeOf: (at: number) => string | null): void {
  const blocks = groupBy(firing, ({ name, advice }) => [name, advice]).map((alike) => {
    const [{ name, title, advice }] = alike;
    const lines = alike
      .map(({ since, line }) => `${timeOf(since)}  ${inLanguage(line, "en")}`)
      .sort();
    const body = [...lines, inLanguage(advice, "en")].map(printable).join("\n");
    return `${paint("yellow", `${name}:`, process.stdout)} ${printable(inLanguage(title, "en"))}\n${indent(body)}`;
  });
  print(blocks.sort().join("\n\n") || "No alert fires.");
}

function rulesOf(project: Project): string[][] {
  const all = [
    ...BUILT_IN_ALERTS.map((name) => ({ name, kind: "built in", title: TITLES[name] })),
    ...project.alerts.map((rule) => ({ ...rule, kind: "alert" })),
    ...project.reports.map((report) => ({ ...report, kind: "report" })),
  ];
  return all.map(({ name, kind, title }) => [
    name,
    kind,
    inLanguage(title, "en"),
    receiversOf(project, name).join(", "),
  ]);
}

async function testChannel(project: Project, name: string): Promise<void> {
  const channel = project.channels.find((one) => one.name === name);
  if (!channel) {
    const remedy = suggest(name, namesOf(project.channels), "Define it in tallyhouse.yaml.");
    throw usageError({ cause: `There is no channel "${name}".`, remedy });
  }
  const title = { en: "A test", zh: "测试" };
  const lines = [
    inLanguage({ en: "This channel works.", zh: "此渠道工作正常。" }, channel.language),
  ];
  const message = messageOf(
    project,
    { channel, kind: "report", name: "test", title, lines },
    Date.now(),
  );
  await send(channel, message, new Date()).catch((error: unknown) => {
    const isRefusal = error instanceof DeliveryError;
    throw isRefusal
      ? failure({ place: channel.at(), cause: error.message, remedy: error.remedy })
      : error;
  });
  print(`${name} took the message.`);
}
