import { join } from "node:path";
import { expect, test } from "vitest";
import { readSteps, writeStep } from "../scripts/docs/steps.js";
import { scratchFolder } from "./support/engine.js";
import { COMMAND } from "./support/project.js";
import { expectShown, typeIn } from "./support/terminal.js";

const AS_IF_INSTALLED = `tallyhouse() { "${process.execPath}" "${COMMAND}" "$@"; }`;

test("the tutorial's commands print what it shows", async () => {
  const steps = readSteps("tutorial.md");
  expect(steps.at(-1).line).toBe("tallyhouse verify");

  const home = scratchFolder();
  for (const step of steps) {
    const folder = join(home, step.folder);
    if (step.path) {
      writeStep(folder, step);
    } else {
      expectShown(await typeIn(folder, process.env, `${AS_IF_INSTALLED}; ${step.line}`), step);
    }
  }
});
