// The use cases that give rows. Each comes down to one query, which the caller streams or saves.
import { sentenceOf } from "../build/findings.js";
import { deprecationsIn } from "../catalog/dictionary/deprecation.js";
import { tablesIn } from "../catalog/use/entries-of.js";
import { isRestricted } from "../control/access.js";
import type { ReaderKind } from "../control/entries.js";
import { EngineError, type Reader } from "../engine/engine.js";
import { countBatches, imbalanceIn, STANDINGS, totalOf } from "../ingest/ledger.js";
import { compileMetrics } from "../metrics/compile.js";
import { compileDetail } from "../metrics/detail.js";
import { type MetricRequest, type Question, tablesOf, toQuestion } from "../metrics/request.js";
import type { Ground } from "../metrics/scope.js";
import { unfinishedPeriodsIn } from "../metrics/whole-periods.js";
import type { Project } from "../project/project.js";
import { allOf, selectRows } from "../sql/clauses.js";
import { literal } from "../sql/quote.js";
import { renderSql } from "../sql/render.js";
import { QUERY_STARTS, significantTokens, syntaxOf, withoutSemicolon } from "../sql/tokens.js";
import { namesOf } from "../sql/types.js";
import { fingerprint } from "../support/fingerprint.js";
import { type Problem, usageError } from "../support/problem.js";
import { suggest } from "../support/words.js";
import { FILES, REJECTS } from "../warehouse/batches.js";
import type { Context } from "../warehouse/context.js";
import { IMAGES, POSITIONS } from "../warehouse/images.js";
import { ERASURES } from "../warehouse/removals.js";
import { FACTS } from "../warehouse/state.js";
import { policyTables, restricted, type Viewer } from "./access/policies.js";
import { countRead } from "./counting.js";
import { footingOf } from "./footing.js";
import { loadSoundProject, projectOf, reading, requireRun, type Workspace } from "./workspace.js";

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

const READING_STARTS = [...QUERY_STARTS, "show", "describe", "summarize", "explain"];

const text = (name: string) => ({ name, type: "varchar" });
const integer = (name: string) => ({ name, type: "bigint" });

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
  const sql = selectRows(["metric", "label", "label_zh", "unit", "definition"].map(text), rows);
  return reading(workspace, project, ({ reader }) => consume({ reader, sql, warnings: [] }));
}

/** The others hold what was derived from secrets, or a feed's position, which an API may make one. */
function isOpenToQueries(table: string): boolean {
  return ![ERASURES, FACTS, FILES, IMAGES, POSITIONS].some(({ name }) => name === table);
}

/**
 * Works even while the project's files have mistakes, since that is when one wants to look. A confined
 * query reaches nothing but the warehouse's tables.
 */
export async function askQuery<Outcome>(
  workspace: Workspace,
  typed: string,
  consume: Consumer<Outcome>,
  { isConfined = false } = {},
): Promise<Outcome> {
  const query = withoutSemicolon(typed);
  const tokens = significantTokens(query);
  if (tokens.length === 0 || tokens.some((token) => token.text === ";")) {
    throw usageError({ cause: "This is not one statement.", remedy: "Give a single SELECT." });
  }
  // Even a transaction that may only read can write files, with copy or export.
  if (!READING_STARTS.includes(syntaxOf(tokens[0]))) {
    throw usageError({ cause: "This is not a query. It can only read.", remedy: "Give a SELECT." });
  }
  const { project } = await projectOf(workspace);
  return reading(workspace, project, async ({ reader, context }) => {
    try {
      const sql = renderSql(query, context);
      if (isConfined) {
        await reader.confine(sql, (await reader.tables()).filter(isOpenToQueries));
      }
      // Before the rows, since one who has seen enough of them has read the table too.
      countRead(workspace, project, { tables: tablesIn(query) });
      return await consume({ reader, sql, warnings: [] });
    } catch (error) {
      if (error instanceof EngineError && error.fault === "statement") {
        const remedy = `Correct the query. "select name from meta.tables" lists what there is.`;
        throw usageError({
          place: { file: "query", line: error.line },
          cause: sentenceOf(error),
          remedy,
        });
      }
      throw error;
    }
  });
}

export async function askLedger<Outcome>(
  workspace: Workspace,
  { batches = false }: { batches?: boolean | undefined },
  consume: Consumer<Outcome>,
): Promise<Outcome> {
  const project = await loadSoundProject(workspace);
  const names = ["received", ...STANDINGS] as const;
  return reading(workspace, project, async ({ reader }) => {
    const counted = [];
    for (const source of project.sources.values()) {
      counted.push({ source, batches: await countBatches(reader, source) });
    }
    const all = counted
      .flatMap((one) => one.batches)
      .sort((one, other) => one.batch.id - other.batch.id);
    const perBatch = all.map(({ batch: { id, source, file, landedAt, standing }, counts }) => [
      ...[id, source, file, landedAt, standing],
      ...names.map((name) => counts[name]),
    ]);
    const perSource = counted.map(({ source, batches }) => {
      const total = totalOf(batches.map(({ counts }) => counts));
      return [source.name, ...names.map((name) => total[name])];
    });
    const labels = batches
      ? [
          integer("batch"),
          text("source"),
          text("origin"),
          { name: "landed_at", type: "timestamp" },
          text("status"),
        ]
      : [text("source")];
    const sql = `${selectRows([...labels, ...names.map(integer)], batches ? perBatch : perSource)} order by 1`;
    return consume({ reader, sql, warnings: all.flatMap((one) => imbalanceIn(one) ?? []) });
  });
}

export async function askRejects<Outcome>(
  workspace: Workspace,
  source: string | undefined,
  consume: Consumer<Outcome>,
  { batch, column }: { batch?: number | undefined; column?: string | undefined } = {},
): Promise<Outcome> {
  const project = await loadSoundProject(workspace);
  const condition = allOf([
    ...(source === undefined ? [] : [`source = ${literal(findSource(project, source))}`]),
    ...(batch === undefined ? [] : [`batch = ${batch}`]),
    ...(column === undefined ? [] : [`"column" = ${literal(column)}`]),
  ]);
  const sql = `select * from ${REJECTS.name} where ${condition} order by source, batch, origin, line`;
  return reading(workspace, project, ({ reader }) => consume({ reader, sql, warnings: [] }));
}

function findSource({ sources }: Project, typed: string): string {
  const name = typed.replace(/^(ods|dwd)\./, "");
  if (!sources.has(name)) {
    const remedy = suggest(name, [...sources.keys()], `"tallyhouse ledger" lists the sources.`);
    throw usageError({ cause: `There is no source "${typed}".`, remedy });
  }
  return name;
}
