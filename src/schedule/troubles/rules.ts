// Judges the alerts that are conditions on metrics.
import { askMetrics } from "../../app/answers.js";
import type { Workspace } from "../../app/workspace.js";
import type { Trouble } from "../../control/alerts.js";
import type { Row } from "../../engine/engine.js";
import { figuresOf, requestOf, selectFiring } from "../../metrics/notices.js";
import type { Project } from "../../project/project.js";
import type { AlertRule } from "../../project/serving.js";
import { describeProblem, problemsIn, usageError } from "../../support/problem.js";
import { cellOf, headingOf, type Language } from "../figures.js";
import { type Case, type Found, troublesOf } from "./found.js";

const MOST_ROWS = 20_000;

export async function ruleTroubles(workspace: Workspace, project: Project, clock: string) {
  const found: Found = {};
  const broken: Case[] = [];
  for (const rule of project.alerts) {
    try {
      found[rule.name] = await judge(workspace, project, rule, clock);
    } catch (error) {
      workspace.signal?.throwIfAborted();
      found[rule.name] = "unknown";
      const cause = problemsIn(error).map(describeProblem).join(" ");
      const remedy = "Until it is mended, it neither fires nor recovers.";
      broken.push({ key: rule.name, place: rule.at(), cause, remedy });
    }
  }
  return { ...found, ...troublesOf("broken_alert", broken) };
}

async function judge(workspace: Workspace, project: Project, rule: AlertRule, clock: string) {
  const asking = { ...requestOf(rule, clock), usedBy: "exports" } as const;
  const rows = await askMetrics(workspace, asking, ({ reader, context, sql }) =>
    reader.query(`${selectFiring(context, rule, sql)} limit ${MOST_ROWS + 1}`),
  );
  if (rows.length > MOST_ROWS) {
    const cause = `The alert fires for more than ${MOST_ROWS.toLocaleString("en-US")} rows.`;
    throw usageError({ cause, remedy: "Split it by fewer dimensions." });
  }
  return rows.map(
    (row): Trouble => ({
      key: JSON.stringify(rule.by.map((name) => row[name])),
      title: rule.title,
      line: { en: lineOf(project, rule, row, "en"), zh: lineOf(project, rule, row, "zh") },
      advice: rule.advice,
    }),
  );
}

function lineOf(project: Project, rule: AlertRule, row: Row, language: Language): string {
  const which = rule.by.map((name) => cellOf(project, name, row[name])).join(" / ");
  const figures = figuresOf(rule).map(
    (name) => `${headingOf(project, name, language)} ${cellOf(project, name, row[name])}`,
  );
  return [which, figures.join(", ")].filter(Boolean).join(": ");
}
