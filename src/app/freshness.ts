import { basesOf, findMetric, tablesOf } from "../metrics/request.js";
import { withUpstream } from "../project/graph.js";
import { isModel } from "../project/project.js";
import { known, unique } from "../support/collections.js";
import { BATCHES } from "../warehouse/batches.js";
import { loadSoundProject, reading, requireRun, type Workspace } from "./workspace.js";

const SELECT_LAST_FED = `
  select source, max(coalesce(grown_at, landed_at)) as fed_at
  from ${BATCHES.name}
  where standing = 'admitted' and received > 0
  group by source`;

/** The clock moves whether or not rows come, so it cannot tell how fresh a figure is. */
export async function freshnessOf(workspace: Workspace, metrics: readonly string[]) {
  const project = await loadSoundProject(workspace);
  const bases = metrics.flatMap((name) => basesOf(project, findMetric(project, name)));
  const tables = [...withUpstream(project, bases.flatMap(tablesOf))].map((name) =>
    known(project.tables, name),
  );
  const sources = unique(tables.flatMap((table) => (isModel(table) ? [] : table.source.name)));
  const fed = await reading(workspace, project, (published) => {
    requireRun(published);
    return published.reader.query<{ source: string; fed_at: string }>(SELECT_LAST_FED);
  });
  return sources.toSorted().map((name) => ({
    name,
    fedAt: fed.find(({ source }) => source === name)?.fed_at ?? null,
  }));
}
