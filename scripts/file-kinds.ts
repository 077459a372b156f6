// Each kind of file in a project or a pack.
import { z } from "zod";
import { approvalsSchema } from "../src/project/schemas/approval.js";
import { boardSchema } from "../src/project/schemas/board.js";
import { exportSchema } from "../src/project/schemas/export.js";
import { fixturesSchema } from "../src/project/schemas/fixture.js";
import { metricsSchema } from "../src/project/schemas/metric.js";
import { modelSchema } from "../src/project/schemas/model.js";
import { packSchema, projectSchema } from "../src/project/schemas/project.js";
import { alertSchema, reportSchema } from "../src/project/schemas/serving.js";
import { sourceSchema } from "../src/project/schemas/source.js";
import { wordsSchema } from "../src/project/schemas/words.js";

const KINDS = [
  ["project", "tallyhouse.yaml", "project.md", projectSchema],
  // A file that adapts a pack's need not repeat its keys.
  ["source", "sources/NAME.yaml", "sources.md", sourceSchema.partial()],
  ["model", "models/LAYER/NAME.sql", "models.md", modelSchema],
  ["metrics", "metrics/NAME.yaml", "metrics.md", metricsSchema],
  ["board", "boards/NAME.yaml", "boards.md", boardSchema.partial()],
  ["words", "words.yaml", "boards.md#words", wordsSchema],
  ["export", "exports/NAME.yaml", "exports.md", exportSchema],
  ["alert", "alerts/NAME.yaml", "alerts.md", alertSchema.partial()],
  ["report", "reports/NAME.yaml", "alerts.md#reports", reportSchema.partial()],
  ["tests", "tests/NAME.yaml", "models.md#fixture-tests", fixturesSchema],
  ["approvals", "approvals.yaml", "dictionary.md", approvalsSchema],
  ["pack", "pack.yaml", "packs.md#writing-a-pack", packSchema],
] as const;

/** `page` is the one of the manual that explains it. */
export const FILE_KINDS = KINDS.map(([name, path, page, schema]) => ({
  name,
  path,
  page,
  schema,
  jsonSchema: z.toJSONSchema(schema, { io: "input", target: "draft-7" }),
}));
