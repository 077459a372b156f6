import { z } from "zod";
import { byColumn, fields, filters, name, names } from "./common.js";
import { retainSchema } from "./retain.js";

export const exportSchema = fields({
  description: z.string().optional().describe("What it is, for the catalog."),
  model: name.optional().describe("A model, or a source's table such as dwd.orders."),
  metrics: names.optional().describe("In place of a model."),
  by: names.optional().describe("The metrics' dimensions and time grain."),
  where: filters.optional(),
  to: fields({
    connection: name.optional().describe("Of tallyhouse.yaml: where the table is."),
    table: name.optional().describe("Such as site_day or reports.site_day."),
    file: z
      .string()
      .regex(/\.(csv|xlsx|parquet|json)$/i, "End it in .csv, .xlsx, .parquet or .json.")
      .optional()
      .describe("In place of a table: a path from the project's folder. {day} is the clock's."),
  }).describe("A table of a database, or a file."),
  key: names.optional().describe("Identifies a row of the target. Default: the model's, or by."),
  columns: byColumn(name.nullable())
    .prefault({})
    .describe("The target's name for a column. With null, it is left out."),
  other_rows: z
    .enum(["keep", "delete"])
    .optional()
    .describe("What becomes of a table's rows that the export has not sent. Default: a warning."),
  round: names.default([]).describe("Columns that are rounded to fit the target, not refused."),
  retain: retainSchema.optional().describe("Older rows leave the target."),
});

export type ExportFile = z.output<typeof exportSchema>;
