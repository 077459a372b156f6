// The short form of "npm run bench -- soak".
import { expect, test } from "vitest";
import { soak } from "../../scripts/courier/soak.js";
import { scratchFolder } from "../support/engine.js";

test("with all three killed under load, sources, ledger, metrics and report table agree", async () => {
  const plan = { seed: "short", seconds: 45, kills: 3 };
  const { found, expected, faults, answers } = await soak(scratchFolder(), plan);
  expect(faults).toEqual([]);
  expect(found).toEqual(expected);
  expect(answers).toBeGreaterThan(0);
});
