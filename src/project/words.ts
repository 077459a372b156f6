// What the web app calls dimensions, codes and units, in each language.
import type { Problem } from "../support/problem.js";
import type { TextFile } from "./folders.js";
import { type Glossary, wordsSchema } from "./schemas/words.js";
import { parseYaml, validate } from "./yaml-file.js";

/** A later file's word replaces an earlier one's. */
export function loadWords(files: readonly TextFile[], problems: Problem[]): Glossary {
  const all: Glossary = { names: {}, values: {}, units: {} };
  for (const file of files) {
    const yaml = parseYaml(file.text, { file: file.label, line: 1 }, problems);
    const own = yaml && validate(wordsSchema, yaml, problems);
    Object.assign(all.names, own?.names);
    Object.assign(all.units, own?.units);
    for (const [name, codes] of Object.entries(own?.values ?? {})) {
      all.values[name] = { ...all.values[name], ...codes };
    }
  }
  return all;
}
