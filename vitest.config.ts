import { defineConfig } from "vitest/config";
import { LongestFirst } from "./test/support/longest-first.js";

export default defineConfig({
  test: {
    include: ["{src,web,packs,test}/**/*.test.ts"],
    exclude: ["test/services/**", "test/browser/**"],
    // Tests run the real engine. The limit only ends a hang; speed is measured in bench/.
    testTimeout: 300_000,
    hookTimeout: 300_000,
    maxWorkers: 2,
    sequence: { sequencer: LongestFirst },
  },
});
