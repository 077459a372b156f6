// Approves a metric, deprecates it, or sets it back to draft.
import { appendFile } from "node:fs/promises";
import { join } from "node:path";
import { stringify } from "yaml";
import { isDeprecated } from "../../catalog/dictionary/deprecation.js";
import {
  ingredientsOf,
  ingredientsOfAll,
  versionOf,
} from "../../catalog/dictionary/ingredients.js";
import { findMetric } from "../../metrics/request.js";
import { APPROVALS_FILE, loadDecisions } from "../../project/approvals.js";
import { ownFile } from "../../project/edits.js";
import type { Metric, Project } from "../../project/project.js";
import type { Decision } from "../../project/schemas/approval.js";
import { namesOf } from "../../sql/types.js";
import { type Problem, Refused, usageError } from "../../support/problem.js";
import { wallClock } from "../../support/time.js";
import { validate } from "../check/check.js";
import { loadSoundProject, nowIn, type Workspace } from "../workspace.js";
import { metricsMatching } from "./dictionary.js";

const HEADING = `# Written by "tallyhouse approve" and "tallyhouse deprecate". Keep it in Git.\n`;

export interface Verdict extends Pick<Decision, "status" | "by" | "note" | "instead"> {
  /** Names, or patterns such as `express.*`. */
  metrics: readonly string[];
  /** Of the one metric, as it was reviewed. The verdict is refused if it has changed since. */
  version?: string | undefined;
}

export async function decideMetrics(workspace: Workspace, verdict: Verdict): Promise<Decision> {
  // A server's last good version may not be what the files say, and those are what is approved.
  const project = await loadSoundProject({ ...workspace, project: undefined });
  const { status, by, note, instead } = verdict;
  const metrics = chosenBy(project, verdict);
  refuseMistakes(project, metrics, verdict);
  const decision: Decision = {
    ...{ status, metrics: namesOf(metrics), by },
    ...{ at: wallClock(nowIn(workspace), project.timezone), note: note || undefined, instead },
  };
  if (status === "approved") {
    await validate(workspace, { project, problems: [] });
    decision.covers = ingredientsOfAll(project, metrics);
  }
  await record(project, decision);
  return decision;
}

/** A deprecated metric comes back only if it is named in full. */
function chosenBy(project: Project, { metrics: patterns }: Verdict): Metric[] {
  return metricsMatching(project, patterns).filter(
    (metric) => patterns.includes(metric.name) || !isDeprecated(project, metric),
  );
}

function refuseMistakes(project: Project, metrics: readonly Metric[], verdict: Verdict): void {
  const { status, by, instead, version } = verdict;
  if (metrics.length === 0) {
    const remedy = `Name one in full. "tallyhouse dictionary" lists them.`;
    throw usageError({ cause: "No metric is named that is not deprecated.", remedy });
  }
  if (by.trim() === "") {
    throw usageError({ cause: "A decision records who made it.", remedy: "Give a name." });
  }
  const retired = metrics.find((metric) => metric.status === "deprecated");
  if (retired && status !== "deprecated") {
    throw usageError({
      place: retired.at("status"),
      cause: `${retired.name} is deprecated by its file.`,
      remedy: "Remove that status first.",
    });
  }
  const successor = instead === undefined ? undefined : findMetric(project, instead);
  const isUnfit = (one: Metric) => metrics.includes(one) || isDeprecated(project, one);
  if (successor && (status !== "deprecated" || isUnfit(successor))) {
    throw usageError({
      cause: `${instead} cannot be recommended instead.`,
      remedy: "When deprecating, name a metric that stays in use.",
    });
  }
  const isEdited = (metric: Metric) => versionOf(ingredientsOf(project, metric)) !== version;
  const edited = version === undefined ? undefined : metrics.find(isEdited);
  if (edited) {
    const cause = `${edited.name} has changed since you looked at it.`;
    throw new Refused("conflict", { cause, remedy: "Review it again." });
  }
}

/** Appended, so that two who decide at the same moment do not overwrite each other. */
async function record({ folder, files }: Project, decision: Decision): Promise<void> {
  const before = files.find(({ path, pack }) => !pack && path === APPROVALS_FILE)?.text;
  const addition = `${before === undefined ? HEADING : ""}\n${stringify([decision])}`;
  const problems: Problem[] = [];
  loadDecisions([ownFile(APPROVALS_FILE, (before ?? "") + addition)], problems);
  if (problems.length > 0) {
    throw usageError({
      place: { file: APPROVALS_FILE },
      cause: "A decision cannot be added at the end of this file.",
      remedy: `Write it as a list whose entries each start a line with "- ".`,
    });
  }
  await appendFile(join(folder, APPROVALS_FILE), addition);
}
