// Reads a page of the manual as steps, so that tests and the soak do what a reader of it does.
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { PACKAGE_FOLDER } from "../../src/support/package.js";

/** A paragraph, and the fenced block below it. */
const BLOCK = /((?:.+\n)*?)\n```(\w+)\n([\s\S]*?)```/g;
const FILE_NAME = /`(\.env|[\w/-]+\.(?:yaml|csv|sql))`[^`]*$/;

export interface CommandStep {
  line: string;
  /** What the page shows below it. */
  shown: string;
}

export interface FileStep {
  path: string;
  text: string;
  /** Its paragraph says "Add to", so the text goes at the file's end. */
  isAddition: boolean;
}

export type Step = (CommandStep | FileStep) & {
  /** Where the page's `cd` commands have led, from the reader's first folder. They are no steps. */
  folder: string;
};

export function readSteps(page: string): Step[] {
  const markdown = readFileSync(join(PACKAGE_FOLDER, "docs", page), "utf8");
  const steps: Step[] = [];
  let folder = ".";
  for (const [, paragraph = "", language, text = ""] of markdown.matchAll(BLOCK)) {
    for (const step of language === "console" ? commandsIn(text) : [fileBelow(paragraph, text)]) {
      if ("line" in step && step.line.startsWith("cd ")) {
        folder = join(folder, step.line.replace("cd ", ""));
      } else {
        steps.push({ ...step, folder });
      }
    }
  }
  return steps;
}

function commandsIn(block: string): CommandStep[] {
  const [, ...commands] = block.split(/^\$ /m);
  return commands.map((command) => {
    const [line = "", ...shown] = command.split("\n");
    return { line, shown: shown.join("\n").trim() };
  });
}

function fileBelow(paragraph: string, text: string): FileStep {
  const [, path] = FILE_NAME.exec(paragraph) ?? [];
  if (path === undefined) {
    throw new Error(`The page names no file for the block below "${paragraph.trim()}".`);
  }
  return { path, text, isAddition: /Add to\s/.test(paragraph) };
}

/** In `.env`, the addresses of real servers take the place of the page's examples. */
export function writeStep(
  folder: string,
  step: FileStep,
  secrets: Record<string, string> = {},
): void {
  const withSecrets = () =>
    step.text.replace(/^(\w+)=.*/gm, (_, name: string) => `${name}=${secrets[name] ?? ""}`);
  const path = join(folder, step.path);
  const write = step.isAddition ? appendFileSync : writeFileSync;
  mkdirSync(dirname(path), { recursive: true });
  write(path, step.path === ".env" ? withSecrets() : step.text);
}
