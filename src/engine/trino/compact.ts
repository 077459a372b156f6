import { usageError } from "../../support/problem.js";

/** Readers may hold old snapshots for as long as they live, so those go only by the usual upkeep. */
export async function refuseCompaction(): Promise<never> {
  throw usageError({
    cause: "Trino's tables cannot be compacted on demand.",
    remedy: "A table's old snapshots expire after every 20 writes to it.",
  });
}
