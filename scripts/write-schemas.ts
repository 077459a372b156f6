// Writes the JSON Schema of each kind of project file into schemas/, for editors.
import { mkdirSync, writeFileSync } from "node:fs";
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

const SCHEMAS = {
  project: projectSchema,
  pack: packSchema,
  // A file that adapts a pack's need not repeat its keys.
  source: sourceSchema.partial(),
  model: modelSchema,
  metrics: metricsSchema,
  approvals: approvalsSchema,
  board: boardSchema.partial(),
  words: wordsSchema,
  export: exportSchema,
  alert: alertSchema.partial(),
  report: reportSchema.partial(),
  tests: fixturesSchema,
};

mkdirSync("schemas", { recursive: true });
for (const [name, schema] of Object.entries(SCHEMAS)) {
  const json = z.toJSONSchema(schema, { io: "input", target: "draft-7" });
  writeFileSync(`schemas/${name}.json`, `${JSON.stringify(json, null, 2)}\n`);
}
