// Shows what the edited files would do to the published rows and figures, and publishes nothing.
import { randomUUID } from "node:crypto";
import { type Aside, buildAside } from "../../build/aside.js";
import { isEqual } from "../../build/compare.js";
import { fingerprintOf } from "../../build/plan.js";
import { commitIf } from "../../engine/commit-if.js";
import type { Writer } from "../../engine/engine.js";
import { hideExposed } from "../../ingest/landing/exposed.js";
import { withDownstream } from "../../project/graph.js";
import type { Project } from "../../project/project.js";
import { selectTables } from "../selector.js";
import { readStanding } from "../staleness.js";
import { withValidProject } from "../valid-project.js";
import { publishedIn, requireRun, type Workspace } from "../workspace.js";
import { type Affected, affectedBy } from "./affected.js";
import { contextOfLastRun, diffMetrics, type MetricDiff, regroupedMetrics } from "./metrics.js";
import { diffRemoved, diffTable, type TableDiff } from "./tables.js";

export interface Diff {
  /** How many tables the edits reach. */
  rebuilt: number;
  tables: TableDiff[];
  metrics: MetricDiff[];
  affected: Affected;
}

export function diff(workspace: Workspace, selector?: string): Promise<Diff> {
  return withValidProject(workspace, (engine, project) =>
    commitIf(
      engine,
      (writer) => compareEdits(writer, workspace, project, selector),
      () => false,
    ),
  );
}

async function compareEdits(
  writer: Writer,
  { onProgress }: Workspace,
  project: Project,
  selector: string | undefined,
): Promise<Diff> {
  const published = await publishedIn(writer, project);
  requireRun(published);
  const { context } = published;
  // Any key will do to show that a column would be hashed.
  await hideExposed(writer, project, [...project.sources.values()], randomUUID());
  const { states, batches } = await readStanding(writer);

  const all = [...project.tables.values()];
  const edited = all
    .filter((table) => states.get(table.name)?.fingerprint !== fingerprintOf(context, table))
    .map(({ name }) => name);
  const reached = withDownstream(project, edited);
  const selected = selectTables(project, selector);
  const rebuilt = all.filter(({ name }) => reached.has(name) && selected.has(name));

  const aside: Aside = new Map();
  const tables: TableDiff[] = [];
  for (const table of rebuilt) {
    onProgress?.(`Building ${table.name} aside`);
    await buildAside(writer, context, [table], batches, aside, states);
    tables.push(await diffTable(writer, context, table, states.get(table.name), aside));
  }
  for (const state of states.values()) {
    if (selector === undefined && !project.tables.has(state.name)) {
      tables.push(await diffRemoved(writer, state));
    }
  }
  onProgress?.("Comparing metrics");
  const earlier = await contextOfLastRun(writer, context);
  const metrics = await diffMetrics(writer, context, earlier, { aside, selected, reached });
  const affected = affectedBy(project, {
    tables,
    metrics: [...metrics.map(({ metric }) => metric), ...regroupedMetrics(context, earlier)],
    removed: [...earlier.project.metrics.values()].filter(({ name }) => !project.metrics.has(name)),
  });
  return {
    rebuilt: rebuilt.length,
    tables: tables.filter((table) => !isEqual(table)),
    metrics,
    affected,
  };
}
