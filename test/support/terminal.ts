// Types a command of the manual into a shell, and compares its output with the page's.
import { execFile } from "node:child_process";
import { expect } from "vitest";

/** Gives the output, with warnings where a terminal would show them. */
export function typeIn(folder, env, line, errors = "2>&1") {
  return new Promise((resolve, reject) => {
    execFile("sh", ["-c", `${line} ${errors}`], { cwd: folder, env }, (error, output) =>
      error ? reject(new Error(`${error.message}\n${output}`)) : resolve(output),
    );
  });
}

/** Without the seconds that a run and its tables took, and the widths of columns. */
function steady(text) {
  return text
    .replace(/\d+\.\d s\b/g, "TIME")
    .replace(/^((?:dwd|dws|ads|dim)\.\w+ .*) \d+\.\d\d$/gm, "$1 TIME")
    .replace(/─+/g, "─")
    .replace(/ +/g, " ")
    .replace(/ $/gm, "")
    .trim();
}

/** In the manual, … stands for any text. */
function patternOf(shown) {
  const pieces = steady(shown).split(/\s*…\s*/);
  const escaped = pieces.map((piece) => piece.replace(/[^\w\s]/g, (sign) => `\\${sign}`));
  return new RegExp(`^${escaped.join(".*")}$`, "s");
}

export function expectShown(output, { line, shown }) {
  const withoutProgress = output.replace(/.* …\n/g, "");
  expect(steady(withoutProgress), line).toMatch(patternOf(shown));
}
