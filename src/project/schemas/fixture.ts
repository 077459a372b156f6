import { z } from "zod";
import { byColumn, fields, name, oneOrMore, scalar } from "./common.js";

const rows = z.array(byColumn(scalar.nullable()));

const fixture = fields({
  name: name.describe("The behaviour that the test shows."),
  model: name.describe("The one that is tested."),
  as_of: z.string().optional().describe("The clock. Default: 2026-01-01 00:00:00."),
  settings: z
    .record(z.string(), z.record(z.string(), scalar))
    .default({})
    .describe("In place of the project's."),
  given: z
    .record(z.string(), rows)
    .describe("Rows of tables above the model. Other sources are empty; other models are built."),
  expect: rows.describe("All of the model's rows, in any order, in the columns that they name."),
});

export const fixturesSchema = oneOrMore(fixture);

export type FixtureFile = z.output<typeof fixture>;
