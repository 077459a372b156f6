// The settings of a feed that reads a JSON API.
import { z } from "zod";
import { duration, fields, name, scalar } from "./common.js";

const pages = z.union([
  fields({ next: name.describe("Where a page has the address of the next.") }),
  fields({
    token: name.describe("Where a page has the token for the next."),
    param: name.describe("The parameter that takes the token."),
  }),
  fields({
    number: name.describe("The parameter that counts pages."),
    first: z.int().default(1).describe("The first page's number."),
  }),
  fields({ offset: name.describe("The parameter that counts rows.") }),
]);

export const API_FIELDS = {
  path: name.optional().describe("In place of files: a path below an API connection's url."),
  method: z.enum(["GET", "POST"]).optional().describe("POST sends the parameters as JSON."),
  params: z.record(z.string(), scalar).optional().describe("Sent with each request."),
  rows: name.optional().describe("Where a page has its list of rows, such as data.items."),
  pages: pages.optional().describe("Default: by the Link header, if there is one."),
  since: fields({
    param: name.describe("The parameter that asks for rows which changed after a time."),
    field: name.describe("Where a row has that time."),
    overlap: duration.prefault("1h").describe("How far behind the latest time to ask from."),
  })
    .optional()
    .describe("Without it, each reading is a snapshot."),
};
