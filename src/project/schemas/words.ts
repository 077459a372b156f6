import { z } from "zod";
import { bilingual, fields } from "./common.js";

const terms = z.record(z.string(), bilingual);

export const wordsSchema = fields({
  names: terms.default({}).describe("Of dimensions, columns and domains."),
  values: z.record(z.string(), terms).default({}).describe("Per dimension or column, its codes."),
  units: terms.default({}).describe("Of metrics."),
});

export type Glossary = z.output<typeof wordsSchema>;
