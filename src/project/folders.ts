import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, extname, join, resolve } from "node:path";
import { glob } from "tinyglobby";
import { decodeText } from "../support/encoding.js";
import { messageOf, type Problem, usageError } from "../support/problem.js";
import type { Pack } from "./project.js";
import { JOURNAL_FILE } from "./renaming.js";

export const PROJECT_FILE = "tallyhouse.yaml";

export interface TextFile {
  /** From its own folder, such as `models/dws/sales.sql`. */
  path: string;
  /** As messages name it. */
  label: string;
  /** Without folders and extension. */
  name: string;
  text: string;
  /** Absent for the project's own files. */
  pack?: Pack | undefined;
}

const PATTERNS = [
  "sources/**/*.{yaml,yml}",
  "models/**/*.sql",
  "metrics/**/*.{yaml,yml}",
  "boards/**/*.{yaml,yml}",
  "exports/**/*.{yaml,yml}",
  "alerts/**/*.{yaml,yml}",
  "reports/**/*.{yaml,yml}",
  "tests/**/*.{yaml,yml}",
  "maps/*.csv",
  "holidays.csv",
  "promotions.csv",
  "words.yaml",
  "approvals.yaml",
  JOURNAL_FILE,
];

/** The given folder, or the nearest one above it, that holds a project. */
export function findProjectFolder(start: string): string {
  for (let folder = resolve(start); ; folder = dirname(folder)) {
    if (existsSync(join(folder, PROJECT_FILE))) {
      return folder;
    }
    if (folder === dirname(folder)) {
      throw usageError({
        cause: `There is no ${PROJECT_FILE} in ${resolve(start)} or above it.`,
        remedy: 'Pass --project DIR, or start a project with "tallyhouse init DIR".',
      });
    }
  }
}

export async function readText(path: string, label: string, problems: Problem[]): Promise<string> {
  try {
    // For thousands of small files, waiting for each takes longer than reading it.
    return await decodeText(readFileSync(path));
  } catch (error) {
    problems.push({
      place: { file: label },
      cause: `The file cannot be read: ${messageOf(error)}`,
      remedy: "Check that it is a text file that you may read.",
    });
    return "";
  }
}

/** The paths of the definition files of a project or a pack, which have the same layout. */
export async function definitionsIn(folder: string): Promise<string[]> {
  return (await glob(PATTERNS, { cwd: folder, caseSensitiveMatch: false })).sort();
}

export async function readFolder(
  folder: string,
  labelPrefix: string,
  pack: Pack | undefined,
  problems: Problem[],
): Promise<TextFile[]> {
  const files: TextFile[] = [];
  for (const path of await definitionsIn(folder)) {
    const label = labelPrefix + path;
    const text = await readText(join(folder, path), label, problems);
    files.push({ path, label, name: basename(path, extname(path)), text, pack });
  }
  return files;
}

/** Reports a file whose name could not be written in SQL without quotes. */
export function hasPlainName(file: TextFile, problems: Problem[]): boolean {
  const isPlain = /^[\p{Ll}\p{Lo}][\p{Ll}\p{Lo}\d_]*$/u.test(file.name);
  if (!isPlain) {
    problems.push({
      place: { file: file.label },
      cause: `"${file.name}" cannot be used as a name.`,
      remedy: "Rename the file, using lower-case letters, digits and _, starting with a letter.",
    });
  }
  return isPlain;
}

export function definedTwice(what: string, first: TextFile, second: TextFile): Problem {
  return {
    place: { file: second.label },
    cause: `${what} is already defined by ${first.label}.`,
    remedy: "Rename or remove one of the two.",
  };
}
