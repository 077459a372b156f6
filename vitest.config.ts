import { defineConfig } from "vitest/config";
import { LongestFirst } from "./test/support/longest-first.js";

const ALL = ["{src,web,packs,test}/**/*.test.ts"];
const ELSEWHERE = ["test/services/**", "test/browser/**"];

// "npm test": the way from a file to a metric, one pack's case, and all that needs no warehouse.
const QUICK = [
  "{src,web,packs}/**/*.test.ts",
  "test/{compatibility,files,notify}/*.test.ts",
  "test/{engine,manual,tutorial,project-files,commands}.test.ts",
  "test/{landing,sources,models,checks,metrics,metric-kinds,exports}.test.ts",
  "test/packs/{fixtures,hub-case,own-pack}.test.ts",
];

const SUITES = [
  { name: "quick", include: QUICK, exclude: ELSEWHERE },
  { name: "long", include: ALL, exclude: [...ELSEWHERE, ...QUICK] },
];

export default defineConfig({
  test: {
    maxWorkers: 2,
    sequence: { sequencer: LongestFirst },
    // Tests run the real engine. The limits only end a hang; speed is measured in bench/.
    projects: SUITES.map((suite) => ({
      test: { ...suite, testTimeout: 300_000, hookTimeout: 300_000 },
    })),
  },
});
