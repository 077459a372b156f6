// Every route here goes through `askMetrics` with the caller as its viewer, so row policies hold in all.
import { z } from "zod";
import { askMetrics } from "../../app/answers.js";
import { metricCatalog } from "../../app/catalog.js";
import { freshnessOf } from "../../app/freshness.js";
import { fields } from "../../project/schemas/common.js";
import { bracketed } from "../../sql/clauses.js";
import { identifier, identifiers, literal } from "../../sql/quote.js";
import { GRAINS } from "../../support/grains.js";
import { cachedPayload, list, question, requestOf, subject } from "../questions.js";
import { problemSchema, route, time, whole, words } from "../route.js";
import { paging, rowsSchema, sendRows } from "../rows.js";

const metricSchema = z.object({
  name: z.string(),
  label: words,
  definition: words,
  unit: z.string().optional(),
  better: z.enum(["higher", "lower"]).optional(),
  domain: z.string().optional(),
  subdomain: z.string().optional(),
  owner: z.string().optional(),
  status: z.enum(["draft", "approved", "deprecated"]),
  dimensions: z.array(z.string()),
  joined: z.array(z.string()).describe("The dimensions that a table gives one name each."),
  hasTime: z.boolean().describe("Whether it takes a time grain."),
  takesRange: z.boolean().describe("Whether a range of days applies to any part of it."),
  whole: z.enum(GRAINS).optional().describe("It exists only for whole periods of this length."),
  aggregate: z.string().optional().describe("Such as sum. A formula has none."),
  parts: z.array(z.string()).describe("The metrics that its formula names."),
  technical: z.record(z.string(), z.string()).describe("How it is computed, as its file says."),
});

export const METRIC_ROUTES = [
  route({
    method: "GET",
    path: "/metrics",
    summary: "The metrics that the caller may ask for, with their dimensions",
    access: "viewer",
    output: z.object({ metrics: z.array(metricSchema) }),
    handle: async ({ queries, caller, signal }) => ({
      metrics: await queries.look(signal, (workspace) => metricCatalog(workspace, caller)),
    }),
  }),

  route({
    method: "GET",
    path: "/metrics/query",
    summary: "Compute metrics",
    access: "viewer",
    input: fields({ ...question, format: paging.format, limit: paging.limit }),
    output: rowsSchema,
    async handle(call) {
      const asking = { ...requestOf(call.input), viewer: call.caller };
      const { limit } = call.input;
      const shape = { key: ["figures", limit], select: (sql: string) => sql, limit };
      return call.input.format === "json"
        ? cachedPayload(await call.queries.answer(asking, shape))
        : sendRows(call, "metrics", (workspace, consume) => askMetrics(workspace, asking, consume));
    },
  }),

  route({
    method: "GET",
    path: "/metrics/values",
    summary: "The values that a dimension has in these metrics, for a filter to offer",
    access: "viewer",
    input: fields({
      ...subject,
      dimension: z.string(),
      label: z.string().optional().describe("A dimension that names each value."),
      search: z.string().default("").describe("Only values that contain this, in any case."),
      limit: whole(1, 10_000).default(1000),
    }),
    output: rowsSchema,
    async handle({ queries, input, caller }) {
      const { dimension, label, search, limit } = input;
      const by = label && label !== dimension ? [dimension, label] : [dimension];
      const contains = (name: string) =>
        `strpos(lower(cast(${identifier(name)} as varchar)), lower(${literal(search)})) > 0`;
      const select = (sql: string) => `
        select ${identifiers(by)} from ${bracketed(sql)} as figures
        where ${search === "" ? "true" : by.map(contains).join(" or ")}
        order by 1 nulls last
        limit ${limit + 1}`;
      const asking = { ...requestOf({ ...input, by }), viewer: caller };
      return cachedPayload(
        await queries.answer(asking, { key: ["values", search, limit], select, limit }),
      );
    },
  }),

  route({
    method: "GET",
    path: "/metrics/freshness",
    summary: "When each source beneath these metrics last had rows",
    access: "viewer",
    input: fields({ metrics: list }),
    output: z.object({
      sources: z.array(
        z.object({
          name: z.string(),
          fedAt: time.nullable(),
          isMain: z.boolean().describe("The largest beneath the first metric."),
        }),
      ),
    }),
    handle: async ({ queries, input, signal }) => ({
      sources: await queries.look(signal, (workspace) => freshnessOf(workspace, input.metrics)),
    }),
  }),

  route({
    method: "GET",
    path: "/metrics/sql",
    summary: "The query that computes metrics",
    access: "viewer",
    input: fields(question),
    output: z.object({ sql: z.string(), warnings: z.array(problemSchema) }),
    handle: ({ queries, input, caller, signal }) =>
      queries.look(signal, (workspace) =>
        askMetrics(
          workspace,
          { ...requestOf(input), viewer: caller },
          async ({ sql, warnings }) => ({ sql, warnings }),
        ),
      ),
  }),

  route({
    method: "GET",
    path: "/metrics/rows",
    summary: "The rows behind a number, with their files and lines",
    access: "analyst",
    isAudited: true,
    input: fields({ ...subject, by: question.by, order: question.order, ...paging }),
    output: rowsSchema,
    handle(call) {
      const asking = { ...requestOf(call.input), rows: true, viewer: call.caller };
      return sendRows(call, "rows", (workspace, consume) => askMetrics(workspace, asking, consume));
    },
  }),
];
