import type { Engine } from "../engine/engine.js";
import type { Export, Project } from "../project/project.js";
import type { Problem } from "../support/problem.js";
import { EXPORTS, type ExportState } from "../warehouse/exports.js";
import { putRecords } from "../warehouse/records.js";
import type { Content } from "./content.js";

/** One export in one run. */
export interface Job {
  engine: Engine;
  project: Project;
  clock: string;
  own: Export;
  content: Content;
  /** Of all that the content depends on now. */
  stamp: string;
  /** The warehouse no longer has all that the rows of earlier days were made from. */
  expiredBefore: string | undefined;
  /** Everything is written again, whether or not it changed. */
  isFull: boolean;
  warn(warning: Problem): void;
}

export interface Exported {
  name: string;
  /** Such as `reports.site_day`, or a file. */
  target: string;
  /** Rows that were added or changed. A file is written whole. */
  written: number;
  deleted: number;
  seconds: number;
}

export type Sending = Pick<Exported, "target" | "written" | "deleted">;

export async function saveState(
  { engine }: Pick<Job, "engine">,
  state: ExportState,
): Promise<ExportState> {
  await engine.write((writer) => putRecords(writer, EXPORTS, [state]));
  return state;
}
