import { existsSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { packPages } from "../scripts/docs/pack-pages.js";
import { referencePages } from "../scripts/docs/reference/pages.js";
import { FILE_KINDS } from "../scripts/file-kinds.js";
import { createProgram } from "../src/cli/program.js";
import { explainIssue } from "../src/project/schemas/issues.js";
import { ROOT } from "./support/project.js";

const PAGES = globSync(["*.md", "{docs,examples}/**/*.md"], { cwd: ROOT, absolute: true });
const GENERATED = [...packPages(), ...referencePages()];

const textOf = (path) => readFileSync(path, "utf8");
const proseOf = (path) => textOf(path).replace(/```.*?```/gs, "");

test.each(GENERATED.map((page) => [relative(ROOT, page.path), page]))(
  `%s is as "npm run docs" writes it`,
  async (_, { path, write }) => {
    expect(textOf(path)).toContain("| --- |");
    expect(textOf(path)).toBe(await write());
  },
);

/** As GitHub names them. */
function anchorsOf(path) {
  const headings = [...proseOf(path).matchAll(/^#+ (.+)$/gm)].map(([, text]) => text.toLowerCase());
  return headings.map((text) => text.replace(/[^\p{L}\d _-]/gu, "").replaceAll(" ", "-"));
}

test("every link leads to a file and a heading that exist", () => {
  const links = PAGES.flatMap((page) =>
    [...proseOf(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].map(([, file, anchor]) => ({
      page,
      target: file === "" ? page : join(dirname(page), file),
      anchor,
    })),
  );
  const broken = links.filter(
    ({ target, anchor }) => !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor)),
  );
  expect(links.length).toBeGreaterThan(100);
  expect(broken).toEqual([]);
});

/** The words of a line that are no command or option of the program. */
function unknownIn(line) {
  const words = line.replace(/"[^"]*"|'[^']*'| #.*| \|.*/g, "").split(/ +/);
  let command = createProgram();
  const options = ["--help"];
  while (command.commands.length > 0 && /^[a-z]/.test(words[0] ?? "")) {
    const name = words.shift();
    command = command.commands.find((one) => [one.name(), ...one.aliases()].includes(name));
    if (!command) {
      return [name];
    }
    options.push(...command.options.map(({ long }) => long));
  }
  return words.filter((word) => word.startsWith("--") && !options.includes(word));
}

test("every command that the manual shows exists, with its options", () => {
  const typed = /(?:^|^\$ |\$\(|`)tallyhouse ([^`)\n]+)/gm;
  const lines = PAGES.flatMap((page) => [...textOf(page).matchAll(typed)].map(([, line]) => line));
  expect(lines.length).toBeGreaterThan(100);
  expect(lines.filter((line) => unknownIn(line).length > 0)).toEqual([]);
  expect([unknownIn("run --fast"), unknownIn("user make li")]).toEqual([["--fast"], ["make"]]);
});

/** By the kind of file that it fits best. An example may leave keys out. */
function mistakesIn(example) {
  const data = parse(example, { merge: true }) ?? {};
  const byKind = FILE_KINDS.map(({ schema }) => {
    const issues = schema.safeParse(data, { reportInput: true }).error?.issues ?? [];
    const causes = issues.flatMap((issue) => explainIssue(issue)).map(({ cause }) => cause);
    return causes.filter((cause) => !cause.endsWith(" is missing."));
  });
  return byKind.toSorted((one, other) => one.length - other.length)[0];
}

test("every YAML example of the manual has only keys and values that a file may have", () => {
  const shown = /^```yaml\n(.*?)^```|^\/\*---\n(.*?)^---\*\//gms;
  const examples = PAGES.flatMap((page) =>
    [...textOf(page).matchAll(shown)].map(([, file, header]) => ({ page, text: file ?? header })),
  );
  const faulty = examples
    .map((example) => ({ ...example, mistakes: mistakesIn(example.text) }))
    .filter(({ mistakes }) => mistakes.length > 0);
  expect(examples.length).toBeGreaterThan(50);
  expect(faulty).toEqual([]);
  expect(mistakesIn("from: { topic: a, conection: b }")).toHaveLength(1);
});
