// What `serve` does, and for whom.
import { Cron } from "croner";
import { z } from "zod";
import { bilingual, duration, fields, filters, name, names, sql, timeOfDay } from "./common.js";

function comesAgain(pattern: string): boolean {
  try {
    // With a colon, it would be read as one moment.
    return !pattern.includes(":") && new Cron(pattern).nextRun() !== null;
  } catch {
    return false;
  }
}

const cron = z
  .string()
  .refine(comesAgain, 'Write minute, hour, day, month and weekday: "*/30 * * * *" or "0 2 * * *".')
  .describe("Minute, hour, day, month and weekday, in the project's zone.");

export const scheduleSchema = fields({
  cron: cron.optional(),
  on_files: z.boolean().default(false).describe("Runs when a file lands for one of its sources."),
  select: name.optional().describe("As for tallyhouse run. Default: everything."),
  exports: z.boolean().default(true).describe("With false, it sends no exports."),
  retries: z.int().min(0).max(100).default(2).describe("How often a failed run is tried again."),
  retry_after: duration.prefault("5m").describe("The pause before that."),
  time_limit: duration.prefault("6h").describe("An attempt that takes longer is stopped."),
  deadline: timeOfDay.optional().describe("When the work that is due must be done."),
});

export const policySchema = fields({
  dimension: name.describe("Of the metrics, such as province."),
  table: name.describe("Has a row for each user and each value that they may see."),
  user: name.describe("Its column of user and token names."),
  value: name.optional().describe("Its column of values. Default: the dimension's name."),
});

const count = (usual: number) => z.int().min(1).default(usual);

export const serverSchema = fields({
  host: name.default("127.0.0.1").describe("The address to listen on."),
  port: z.int().min(0).max(65_535).default(4680).describe("0 is any free one."),
  proxies: names.default([]).describe("The addresses whose X-Forwarded-For is believed."),
  clock_every: z
    .union([z.literal("never"), duration])
    .prefault("1m")
    .describe("How often the clock is moved on."),
  live_every: duration
    .refine((seconds) => seconds > 0, "Write at least 1s.")
    .optional()
    .describe("How often streams and loads are published. Default: 1s, or 1m on a cluster."),
  keep_history: duration.prefault("180d").describe("Of runs, their logs and the audit log."),
  limits: fields({
    query_time: duration.prefault("30s").describe("A query that takes longer is stopped."),
    download_time: duration.prefault("5m").describe("The same for a download."),
    rows: count(100_000).describe("Of an answer in JSON."),
    download_rows: count(1_000_000).describe("Of a download."),
    requests_per_minute: count(60_000).describe("Of each user or token."),
  })
    .prefault({})
    .describe("Of the API."),
});

/** What alerts and reports share: a question about the days around the clock. */
const notice = (lastDay: "today" | "yesterday") => ({
  enabled: z.boolean().default(true).describe("With false, a pack's is turned off."),
  title: bilingual.describe("Of its messages."),
  metrics: names.describe("Those that it asks for."),
  by: names.default([]).describe("Their dimensions and time grain."),
  where: filters.optional(),
  days: z.int().min(1).max(3660).optional().describe("Limits it to this many days."),
  ending: z.enum(["today", "yesterday"]).default(lastDay).describe("The last of those days."),
  compare: z.enum(["yoy", "prev"]).optional().describe("Adds the year or the period before."),
});

export const alertSchema = fields({
  ...notice("today"),
  when: sql.describe("A condition on the metrics. It fires for each row where that is true."),
  advice: bilingual.describe("What to do about it."),
});

export const reportSchema = fields({ ...notice("yesterday"), cron });

export type ScheduleFile = z.output<typeof scheduleSchema>;
export type PolicyFile = z.output<typeof policySchema>;
export type ServerConfig = z.output<typeof serverSchema>;
export type AlertFile = z.output<typeof alertSchema>;
export type ReportFile = z.output<typeof reportSchema>;
