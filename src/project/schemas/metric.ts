import { z } from "zod";
import { bilingual, fields, name, names, oneOrMore, sql } from "./common.js";

const dimension = z.union([
  sql.transform((column) => ({ column, table: undefined })),
  fields({
    column: sql.describe("SQL over the model's columns."),
    table: name.optional().describe("Joined by its key; its columns become dimensions too."),
  }),
]);

const balance = z.union([
  z.enum(["running"]).transform(() => ({ until: undefined, latest_per: undefined, at: undefined })),
  fields({
    until: sql.optional().describe("A row counts from its time until this one; NULL is open."),
    latest_per: names.optional().describe("Only the latest rows of each of these count."),
    at: z.enum(["start", "end"]).optional().describe("With start, the period's opening value."),
  }),
]);

/** What a file can state once for all of its metrics. */
const shared = {
  model: name.optional().describe("The table or view that is aggregated."),
  time: sql.optional().describe("The date or timestamp that puts a row into a period."),
  whole: z
    .enum(["day", "month", "quarter", "year"])
    .optional()
    .describe("Exists only for whole periods of this length, and refuses a question about less."),
  dimensions: z
    .record(z.string(), dimension)
    .optional()
    .describe("What the metrics can be split and filtered by."),
  domain: name.optional().describe("Its place in the dictionary."),
  subdomain: name.optional().describe("Its place within the domain."),
  owner: name.optional().describe("Who answers for it."),
  status: z
    .enum(["draft", "approved", "deprecated"])
    .optional()
    .describe("Where it stands in the dictionary."),
};

const metric = fields({
  label: bilingual.optional().describe("Its name for readers."),
  definition: bilingual.optional().describe("What the number means, in business words."),
  purpose: bilingual.optional().describe("What it is used for."),
  unit: name.optional().describe('Free text. "rate" marks a fraction, compared by difference.'),
  better: z.enum(["higher", "lower"]).optional().describe("Colours a change as good or bad."),
  ...shared,
  sum: sql.optional().describe("The value to add up."),
  count: sql.optional().describe('"*", or a value that is counted where it is not NULL.'),
  count_distinct: oneOrMore(sql)
    .optional()
    .describe("The values whose different combinations are counted."),
  average: sql.optional().describe("The value whose mean is taken."),
  min: sql.optional().describe("The value whose lowest is taken."),
  max: sql.optional().describe("The value whose highest is taken."),
  share: sql.optional().describe("A condition: rows where it is true, over those where not NULL."),
  formula: sql.optional().describe("Other metrics, numbers, + - * /, brackets and either()."),
  where: sql.optional().describe("A condition: only such rows count."),
  once_per: names.optional().describe("Counts one row for each value of these, in each group."),
  per: names
    .optional()
    .describe(
      "Makes one row of those with the same values of these. The expression aggregates them.",
    ),
  not_by: names.optional().describe("Dimensions by which the metric would mean nothing."),
  balance: balance.optional().describe("The value at each period's end."),
  now: z.boolean().default(false).describe("Describes the clock's moment, with no time grain."),
});

const summary = fields({
  metrics: names.describe("Of one model. A formula is answered from those that it is made of."),
  by: oneOrMore(z.string().regex(/^[^.]+(\.[^.]+)?$/, "Write a column, such as store.region."))
    .default([])
    .describe("The columns to keep besides the day: the model's, or joined ones."),
  inputs: z
    .record(z.string(), sql)
    .default({})
    .describe("Where the model is a view: per large table behind it, SQL for the day of a row."),
});

export const metricsSchema = fields({
  ...shared,
  metrics: z.record(z.string(), metric).default({}).describe("By name."),
  summaries: z
    .record(z.string(), summary)
    .default({})
    .describe("By name: small tables that answer in place of a large model."),
});

export const AGGREGATES = [
  "sum",
  "count",
  "count_distinct",
  "average",
  "min",
  "max",
  "share",
] as const;

export type MetricFile = z.output<typeof metric>;
export type SummaryFile = z.output<typeof summary>;
