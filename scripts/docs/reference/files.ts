import { FILE_KINDS } from "../../file-kinds.js";
import { fieldsOf } from "./fields.js";
import type { Section } from "./surface.js";

export function fileSections(): Section[] {
  return FILE_KINDS.map(({ name, path, page, jsonSchema }) => ({
    name: path,
    shape: `schemas/${name}.json`,
    meaning: `[The manual](../${page}) explains it.`,
    entries: fieldsOf(jsonSchema),
  }));
}
