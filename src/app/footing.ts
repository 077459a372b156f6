// What a question's figures rest on: the published tables, their versions, and the doubts about them.

import { needOf, type States } from "../build/plan.js";
import type { Reader } from "../engine/engine.js";
import { streamsOf } from "../ingest/streams/offsets.js";
import { odsTable } from "../ingest/tables.js";
import type { Question } from "../metrics/request.js";
import { withUpstream, withViewsOpened } from "../project/graph.js";
import { isGenerated, type Project, type Summary } from "../project/project.js";
import { splitTable } from "../project/summary-layout.js";
import { tableName } from "../sql/quote.js";
import { type Column, namesOf } from "../sql/types.js";
import { known } from "../support/collections.js";
import { fingerprint } from "../support/fingerprint.js";
import { type Problem, usageError } from "../support/problem.js";
import type { Context } from "../warehouse/context.js";
import { publishedStamp, readFact } from "../warehouse/state.js";
import { gapsIn } from "./life-cycle/gaps.js";
import { readStanding, type Standing, staleTables } from "./staleness.js";
import type { Published } from "./workspace.js";

export interface Footing {
  columns: ReadonlyMap<string, Column[]>;
  /** Equal for as long as these tables have the same rows, through any number of runs. */
  versionOf(tables: readonly string[]): string;
  /** Those of these that are as new as their detail, smallest first. */
  currentSummaries(reader: Reader, among: readonly Summary[]): Promise<Summary[]>;
  /** Throws if one has never been built. A discreet answer names no file. */
  doubtsAbout(tables: readonly string[], isDiscreet: boolean): Problem[];
  /** Where the question reaches back to rows that have expired. */
  gapsIn(question: Question): Problem[];
}

/** Working this out takes longer than most questions, and a server asks thousands of one run. */
const lastFootings = new WeakMap<Project, { stamp: string; footing: Footing }>();

export async function footingOf({ reader, context, run }: Published): Promise<Footing> {
  const { project } = context;
  const restored = await readFact(reader, "restored");
  const stamp = publishedStamp(run, restored);
  const last = lastFootings.get(project);
  if (last?.stamp === stamp) {
    return last.footing;
  }
  // A stream nearly always has rows that are about to be published.
  const isDoubtful = "(standing <> 'admitted' and refined is null) or decision is not null";
  const standing = await readStanding(reader, isDoubtful);
  const { states } = standing;
  const doubts = new Map<string, Problem[]>();
  const sizes = new Map<Summary, number | undefined>();
  const footing: Footing = {
    columns: new Map([...states.values()].map(({ name, columns }) => [name, columns])),
    gapsIn: (question) => gapsIn(context, states, question),
    versionOf(tables) {
      const read = [...withViewsOpened(project, tables)].map((name) => states.get(name));
      const versions = read.map((state) => [state?.fingerprint, state?.version, state?.removals]);
      return fingerprint([restored, versions]);
    },
    async currentSummaries(ownReader, among) {
      for (const summary of among.filter((one) => !sizes.has(one))) {
        const isUsable = isCurrent(context, states, summary);
        sizes.set(summary, isUsable ? await countRows(ownReader, summary.name) : undefined);
      }
      const sizeOf = (summary: Summary) => sizes.get(summary) ?? 0;
      const current = among.filter((summary) => sizes.get(summary) !== undefined);
      return current.sort((one, other) => sizeOf(one) - sizeOf(other));
    },
    doubtsAbout(tables, isDiscreet) {
      const key = JSON.stringify([[...new Set(tables)].sort(), isDiscreet]);
      const found = doubts.get(key) ?? findDoubts(context, standing, tables, isDiscreet);
      doubts.set(key, found);
      return found;
    },
  };
  lastFootings.set(project, { stamp, footing });
  return footing;
}

/** A run can leave a summary behind, by a failure or a selector, and publish the detail. */
function isCurrent(context: Context, states: States, summary: Summary): boolean {
  const { project } = context;
  const own = [summary.name, ...(summary.entity.length > 0 ? [splitTable(summary)] : [])];
  const tablesNamed = (names: Iterable<string>) =>
    [...names].map((name) => known(project.tables, name));
  const generated = tablesNamed(withUpstream(project, own)).filter(isGenerated);
  const opened = tablesNamed(
    withViewsOpened(
      project,
      generated.flatMap(({ reads }) => reads),
    ),
  );
  const views = opened.filter(({ kind }) => kind === "view");
  return [...generated, ...views].every(
    (table) => needOf(context, table, states, []).kind === "nothing",
  );
}

async function countRows(reader: Reader, table: string): Promise<number> {
  const [row] = await reader.query<{ size: number }>(
    `select count(*) as size from ${tableName(table)}`,
  );
  return row?.size ?? 0;
}

/** A figure from stale tables is still given, but never without saying so. */
function findDoubts(
  context: Context,
  standing: Standing,
  used: readonly string[],
  isDiscreet: boolean,
): Problem[] {
  const above = withUpstream(context.project, used);
  const unbuilt = used.find((name) => !standing.states.has(name));
  if (unbuilt !== undefined) {
    const remedy = `Run "tallyhouse run"; if that fails, see "tallyhouse status".`;
    throw usageError({ cause: `${unbuilt} has not been built yet.`, remedy });
  }
  const stale = [...staleTables(context, standing, above)].filter(
    ([name, { root }]) => name === root,
  );
  const held = standing.batches.filter(
    (batch) => batch.standing === "held" && above.has(`dwd.${batch.source}`),
  );
  const unread = [...context.project.sources.keys()].filter(
    (name) => above.has(`dwd.${name}`) && namesOf(standing.failures).includes(odsTable(name)),
  );
  const stopped = streamsOf(context.project, standing.streams).filter(
    ({ source, trouble }) => trouble && above.has(`dwd.${source}`),
  );
  const causes = [
    ...stopped.map(
      ({ source }) => `These figures lack new rows of ${source}, whose stream has stopped.`,
    ),
    ...unread.map((name) => `These figures may lack rows of ${name} that could not be read.`),
    ...stale.map(
      ([name, { reason }]) => `These figures rest on ${name}, which is stale: ${reason}.`,
    ),
    ...held.map(
      ({ id, file }) => `These figures lack the held batch ${id}${isDiscreet ? "" : ` (${file})`}.`,
    ),
  ];
  return causes.map((cause) => ({ cause, remedy: `See "tallyhouse status".` }));
}
