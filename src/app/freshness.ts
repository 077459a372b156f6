import { basesOf, findMetric, tablesOf } from "../metrics/request.js";
import { withUpstream } from "../project/graph.js";
import { isModel, type Project } from "../project/project.js";
import { known, unique } from "../support/collections.js";
import { BATCHES } from "../warehouse/batches.js";
import { loadSoundProject, reading, requireRun, type Workspace } from "./workspace.js";

const SELECT_LAST_FED = `
  select source, max(coalesce(grown_at, landed_at)) as fed_at
  from ${BATCHES.name}
  where standing = 'admitted' and received > 0
  group by source
  order by sum(received) desc, source`;

interface Fed {
  source: string;
  fed_at: string;
}

function sourcesBeneath(project: Project, metrics: readonly string[]): string[] {
  const bases = metrics.flatMap((name) => basesOf(project, findMetric(project, name)));
  const names = [...withUpstream(project, bases.flatMap(tablesOf))];
  const tables = names.map((name) => known(project.tables, name));
  return unique(tables.flatMap((table) => (isModel(table) ? [] : table.source.name)));
}

/**
 * The clock moves whether or not rows come, so it cannot tell how fresh a figure is. The main source
 * is the largest beneath the first metric: a new list of stores must not hide that sales have stopped.
 */
export async function freshnessOf(workspace: Workspace, metrics: readonly string[]) {
  const project = await loadSoundProject(workspace);
  const fed = await reading(workspace, project, (published) => {
    requireRun(published);
    return published.reader.query<Fed>(SELECT_LAST_FED);
  });
  const candidates = sourcesBeneath(project, metrics.slice(0, 1));
  const main = fed.find(({ source }) => candidates.includes(source))?.source;
  return sourcesBeneath(project, metrics)
    .toSorted()
    .map((name) => ({
      name,
      fedAt: fed.find(({ source }) => source === name)?.fed_at ?? null,
      isMain: name === main,
    }));
}
