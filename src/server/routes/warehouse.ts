// The tables themselves, and the state of their data. No row policy could hold here.
import { z } from "zod";
import { tableCatalog } from "../../app/catalog.js";
import { EXPORT_STATES, exportCatalog } from "../../app/console/exports.js";
import { tableDetail } from "../../app/console/table-detail.js";
import { askLedger, askRejects } from "../../app/ledger.js";
import { latestLights } from "../../app/lights.js";
import { askQuery } from "../../app/query.js";
import { status } from "../../app/status.js";
import { reading } from "../../app/workspace.js";
import { fields } from "../../project/schemas/common.js";
import { GROUNDS, LIGHTS } from "../../warehouse/forecasts.js";
import { problemSchema, route, time, whole, words } from "../route.js";
import { paging, rowsSchema, sendRows } from "../rows.js";

const access = "analyst of all rows";

const finding = problemSchema.extend({
  sample: rowsSchema.pick({ columns: true, rows: true }).optional(),
});

const tableSchema = z.object({
  name: z.string(),
  kind: z.enum(["source", "history", "rejected", "table", "view"]),
  description: z.string().optional(),
  key: z.array(z.string()),
  reads: z.array(z.string()),
  columns: rowsSchema.shape.columns,
});

const judgedDay = z.object({
  day: z.iso.date(),
  actual: z.number(),
  expected: z.number().nullable().describe("Null while the check learns."),
  low: z.number().nullable().describe("Below this the day is red. Null: there is no limit."),
  high: z.number().nullable(),
  light: z.enum(LIGHTS),
  ground: z.enum(GROUNDS),
  occasion: z.string().nullable().describe("Its promotion or holiday."),
});

const forecastSchema = z.object({
  subject: z.string(),
  watchedFrom: z.iso.date().describe("A red day before this one does not fail the check."),
  deciding: judgedDay.describe("The last day that fails, or else the last one."),
  days: z.array(judgedDay),
});

const checkSchema = z.object({
  table: z.string(),
  name: z.string(),
  severity: z.enum(["block", "warn"]),
  passed: z.boolean(),
  failingRows: z.int(),
  finding: finding.nullable(),
  light: z.enum(LIGHTS),
  note: z.string().nullable(),
  forecast: forecastSchema.nullable(),
});

const detailSchema = z.object({
  name: z.string(),
  place: problemSchema.shape.place.unwrap(),
  sql: z.string().nullable(),
  source: z.string().nullable(),
  slice: z.array(z.string()),
  builtAt: time.nullable(),
  rows: z.int().nullable().describe("Null for a view."),
  checks: z.array(
    checkSchema.pick({ name: true, severity: true }).extend({ description: z.string().optional() }),
  ),
  metrics: z.array(z.object({ name: z.string(), label: words })),
  exports: z.array(z.string()),
});

const exportSchema = z.object({
  name: z.string(),
  description: z.string().optional(),
  target: z.string(),
  tables: z.array(z.string()),
  metrics: z.array(z.string()),
  state: z.enum(EXPORT_STATES),
  failures: z.array(finding),
});

const statusSchema = z.object({
  clock: time.nullable(),
  items: z.array(finding.extend({ state: z.string(), subject: z.string() })),
});

export type TableEntry = z.output<typeof tableSchema>;
export type CheckEntry = z.output<typeof checkSchema>;
export type StatusAnswer = z.output<typeof statusSchema>;

export const WAREHOUSE_ROUTES = [
  route({
    method: "POST",
    path: "/sql",
    summary: "Run one SELECT over the warehouse's tables",
    access,
    isAudited: true,
    input: fields({ sql: z.string(), ...paging }),
    output: rowsSchema,
    handle: (call) =>
      sendRows(call, "query", (workspace, consume) =>
        askQuery(workspace, call.input.sql, consume, { isConfined: true }),
      ),
  }),

  route({
    method: "GET",
    path: "/tables",
    summary: "The project's tables, with their columns and inputs",
    access,
    output: z.object({ tables: z.array(tableSchema) }),
    handle: async ({ queries, signal }) => ({ tables: await queries.look(signal, tableCatalog) }),
  }),

  route({
    method: "GET",
    path: "/tables/:name",
    summary: "One table: its size, SQL and checks, and the metrics and exports that read it",
    access,
    input: fields({ name: z.string() }),
    output: detailSchema,
    handle: ({ service, queries, signal, input }) =>
      queries.look(signal, (workspace) =>
        reading(workspace, service.project(), (published) => tableDetail(published, input.name)),
      ),
  }),

  route({
    method: "GET",
    path: "/exports",
    summary: "The exports, and whether each target is up to date",
    access,
    output: z.object({ exports: z.array(exportSchema) }),
    handle: ({ service, queries, signal }) =>
      queries.look(signal, async (workspace) => ({
        exports: await reading(workspace, service.project(), exportCatalog),
      })),
  }),

  route({
    method: "GET",
    path: "/status",
    summary: "What is stale, held or failing, why, and what to do",
    access,
    output: statusSchema,
    async handle({ service, queries, signal }) {
      const { lastRun, items } = await queries.look(signal, status);
      const mistakes = service
        .mistakes()
        .map((one) => ({ ...one, state: "mistake", subject: one.place?.file ?? "project" }));
      return { clock: lastRun?.clock ?? null, items: [...mistakes, ...items] };
    },
  }),

  route({
    method: "GET",
    path: "/checks",
    summary: "The last result of each check, with a forecast's days",
    access,
    output: z.object({ checks: z.array(checkSchema) }),
    handle: ({ service, queries, signal }) =>
      queries.look(signal, async (workspace) => ({
        checks: await reading(workspace, service.project(), latestLights),
      })),
  }),

  route({
    method: "GET",
    path: "/ledger",
    summary: "Where every received row stands",
    access,
    input: fields({
      batches: z.stringbool().default(false).describe("One row per delivery."),
      ...paging,
    }),
    output: rowsSchema,
    handle: (call) =>
      sendRows(call, "ledger", (workspace, consume) => askLedger(workspace, call.input, consume)),
  }),

  route({
    method: "GET",
    path: "/rejects",
    summary: "The rejected rows, with their origin and reason",
    access,
    isAudited: true,
    input: fields({
      source: z.string().optional(),
      batch: whole(1).optional(),
      column: z.string().optional(),
      ...paging,
    }),
    output: rowsSchema,
    handle(call) {
      const { source, batch, column } = call.input;
      return sendRows(call, "rejects", (workspace, consume) =>
        askRejects(workspace, source, consume, { batch, column }),
      );
    },
  }),
];
