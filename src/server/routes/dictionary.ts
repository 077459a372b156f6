// Each reader sees the metrics that they may ask for, and a model's SQL only if the console shows it.
import { z } from "zod";
import { decideMetrics } from "../../app/dictionary/decide.js";
import { dictionary, dictionaryEntry } from "../../app/dictionary/dictionary.js";
import { askSheet } from "../../app/dictionary/sheet.js";
import { STATUSES } from "../../project/schemas/approval.js";
import { fields } from "../../project/schemas/common.js";
import { done, route, time, words } from "../route.js";
import { format, rowsSchema, sendRows } from "../rows.js";

const texts = z.array(z.string());
const status = z.enum(STATUSES);
const clauses = { joins: texts, filters: texts };

const summarySchema = z.object({
  name: z.string(),
  label: words,
  definition: words,
  domain: z.string().optional(),
  subdomain: z.string().optional(),
  owner: z.string().optional(),
  kind: z.enum(["base", "derived"]),
  status,
  lapsedBy: texts.describe("What has changed since its approval, which has therefore lapsed."),
  sameAs: texts.describe("The metrics that compute the same thing."),
});

export type DictionarySummary = z.output<typeof summarySchema>;

const entrySchema = summarySchema.extend({
  purpose: words,
  unit: z.string().optional(),
  formula: z.string(),
  dimensions: texts,
  parts: texts.describe("The metrics that its formula names."),
  usedBy: texts.describe("The metrics whose formulas name it."),
  computations: z.array(
    z.object({
      metric: z.string(),
      model: z.string(),
      value: z.string(),
      time: z.string().optional(),
      ...clauses,
    }),
  ),
  tables: texts.describe("Those that its rows come through, nearest first."),
  steps: z
    .array(z.object({ table: z.string(), reads: texts, ...clauses }))
    .optional()
    .describe("What each of those tables does. For analysts of all rows."),
  version: z.string().describe("Changes with whatever lets an approval lapse."),
  isUnsigned: z.boolean().describe("Its file says approved, but no approval is recorded."),
  history: z.array(
    z.object({
      status,
      by: z.string(),
      at: time.optional(),
      note: z.string().optional(),
      instead: z.string().optional(),
      changed: texts.describe("Since the approval before this one."),
    }),
  ),
});

export const DICTIONARY_ROUTES = [
  route({
    method: "GET",
    path: "/dictionary",
    summary: "The metrics by domain, with their owners and their status",
    access: "viewer",
    output: z.object({ metrics: z.array(summarySchema) }),
    async handle({ queries, caller: viewer, signal }) {
      const entries = await queries.look(signal, (workspace) => dictionary(workspace, { viewer }));
      return { metrics: entries.map((entry) => summarySchema.parse(entry)) };
    },
  }),

  route({
    method: "GET",
    path: "/dictionary/rows",
    summary: "The whole dictionary, a row for each metric",
    access: "viewer",
    input: fields({ format }),
    output: rowsSchema,
    handle: (call) =>
      sendRows(call, "dictionary", async (workspace, consume) =>
        askSheet(workspace, await dictionary(workspace, { viewer: call.caller }), consume),
      ),
  }),

  route({
    method: "GET",
    path: "/dictionary/metrics/:name",
    summary: "A metric's business and technical definitions, and its history",
    access: "viewer",
    input: fields({ name: z.string() }),
    output: entrySchema,
    handle: ({ queries, input, caller, signal }) =>
      queries.look(signal, (workspace) => dictionaryEntry(workspace, input.name, caller)),
  }),

  route({
    method: "PUT",
    path: "/dictionary/metrics/:name/status",
    summary: "Approve a metric, deprecate it, or set it back to draft",
    access: "admin",
    isAudited: true,
    input: fields({
      name: z.string(),
      status,
      note: z.string().max(2000).optional(),
      instead: z.string().optional().describe("The metric to ask for in place of this one."),
      version: z.string().optional().describe("As reviewed. Another one is refused with 409."),
    }),
    output: done,
    async handle({ service, input: { name, ...verdict }, caller }) {
      await decideMetrics(service.workspace(), { ...verdict, metrics: [name], by: caller.name });
      await service.refresh();
      return { done: true as const };
    },
  }),
];
