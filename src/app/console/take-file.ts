// Lands a file that a person has handed in. The next run judges and publishes it.
import type { Writer } from "../../engine/engine.js";
import type { Landing } from "../../ingest/landing/land-file.js";
import { inspectUpload, landUpload, type Upload } from "../../ingest/landing/upload.js";
import type { Problem } from "../../support/problem.js";
import { BATCHES } from "../../warehouse/batches.js";
import { addRecords, readRecords } from "../../warehouse/records.js";

export interface TakenFile {
  batch: number;
  received: number;
  /** That batch had the same content already, so nothing was loaded now. */
  repeated: boolean;
  warnings: Problem[];
}

export async function takeFile(
  writer: Writer,
  upload: Upload,
  landing: Omit<Landing, "batches">,
): Promise<TakenFile> {
  const batches = await readRecords(writer, BATCHES);
  const inspected = await inspectUpload(upload, batches);
  const { verdict } = inspected;
  if ("of" in verdict) {
    return { batch: verdict.of.id, received: verdict.of.received, repeated: true, warnings: [] };
  }
  if (verdict.kind === "untouched") {
    throw new Error("An upload has no earlier sight to be compared with");
  }
  const { batch, warnings } = await landUpload(writer, inspected, verdict, { ...landing, batches });
  await addRecords(writer, BATCHES, [batch]);
  return { batch: batch.id, received: batch.received, repeated: false, warnings };
}
