// These show SQL and the names of all tables, so they are for those who may read the tables.
import { z } from "zod";
import { lineage, searchProject } from "../../app/lineage.js";
import { ASSET_KINDS } from "../../catalog/lineage/assets.js";
import { USE_NAMES } from "../../catalog/lineage/uses.js";
import { USUAL_LIMIT } from "../../catalog/search/search.js";
import { fields } from "../../project/schemas/common.js";
import { problemSchema, route, whole, words } from "../route.js";

const access = "analyst of all rows";

const kind = z.enum(ASSET_KINDS);
const direction = z.enum(["upstream", "downstream"]);
const uses = z.array(z.enum(USE_NAMES)).describe("How the one upstream goes into the other.");

const described = z.object({
  name: z.string(),
  kind,
  parent: z.string().optional().describe("The table or feed of a column."),
  label: words.optional(),
  owner: z.string().optional(),
});

export const LINEAGE_ROUTES = [
  route({
    method: "GET",
    path: "/lineage",
    summary: "What a table, column, metric or board is made from, and what is made from it",
    access,
    input: fields({
      name: z.string().max(1000).describe("In full, such as ods.orders.amount or boards.sales."),
      direction: direction.optional().describe("Default: both."),
      values: z.stringbool().default(false).describe("Only what gives a value."),
      steps: whole(1).optional().describe("No further than this."),
    }),
    output: z.object({
      subject: described,
      related: z.array(described.extend({ direction, uses, steps: z.int() })),
      links: z.array(z.object({ from: z.string(), to: z.string(), uses })),
      doubts: z.array(problemSchema).describe("SQL on the way that could not be traced."),
    }),
    handle: ({ service, input }) => lineage(service.workspace(), input.name, input),
  }),

  route({
    method: "GET",
    path: "/search",
    summary: "Find tables, columns, SQL, metrics and boards, in Chinese or English",
    access,
    input: fields({
      words: z.string().max(200),
      kind: kind.optional(),
      limit: whole(1, 1000).default(USUAL_LIMIT),
    }),
    output: z.object({
      total: z.int(),
      found: z.array(
        described.extend({
          match: z.object({ in: z.string(), text: z.string(), line: z.int().optional() }),
        }),
      ),
    }),
    handle: ({ service, input }) => searchProject(service.workspace(), input.words, input),
  }),
];
