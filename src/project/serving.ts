// Schedules, channels, row policies, alerts and reports.
import picomatch from "picomatch";
import { namesOf } from "../sql/types.js";
import { suggest } from "../support/words.js";
import { mistakeInChannel } from "./channels.js";
import type { TextFile } from "./folders.js";
import { loadLayered, type Named } from "./layers.js";
import { expectTable, inspectRowSql, type Loading } from "./loading.js";
import type { ChannelFile } from "./schemas/channel.js";
import type { ProjectFile } from "./schemas/project.js";
import {
  type AlertFile,
  alertSchema,
  type PolicyFile,
  type ReportFile,
  reportSchema,
  type ScheduleFile,
  type ServerConfig,
} from "./schemas/serving.js";
import type { Locate } from "./yaml-file.js";

export type Schedule = Named<ScheduleFile>;
export type Channel = Named<ChannelFile>;
export type Policy = Named<PolicyFile>;
export type AlertRule = Named<AlertFile>;
export type Report = Named<ReportFile>;

export interface Serving {
  server: ServerConfig;
  schedules: Schedule[];
  channels: Channel[];
  policies: Policy[];
  /** Those that are enabled. */
  alerts: AlertRule[];
  reports: Report[];
}

/** The alerts that every project has. */
export const BUILT_IN_ALERTS = [
  "failed_run",
  "deadline_at_risk",
  "missed_deadline",
  "held_batch",
  "failed_check",
  "check_warning",
  "unmapped_code",
  "late_data",
  "stopped_stream",
  "broken_project",
  "broken_alert",
  "failed_channel",
] as const;

export type BuiltInAlert = (typeof BUILT_IN_ALERTS)[number];

export function loadServing(
  loading: Loading,
  config: ProjectFile,
  at: Locate,
  files: Record<"alerts" | "reports", TextFile[]>,
): Serving {
  function entriesOf<File>(key: string, entries: Record<string, File>): Named<File>[] {
    return Object.entries(entries).map(([name, file]) => ({
      ...file,
      name,
      at: (...path) => at(key, name, ...path),
    }));
  }
  const all = {
    server: config.server,
    schedules: entriesOf("schedules", config.schedules),
    channels: entriesOf("channels", config.channels),
    policies: entriesOf("policies", config.policies),
    alerts: loadLayered("alert", alertSchema, files.alerts, loading.problems),
    reports: loadLayered("report", reportSchema, files.reports, loading.problems),
  };
  inspect(loading, all);
  return {
    ...all,
    alerts: all.alerts.filter(({ enabled }) => enabled),
    reports: all.reports.filter(({ enabled }) => enabled),
  };
}

function inspect(loading: Loading, { schedules, channels, policies, alerts, reports }: Serving) {
  const { problems } = loading;
  for (const { name, at } of schedules.filter(({ cron, on_files }) => !cron && !on_files)) {
    const remedy = 'Give it a cron, or "on_files: true".';
    problems.push({ place: at(), cause: `Nothing starts the schedule ${name}.`, remedy });
  }
  for (const { table, at } of policies) {
    expectTable(loading, table, at("table"));
  }
  for (const { when, at } of alerts) {
    inspectRowSql(loading, when, at("when"));
  }

  const names: string[] = [...BUILT_IN_ALERTS];
  for (const { name, at } of [...alerts, ...reports]) {
    if (names.includes(name)) {
      const cause = `There is another alert or report called ${name}.`;
      problems.push({ place: at(), cause, remedy: "Rename this file." });
    }
    names.push(name);
  }
  for (const channel of channels) {
    const mistake = mistakeInChannel(channel);
    problems.push(...(mistake ? [{ ...mistake, place: channel.at("url") }] : []));
    const patterns = channel.gets.map((pattern) => pattern.replace(/^!/, ""));
    for (const pattern of patterns.filter((one) => !names.some((name) => matches(one, name)))) {
      problems.push({
        place: channel.at("gets"),
        cause: `No alert or report matches "${pattern}".`,
        remedy: suggest(pattern, names, `"tallyhouse alerts --rules" lists them.`),
      });
    }
  }
}

function matches(pattern: string, name: string): boolean {
  return pattern !== "" && picomatch.isMatch(name, pattern);
}

/** The names of the channels that get an alert or a report. */
export function receiversOf({ channels }: Pick<Serving, "channels">, name: string): string[] {
  const receives = ({ gets }: Channel) => {
    const refused = gets.filter((pattern) => pattern.startsWith("!"));
    const wanted = gets.filter((pattern) => !refused.includes(pattern));
    const isWanted = wanted.length === 0 || wanted.some((pattern) => matches(pattern, name));
    return isWanted && !refused.some((pattern) => matches(pattern.slice(1), name));
  };
  return namesOf(channels.filter(receives));
}
