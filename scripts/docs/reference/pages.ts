import { join } from "node:path";
import { PACKAGE_FOLDER } from "../../../src/support/package.js";
import { code, markdownTable, type Page, plain } from "../markdown.js";
import { commandSections } from "./commands.js";
import { fileSections } from "./files.js";
import { routeSections } from "./routes.js";
import type { Section } from "./surface.js";

const REFERENCES = [
  {
    name: "commands",
    title: "Every command and option",
    introduction: `[Commands and library](../commands.md) explains selectors, output and exit status.
Each command's \`--help\` has examples.`,
    entry: "Option",
    sections: commandSections,
  },
  {
    name: "files",
    title: "Every key of a project's files",
    introduction: `\`NAME\` is a name of your own, and \`[text]\` a list. A \`value\` is a text, a number or a truth value, a
\`duration\` is such as \`30m\`, \`12h\` or \`2d\`, and \`words\` are a text or \`{ en, zh }\`. A model's keys are those of its header.`,
    entry: "Key",
    sections: fileSections,
  },
  {
    name: "routes",
    title: "Every route",
    introduction: `All are under \`/api/v1\`. [The API](../api.md) explains tokens, errors and limits, and
\`GET /openapi.json\` also describes the answers.`,
    entry: "Parameter",
    sections: () => routeSections("asked"),
  },
];

export function referencePages(): Page[] {
  return REFERENCES.map(({ name, title, introduction, entry, sections }) => ({
    path: join(PACKAGE_FOLDER, "docs/reference", `${name}.md`),
    async write() {
      const opening = [`# ${title}`, `<!-- Written by "npm run docs". -->`, introduction];
      const blocks = [...opening, ...sections().flatMap((section) => blocksOf(section, entry))];
      return `${blocks.join("\n\n")}\n`;
    },
  }));
}

function blocksOf({ name, shape, meaning, entries }: Section, entry: string): string[] {
  const rows = entries.map((one) => [code(one.name), code(one.shape), plain(one.meaning)]);
  const tables = rows.length > 0 ? [markdownTable([entry, "Is", "Means"], rows)] : [];
  return [`## ${name}`, `${code(shape)}: ${meaning}`, ...tables];
}
