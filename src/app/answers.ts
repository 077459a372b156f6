// Answers questions about metrics. An answer is one query, which the caller streams or saves.
import { sentenceOf } from "../build/findings.js";
import { deprecationsIn } from "../catalog/dictionary/deprecation.js";
import { tablesIn } from "../catalog/use/entries-of.js";
import { isRestricted } from "../control/access.js";
import type { ReaderKind } from "../control/entries.js";
import { EngineError, type Reader } from "../engine/engine.js";
import { compileMetrics } from "../metrics/compile.js";
import { compileDetail } from "../metrics/detail.js";
import { type MetricRequest, type Question, tablesOf, toQuestion } from "../metrics/request.js";
import type { Ground } from "../metrics/scope.js";
import { unfinishedPeriodsIn } from "../metrics/whole-periods.js";
import { selectRows } from "../sql/clauses.js";
import { namesOf } from "../sql/types.js";
import { fingerprint } from "../support/fingerprint.js";
import { type Problem, usageError } from "../support/problem.js";
import type { Context } from "../warehouse/context.js";
import { policyTables, restricted, type Viewer } from "./access/policies.js";
import { countRead } from "./counting.js";
import { footingOf } from "./footing.js";
import { loadSoundProject, reading, requireRun, type Workspace } from "./workspace.js";

export interface Answer {
  reader: Reader;
  sql: string;
  warnings: Problem[];
}

export interface MetricAnswer extends Answer {
  context: Context;
  /** Equal for equal queries over equal rows, in whichever run. */
  basis: string;
}

export interface Asking extends MetricRequest {
  /** Gives the rows behind the number. */
  rows?: boolean | undefined;
  /** Of those rows, only these. */
  columns?: readonly string[] | undefined;
  /** Whose row policies hold. */
  viewer?: Viewer | undefined;
  /** Whose read it counts as. Default: people's. */
  usedBy?: ReaderKind | undefined;
}

/** Runs while the warehouse is open. */
export type Consumer<Outcome> = (answer: Answer) => Promise<Outcome>;

export async function askMetrics<Outcome>(
  workspace: Workspace,
  request: Asking,
  consume: (answer: MetricAnswer) => Promise<Outcome>,
): Promise<Outcome> {
  const project = await loadSoundProject(workspace);
  const question = toQuestion(project, request);
  return reading(workspace, project, async (published) => {
    requireRun(published);
    const start = performance.now();
    const { reader, context } = published;
    const { viewer } = request;
    // File names and the engine's messages can tell of rows that are not theirs.
    const isDiscreet = viewer !== undefined && isRestricted(viewer);
    const footing = await footingOf(published);
    const tables = question.bases.flatMap(tablesOf);
    const warnings = new Set([
      ...question.warnings,
      ...deprecationsIn(project, question.metrics),
      ...unfinishedPeriodsIn(question, context.asOf),
      ...footing.gapsIn(question),
      ...footing.doubtsAbout([...tables, ...policyTables(project, viewer)], isDiscreet),
    ]);
    const compile = request.rows ? compileDetail : compileMetrics;
    try {
      const onWarning = (found: Problem) => warnings.add(found);
      const ground: Ground = {
        reader,
        context,
        columns: new Map(footing.columns),
        onWarning,
        currentSummaries: (among) => footing.currentSummaries(reader, among),
      };
      const sql = await compile(
        ground,
        await restricted(ground, question, viewer),
        request.columns,
      );
      const basis = fingerprint([sql, footing.versionOf(tables)]);
      const named = { metrics: namesOf(question.metrics), tables: tablesIn(sql) };
      return await consume({ reader, sql, warnings: [...warnings], context, basis }).finally(() =>
        countRead(workspace, project, { ...named, by: request.usedBy, start }),
      );
    } catch (error) {
      const isRefused = error instanceof EngineError && error.fault === "statement";
      throw isRefused ? usageError(whyUnanswered(question, error, isDiscreet)) : error;
    }
  });
}

function whyUnanswered({ metrics }: Question, error: EngineError, isDiscreet: boolean): Problem {
  const names = metrics.map(({ name }) => name).join(", ");
  if (isDiscreet) {
    return { cause: `${names} cannot be computed.`, remedy: "Tell an administrator." };
  }
  const [only] = metrics.length === 1 ? metrics : [];
  const remedy = only
    ? "Make its SQL and its dimensions fit every row, as with try_cast or a wider type; --sql shows the query."
    : "Ask for them one at a time to find the one whose SQL does not fit every row.";
  return { place: only?.at(), cause: `${names} cannot be computed: ${sentenceOf(error)}`, remedy };
}

export async function listMetrics<Outcome>(
  workspace: Workspace,
  consume: Consumer<Outcome>,
): Promise<Outcome> {
  const project = await loadSoundProject(workspace);
  const rows = [...project.metrics.values()].map(({ name, label, unit, definition }) =>
    [name, label.en, label.zh, unit, definition.en ?? definition.zh].map((value) => value ?? null),
  );
  const names = ["metric", "label", "label_zh", "unit", "definition"];
  const columns = names.map((name) => ({ name, type: "varchar" }));
  const sql = selectRows(columns, rows);
  return reading(workspace, project, ({ reader }) => consume({ reader, sql, warnings: [] }));
}
