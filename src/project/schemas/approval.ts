import { z } from "zod";
import { fields, name, names } from "./common.js";

export const STATUSES = ["draft", "approved", "deprecated"] as const;

const decision = fields({
  status: z.enum(STATUSES).describe("What was decided."),
  metrics: names.describe("Those that it is about."),
  by: name.describe("Who decided."),
  at: z.string().describe("In the project's zone."),
  note: z.string().optional().describe("Why."),
  instead: name.optional().describe("The metric to ask for in place of a deprecated one."),
  covers: z
    .record(z.string(), z.string())
    .optional()
    .describe("Of an approval: a digest of each thing that the metrics rested on."),
});

/** Oldest first. */
export const approvalsSchema = z.array(decision);

export type Status = (typeof STATUSES)[number];
export type Decision = z.output<typeof decision>;
