import { defineConfig } from "vitest/config";
import { LongestFirst } from "./test/support/longest-first.js";

const ALONE = [
  // Listing Trino's schemas walks every file of the catalog, and fails if one goes meanwhile.
  "test/confine.test.ts",
  // Restarts the broker. On a busy machine, its kills would all come before the first commit.
  "test/services/kafka-crashes.test.ts",
  // Kills the broker and MySQL.
  "test/services/soak.test.ts",
];

const LAST = [
  // Kills Trino, and then mostly waits for it.
  "test/services/trino-failures.test.ts",
  // These do not use Trino, so they fill that wait.
  "test/services/journey.test.ts",
  "test/services/database-crashes.test.ts",
];

// Besides their own tests, the servers get some of those that `npm test` runs on DuckDB.
const SHARING = [
  "test/services/*.test.ts",
  "test/engine.test.ts",
  "test/advice/engines.test.ts",
  "test/packs/*-case.test.ts",
  "test/incremental/*.test.ts",
  "src/engine/values/*.test.ts",
  "src/ingest/spellings.test.ts",
  "src/ingest/refine/encodings.test.ts",
];

const STAGES = [
  { name: "alone", include: ALONE, maxWorkers: 1 },
  { name: "sharing", include: SHARING, exclude: [...ALONE, ...LAST], maxWorkers: 2 },
  { name: "last", include: LAST, maxWorkers: 2 },
];

export default defineConfig({
  test: {
    globalSetup: "test/services/setup.ts",
    sequence: { sequencer: LongestFirst },
    projects: STAGES.map((stage, at) => ({
      test: {
        ...stage,
        sequence: { groupOrder: at + 1 },
        env: { PROPERTY_SEEDS: "1", PROPERTY_STEPS: "5", CASE_RUNS: process.env.CASE_RUNS ?? "1" },
        testTimeout: 1_800_000,
        hookTimeout: 600_000,
      },
    })),
  },
});
