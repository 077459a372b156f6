// What every piece of advice starts from, and what it gives.
import type { Work } from "../../control/entries.js";
import type { Job } from "../../control/jobs.js";
import type { Project } from "../../project/project.js";
import type { Schedule } from "../../project/serving.js";
import { sum } from "../../support/collections.js";
import type { Place } from "../../support/problem.js";
import type { Batch } from "../../warehouse/batches.js";
import type { Stored } from "../use/storage.js";
import type { Use } from "../use/usage.js";

export const ADVICE_KINDS = [
  "deadline",
  "unused",
  "snapshot",
  "view",
  "whole_rebuild",
  "join",
  "skew",
  "memory",
] as const;

/** Below this many rows, no way of building a table is worth changing. */
export const MANY_ROWS = 100_000;
/** How far back builds are evidence. */
export const RECENT_DAYS = 14;

export interface Advice {
  kind: (typeof ADVICE_KINDS)[number];
  /** A table, a metric, a pack or a schedule. */
  subject: string;
  place: Place;
  evidence: { en: string; zh: string };
  fix: { en: string; zh: string };
  /** At most: of the time that it took in the last 30 days, and of its storage. */
  saves: { seconds: number; bytes: number };
}

/** A table that is built and stored. */
export interface Measured extends Stored {
  use: Use;
  /** Its recent builds, if they were of its present definition. */
  work: Work | undefined;
  /** It has rows whose detail has expired. */
  hasFrozenRows: boolean;
}

export interface Timetable {
  schedule: Schedule;
  tables: ReadonlySet<string>;
  /** Its last good ones. */
  runs: Job[];
}

export interface Facts {
  project: Project;
  now: Date;
  usage: Use[];
  measured: ReadonlyMap<string, Measured>;
  batches: readonly Batch[];
  timetables: Timetable[];
}

/** Deadlines first, and then by the shares of the warehouse's time and storage that they save. */
export function ranked(advice: readonly Advice[], usage: readonly Use[]): Advice[] {
  const seconds = sum(usage.map((use) => use.seconds)) || 1;
  const bytes = sum(usage.map((use) => use.bytes ?? 0)) || 1;
  const worthOf = ({ kind, saves }: Advice) =>
    kind === "deadline" ? Number.MAX_VALUE : saves.seconds / seconds + saves.bytes / bytes;
  return advice.toSorted((one, other) => worthOf(other) - worthOf(one));
}
