// What each source has received, and what a person can hand in or decide.
import { z } from "zod";
import { rejectionsOf } from "../../app/console/rejections.js";
import { FEED_KINDS, listBatches, sourceCatalog, sourceNamed } from "../../app/console/sources.js";
import { accept, type DecisionReport, undo } from "../../app/decide.js";
import { requestJob } from "../../app/jobs/history.js";
import { reading } from "../../app/workspace.js";
import { STANDINGS } from "../../ingest/ledger.js";
import { fields } from "../../project/schemas/common.js";
import { problemSchema, route, time, whole } from "../route.js";
import { rowsSchema } from "../rows.js";

const access = "analyst of all rows";

const standing = z.enum(["pending", "admitted", "held", "withdrawn"]);
const mode = z.enum(["append", "snapshot"]);
const counts = z.record(z.enum(["received", ...STANDINGS]), z.int());
const hold = problemSchema.extend({ canAccept: z.boolean() }).nullable();
const namedBatch = z.object({ id: z.int(), file: z.string() });
const someRows = rowsSchema.pick({ columns: true, rows: true });

const columnSchema = z.object({
  name: z.string(),
  type: z.string(),
  required: z.boolean(),
  personal: z.enum(["mask", "hash", "drop"]).nullable(),
  map: z.string().nullable(),
});

const sourceSchema = z.object({
  name: z.string(),
  description: z.string().optional(),
  key: z.array(z.string()),
  columns: z.array(columnSchema),
  feeds: z.array(z.object({ id: z.string(), kind: z.enum(FEED_KINDS), mode })),
  uploadFeeds: z.array(z.string()),
  batches: z.int(),
  held: z.int(),
  lastLandedAt: time.nullable(),
});

const batchSchema = namedBatch.extend({ feed: z.string(), landedAt: time, standing, hold, counts });

const rejectionsSchema = z.object({
  reasons: z.array(z.object({ column: z.string().nullable(), reason: z.string(), rows: z.int() })),
  unmapped: z.array(
    z.object({ column: z.string(), code: z.string(), map: z.string(), rows: z.int() }),
  ),
});

const previewSchema = rejectionsSchema.extend({
  file: z.string(),
  feed: z.string(),
  mode,
  repeats: namedBatch.nullable(),
  replaces: z.array(namedBatch),
  parts: z.array(z.object({ origin: z.string(), delimiter: z.string().nullable(), rows: z.int() })),
  columns: z.array(
    columnSchema.extend({ header: z.string().nullable(), select: z.string().nullable() }),
  ),
  counts: counts.describe("Of the file alone, not against the rows that the warehouse has."),
  hold,
  sample: someRows,
  rejects: someRows,
  warnings: z.array(problemSchema),
});

const uploadInput = fields({
  name: z.string(),
  file: z
    .string()
    .regex(/^[^/\\\p{Cc}]{1,200}$/u, "Give the file's name without its folder.")
    .describe("The file's name."),
  feed: z.string().optional().describe("Default: the first whose pattern fits the name."),
});

const takenSchema = z.object({
  batch: z.int(),
  received: z.int(),
  repeated: z.boolean().describe("That batch had this content, so nothing was loaded."),
  warnings: z.array(problemSchema),
  run: z.int().nullable().describe("The run that is to publish it."),
});

const decisionSchema = z.object({
  batch: namedBatch.extend({ source: z.string(), received: z.int(), standing }),
  failures: z.array(problemSchema),
});

export type UploadReceipt = z.output<typeof takenSchema>;
export type Decision = z.output<typeof decisionSchema>;

function shown({ batch, failures }: DecisionReport): Decision {
  return {
    batch,
    failures: failures.map(({ place, cause, remedy }) => ({ place, cause, remedy })),
  };
}

export const SOURCE_ROUTES = [
  route({
    method: "GET",
    path: "/sources",
    summary: "The sources, with their columns and feeds",
    access,
    output: z.object({ sources: z.array(sourceSchema) }),
    handle: ({ service, queries, signal }) =>
      queries.look(signal, async (workspace) => ({
        sources: await reading(workspace, service.project(), sourceCatalog),
      })),
  }),

  route({
    method: "GET",
    path: "/sources/:name/batches",
    summary: "A source's batches, newest first, each with its line of the ledger",
    access,
    input: fields({
      name: z.string(),
      standing: standing.optional(),
      before: whole(1).optional().describe("Only batches with a lower id."),
      limit: whole(1, 1000).default(50),
    }),
    output: z.object({ batches: z.array(batchSchema), more: z.boolean() }),
    handle({ service, queries, signal, input }) {
      const source = sourceNamed(service.project(), input.name);
      return queries.look(signal, (workspace) =>
        reading(workspace, service.project(), (published) => listBatches(published, source, input)),
      );
    },
  }),

  route({
    method: "GET",
    path: "/sources/:name/rejections",
    summary: "Why a source's rows are rejected, and the codes that its maps lack",
    access,
    input: fields({ name: z.string() }),
    output: rejectionsSchema,
    handle({ service, queries, signal, input }) {
      const { name } = sourceNamed(service.project(), input.name);
      return queries.look(signal, (workspace) =>
        reading(workspace, service.project(), ({ reader }) => rejectionsOf(reader, name)),
      );
    },
  }),

  route({
    method: "PUT",
    path: "/sources/:name/preview",
    summary: "How a file would be read. Nothing is stored",
    access: "admin",
    takesRows: { headers: [] },
    input: uploadInput,
    output: previewSchema,
    handle: ({ loads, queries, input, body, signal }) =>
      loads.preview(input, body, { queries, signal }),
  }),

  route({
    method: "PUT",
    path: "/sources/:name/upload",
    summary: "Take a file as a batch of one of the source's feeds, and queue its run",
    access: "admin",
    isAudited: true,
    takesRows: { headers: [] },
    input: uploadInput,
    output: takenSchema,
    async handle({ loads, input, body, actor: { store, who, now } }) {
      const taken = await loads.upload(input, body);
      const select = `dwd.${input.name}+`;
      const job = taken.repeated ? undefined : await requestJob(store, { select }, who, now);
      return { ...taken, run: job?.id ?? null };
    },
  }),

  // A decision is carried through even if its client leaves.
  route({
    method: "POST",
    path: "/batches/:id/accept",
    summary: "Publish a held batch as it is, or bring back a withdrawn one",
    access: "admin",
    isAudited: true,
    input: fields({ id: whole(1) }),
    output: decisionSchema,
    handle: async ({ service, input }) => shown(await accept(service.workspace(), input.id)),
  }),

  route({
    method: "POST",
    path: "/batches/:id/undo",
    summary: "Take a batch back out of every table",
    access: "admin",
    isAudited: true,
    input: fields({ id: whole(1) }),
    output: decisionSchema,
    handle: async ({ service, input }) => shown(await undo(service.workspace(), input.id)),
  }),
];
