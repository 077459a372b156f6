import { z } from "zod";
import { duration, fields, filters, name, names, oneOrMore, sql } from "./common.js";

const forecast = fields({
  by: sql.optional().describe("The date or timestamp that puts a row of this table into a day."),
  of: sql.optional().describe("An aggregate over a day's rows. Default: count(*)."),
  metric: name.optional().describe("In place of by and of: a metric made from this table."),
  where: filters.optional(),
  after: duration.default(0).describe("How long after its end a day is complete."),
  tolerance: z
    .number()
    .min(0)
    .max(1)
    .default(0.25)
    .describe("A day within this fraction of the forecast is never red."),
  accept: oneOrMore(z.iso.date("Write a day such as 2026-03-10."))
    .default([])
    .describe("Days that are unusual but right."),
})
  .refine(
    ({ by, of, metric }) => (metric === undefined ? by !== undefined : (by ?? of) === undefined),
    "Give it either a metric, or by and perhaps of.",
  )
  .refine(
    ({ metric, where }) => metric !== undefined || where === undefined,
    "Only a metric takes where. For a table, write a condition into of.",
  );

export const checkSchema = fields({
  name: name.describe("As messages name it."),
  description: z.string().optional().describe("Shown when the check fails."),
  severity: z
    .enum(["block", "warn"])
    .default("block")
    .describe("With warn, the table is published all the same."),
  expect: sql.optional().describe("A condition on each row. False fails; NULL passes."),
  references: fields({
    columns: names.describe("Of this table."),
    table: name.describe("The one that they refer to."),
    key: names.optional().describe("Default: that table's key."),
  })
    .optional()
    .describe("Each row finds its match in another table."),
  total: fields({
    of: sql.describe("An aggregate over this table, such as sum(sales)."),
    equals: sql.describe("A SELECT that gives one value."),
    tolerance: z.number().min(0).default(0).describe("By how much the two may differ."),
  })
    .optional()
    .describe("A total agrees with another layer's."),
  freshness: fields({
    column: sql.describe("A date or a timestamp."),
    within: duration.describe("How old it may be."),
  })
    .optional()
    .describe("The newest row is recent by the clock."),
  forecast: forecast
    .optional()
    .describe("Each day's figure is about what its history and the calendar predict."),
  query: sql.optional().describe("A SELECT of the failing rows."),
});

export const CHECK_KINDS = [
  "expect",
  "references",
  "total",
  "freshness",
  "forecast",
  "query",
] as const;

export type CheckFile = z.output<typeof checkSchema>;
export type ForecastFile = z.output<typeof forecast>;
