// Writes the JSON Schema of each kind of project file into schemas/, for editors.
import { mkdirSync, writeFileSync } from "node:fs";
import { FILE_KINDS } from "./file-kinds.js";

mkdirSync("schemas", { recursive: true });
for (const { name, jsonSchema } of FILE_KINDS) {
  writeFileSync(`schemas/${name}.json`, `${JSON.stringify(jsonSchema, null, 2)}\n`);
}
