import { countBatches, imbalanceIn, STANDINGS, totalOf } from "../ingest/ledger.js";
import type { Project } from "../project/project.js";
import { allOf, selectRows } from "../sql/clauses.js";
import { literal } from "../sql/quote.js";
import { usageError } from "../support/problem.js";
import { suggest } from "../support/words.js";
import { REJECTS } from "../warehouse/batches.js";
import type { Consumer } from "./answers.js";
import { loadSoundProject, reading, type Workspace } from "./workspace.js";

const text = (name: string) => ({ name, type: "varchar" });
const integer = (name: string) => ({ name, type: "bigint" });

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

export interface RejectsOptions {
  batch?: number | undefined;
  /** The column whose value was the reason. */
  column?: string | undefined;
  limit?: number | undefined;
}

export async function askRejects<Outcome>(
  workspace: Workspace,
  source: string | undefined,
  consume: Consumer<Outcome>,
  { batch, column, limit }: RejectsOptions = {},
): Promise<Outcome> {
  const project = await loadSoundProject(workspace);
  const condition = allOf([
    ...(source === undefined ? [] : [`source = ${literal(findSource(project, source))}`]),
    ...(batch === undefined ? [] : [`batch = ${literal(batch)}`]),
    ...(column === undefined ? [] : [`"column" = ${literal(column)}`]),
  ]);
  const sql = `
    select * from ${REJECTS.name}
    where ${condition}
    order by source, batch, origin, line
    ${limit === undefined ? "" : `limit ${literal(limit)}`}`;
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
