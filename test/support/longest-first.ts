// Vitest starts the largest files first, but the slowest are small. One that starts last runs alone.
import { BaseSequencer } from "vitest/node";

/** Those that take over a minute, on either engine. */
const SLOW = [
  "test/packs/day-by-day.test.ts",
  "test/install.test.ts",
  "test/services/trino-failures.test.ts",
  "test/incremental/incremental.test.ts",
  "test/crash-safety.test.ts",
  "test/serving/process.test.ts",
  "test/simulate-live.test.ts",
  "test/packs/express-case.test.ts",
  "test/packs/vending-case.test.ts",
  "test/services/journey.test.ts",
  "test/incremental/removals.test.ts",
  "test/packs/apparel-case.test.ts",
  "test/packs/hub-case.test.ts",
  "test/services/database-types.test.ts",
  "test/services/trino-storage.test.ts",
  "test/services/trino-serving.test.ts",
  "test/services/trino-catalogs.test.ts",
  "test/services/kafka-with-others.test.ts",
];

function rankOf({ moduleId }) {
  const rank = SLOW.findIndex((path) => moduleId.endsWith(path));
  return rank < 0 ? SLOW.length : rank;
}

export class LongestFirst extends BaseSequencer {
  async sort(files) {
    return (await super.sort(files)).sort((one, other) => rankOf(one) - rankOf(other));
  }
}
