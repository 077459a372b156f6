import { z } from "zod";
import { isPeriodName } from "../../support/period-names.js";
import { bilingual, fields, filters, name, names, oneOrMore } from "./common.js";

const period = z
  .string()
  .refine(
    isPeriodName,
    "Write today, yesterday, all, a length such as 7d, 52w, 24m or 5y, or 2026-03-01..2026-03-31.",
  );

const docks = fields({
  name: name.describe("The dock's name."),
  status: name.describe("Holds waiting, loading or departed."),
  loaded: name.describe("What has been loaded."),
  planned: name.describe("What is to be loaded."),
  vehicle: name.optional().describe("The vehicle at the dock."),
  destination: name.optional().describe("Where it goes."),
  due: name.optional().describe("When the vehicle should leave."),
  left: name.optional().describe("When it left."),
});

const belts = fields({
  metric: name.describe("What a belt has carried lately."),
  by: name.describe("The dimension that names the belts."),
});

const tile = fields({
  show: z
    .enum([
      "figures",
      "line",
      "bars",
      "ranking",
      "funnel",
      "heatmap",
      "table",
      "list",
      "timeline",
      "floor",
    ])
    .describe("The kind of tile."),
  title: bilingual.optional().describe("Default: the labels of its metrics."),
  metrics: names.describe("Those that it shows."),
  by: names
    .default([])
    .describe('Dimensions, grains, or "time" for the grain that suits the period.'),
  across: name.optional().describe("Makes the series of a chart, or the columns of a table."),
  columns: names.default([]).describe("Of a list: columns of the metric's model, or dimensions."),
  where: filters.default({}),
  period: period.optional().describe("In place of the one that the reader chose."),
  compare: z.literal("none").optional().describe("For figures that would mislead if compared."),
  trend: z.literal(false).optional().describe("Figures come without their small charts."),
  order: names.default([]).describe("A leading - puts the largest first."),
  limit: z.int().min(1).max(1000).optional().describe("How many rows are shown at first."),
  width: z.int().min(3).max(12).optional().describe("In twelfths of a desk's screen."),
  opens: name.optional().describe("The board that a row leads to."),
  docks: docks.optional().describe("Of a floor: which of its columns says what about a dock."),
  belts: belts.optional().describe("Of a floor."),
});

export const boardSchema = fields({
  enabled: z.boolean().default(true).describe("With false, a pack's board is left out."),
  title: bilingual.describe("Its name in the menu."),
  description: bilingual.optional().describe("Shown below its title."),
  group: bilingual.optional().describe("Its heading in the menu."),
  position: z
    .number()
    .default(100)
    .describe("The lowest comes first in the menu. The packs' boards lie below 100."),
  period: period.default("30d").describe("The one that it opens with."),
  periods: oneOrMore(period)
    .default(["today", "7d", "30d", "12m"])
    .describe("Those on offer. With none, the period is fixed."),
  compare: z
    .enum(["prev", "yoy", "none"])
    .default("prev")
    .describe("What its figures are compared with at first."),
  filters: names.default([]).describe("Dimensions that the reader can filter by."),
  where: filters.default({}).describe("Holds for all tiles."),
  subject: name.optional().describe("The board is about one value of this dimension."),
  search: z.boolean().default(false).describe("The subject is typed into a search box."),
  wall: z.boolean().default(false).describe("Fills a screen that is read from afar."),
  tiles: z.array(tile).min(1, "Give it a tile.").max(40).describe("In the order of reading."),
});

export type BoardFile = z.output<typeof boardSchema>;
export type Tile = z.output<typeof tile>;
