// How rows leave for good.
import { z } from "zod";
import { compact } from "../../app/life-cycle/compact.js";
import { UNREACHED_KINDS } from "../../app/life-cycle/copies.js";
import { erase } from "../../app/life-cycle/erase.js";
import { retention } from "../../app/life-cycle/retention.js";
import { fields } from "../../project/schemas/common.js";
import { problemSchema, route } from "../route.js";

const retentionSchema = z.object({
  table: z.string(),
  by: z.string(),
  keepsFrom: z.string().nullable().describe("The first day that its retain keeps."),
  expiredBefore: z.string().nullable().describe("A row for an earlier day is too late."),
  archive: z.string().nullable(),
  frozenModels: z.array(z.string()).describe("The models whose earlier days stay as they are."),
});

const erasureSchema = z.object({
  ok: z.boolean().describe("False if a table or an export failed, and so may still have the rows."),
  table: z.string(),
  rows: z.int(),
  archived: z.array(z.object({ file: z.string(), rows: z.int() })),
  below: z.array(z.string()),
  unreached: z.array(z.object({ kind: z.enum(UNREACHED_KINDS), names: z.array(z.string()) })),
  warnings: z.array(problemSchema),
  failures: z.array(problemSchema),
});

// A JSON number could not hold a long identifier.
const values = z.union([z.string(), z.array(z.string())]);

export const LIFE_CYCLE_ROUTES = [
  route({
    method: "GET",
    path: "/retention",
    summary: "What each table with a retain keeps, and how far its rows have expired",
    access: "analyst of all rows",
    output: z.object({ tables: z.array(retentionSchema) }),
    handle: ({ queries, signal }) =>
      queries.look(signal, async (workspace) => ({ tables: await retention(workspace) })),
  }),

  // An erasure is carried through even if its client leaves.
  route({
    method: "POST",
    path: "/sources/:name/erase",
    summary: "Remove a person's rows from every layer, and keep them out",
    access: "admin",
    input: fields({
      name: z.string().describe("A source, or a model with frozen or archived rows."),
      where: z.record(z.string(), values).describe("Per column, the value or values."),
      dryRun: z.boolean().default(false).describe("Only counts the rows."),
    }),
    output: erasureSchema,
    async handle({ service, gate, input: { name, where, dryRun }, actor: { who, address } }) {
      // The usual entry has the whole body, and would keep the very values that are to go.
      const detail = JSON.stringify({ name, columns: Object.keys(where), dryRun });
      let isDone = false;
      try {
        const report = await erase(service.workspace(), name, { where, dryRun });
        isDone = report.ok;
        return report;
      } finally {
        const outcome = isDone ? "done" : "failed";
        gate.note({ who, address, action: "POST /sources/:name/erase", detail, outcome });
      }
    },
  }),

  route({
    method: "POST",
    path: "/compact",
    summary: "Give the space of removed rows back to the disk",
    access: "admin",
    isAudited: true,
    output: z.object({ bytesBefore: z.int(), bytesAfter: z.int() }),
    handle: ({ service }) => compact(service.workspace()),
  }),
];
