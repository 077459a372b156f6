// What is used, and what to clean up. Both tell of all rows, and advice quotes keys.
import { z } from "zod";
import { advise, usage } from "../../app/advise.js";
import { ADVICE_KINDS } from "../../catalog/advice/advice.js";
import { HEATS } from "../../catalog/use/usage.js";
import { type Call, route } from "../route.js";

const access = "analyst of all rows";

const reads = z.object({ 30: z.int(), 60: z.int(), 90: z.int() }).describe("By the days counted.");
const bothLanguages = z.object({ en: z.string(), zh: z.string() });

const useSchema = z.object({
  name: z.string(),
  kind: z.enum(["source", "history", "rejected", "table", "view", "metric"]),
  heat: z.enum(HEATS),
  people: reads,
  exports: reads,
  models: reads,
  neededOn: z.string().nullable().describe("When it, or something made from it, was last read."),
  watchedDays: z.int(),
  seconds: z.number().describe("Spent on building or answering it in 30 days."),
  rows: z.int().nullable(),
  bytes: z.int().nullable(),
});

const adviceSchema = z.object({
  kind: z.enum(ADVICE_KINDS),
  subject: z.string(),
  place: z.object({ file: z.string(), line: z.int().optional() }),
  evidence: bothLanguages,
  fix: bothLanguages,
  saves: z.object({ seconds: z.number(), bytes: z.int() }).describe("At most; seconds in 30 days."),
});

/** Both look at every table, so they keep out of the boards' way. */
function slowly({ service, signal }: Call<unknown, unknown>) {
  const seconds = service.project().server.limits.download_time;
  return { lane: "downloads", seconds, signal } as const;
}

export const ADVICE_ROUTES = [
  route({
    method: "GET",
    path: "/usage",
    summary: "How much each table and metric is read, and what it costs",
    access,
    output: z.object({ usage: z.array(useSchema) }),
    handle: async (call) => ({ usage: await call.queries.admit(slowly(call), usage) }),
  }),

  route({
    method: "GET",
    path: "/advice",
    summary: "What is unused, slow or wasteful, with what saves most first",
    access,
    output: z.object({
      advice: z.array(adviceSchema),
      watchedDays: z.int(),
      unusedAfter: z.int().describe("So many days must be watched before anything is unused."),
      unmeasured: z.array(z.enum(ADVICE_KINDS)).describe("What this engine cannot tell."),
    }),
    handle: (call) => call.queries.admit(slowly(call), advise),
  }),
];
