import { z } from "zod";
import { checkSchema } from "./check.js";
import { duration, fields, names, sql } from "./common.js";
import { retainSchema } from "./retain.js";

/** One list of expressions, or several lists where a row belongs to several slices. */
const mappings = z.union([
  sql.transform((only) => [[only]]),
  z.array(sql).transform((mapping) => [mapping]),
  z.array(z.array(sql)),
]);

export const modelSchema = fields({
  description: z.string().optional().describe("What it is, for the catalog."),
  kind: z.enum(["table", "view"]).default("table").describe("A view stores nothing."),
  key: names.default([]).describe("Checked to be unique."),
  trust_key: z
    .boolean()
    .default(false)
    .describe("Leaves that check out, where the SQL cannot repeat a key."),
  slice: names.default([]).describe("Output columns by which rows are rebuilt."),
  inputs: z
    .record(z.string(), mappings)
    .default({})
    .describe("Per large input, SQL that gives the slice of one of its rows."),
  refresh_every: duration
    .optional()
    .describe("How long it may lag behind a stream, so that it does not slow the other tables."),
  retain: retainSchema.optional().describe("Older rows leave the table."),
  checks: z.array(checkSchema).default([]).describe("What its rows must meet to be published."),
});

export type ModelFile = z.output<typeof modelSchema>;
