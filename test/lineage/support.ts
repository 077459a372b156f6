// Holds lineage against the engine: one column of a source is changed, and the rest is built aside.
import { changing, loadSoundProject, publishedIn } from "../../src/app/workspace.js";
import { buildAside, resolverOf } from "../../src/build/aside.js";
import { graphOf } from "../../src/catalog/lineage/graph.js";
import { walk } from "../../src/catalog/lineage/walk.js";
import { compileMetrics } from "../../src/metrics/compile.js";
import { basesOf, tablesOf, toQuestion } from "../../src/metrics/request.js";
import { withDownstream } from "../../src/project/graph.js";
import { identifier, tableName } from "../../src/sql/quote.js";
import { readStates } from "../../src/warehouse/state.js";

/** Each row gets the value of another, so that the values still mean something to the models. */
function shuffled(table, column) {
  const name = identifier(column);
  return `
    with numbered as (
      select *, row_number() over (order by hash(own)) as _from, row_number() over (order by hash(own, 1)) as _to
      from ${table} as own
    )
    select taker.* exclude (_from, _to) replace (giver.${name} as ${name})
    from numbered as taker
    inner join numbered as giver on giver._from = taker._to`;
}

/** Equal for relations that have the same rows in these columns. */
async function digestOf(reader, relation, columns) {
  const values = columns.map(({ name, kind }) =>
    kind === "double" ? `round(${identifier(name)}, 6)` : identifier(name),
  );
  const sql = `select count(*) as n, sum(hash(0, ${values.join(", ")})) as digest from ${relation} as own`;
  return JSON.stringify(await reader.query(sql));
}

/**
 * Changes each of the columns that `choose` takes from all. Gives what changed though lineage says that
 * it cannot, how many columns and metrics it said that of, and how many changed as it said.
 */
export async function checkLineage({ folder }, choose = (all) => all) {
  const project = await loadSoundProject({ folder });
  const graph = graphOf(project);
  const outcome = { surprises: [], ruledOut: 0, confirmed: 0 };

  async function tryColumns(writer) {
    const { context } = await publishedIn(writer, project);
    const states = await readStates(writer);
    const groundOf = (aside) => ({
      reader: writer,
      context,
      columns: new Map(),
      resolve: resolverOf(context, aside),
    });
    const published = groundOf(new Map());
    const answers = new Map();

    async function answerOf(ground, metric) {
      const hasDays = basesOf(project, metric).every(({ timing, whole }) => timing.time && !whole);
      const question = toQuestion(project, { metrics: [metric.name], by: hasDays ? ["day"] : [] });
      const rows = await writer.query(await compileMetrics(ground, question));
      const rounded = (_, value) => (typeof value === "number" ? value.toPrecision(9) : value);
      return JSON.stringify(rows, rounded);
    }

    async function tryColumn(source, column) {
      const start = graph.assets.get(`${source}.${column}`);
      const predicted = new Set([...walk([start], "downstream").keys()].map(({ name }) => name));
      const below = withDownstream(project, [source]);
      const staged = await writer.stage(shuffled(source, column));
      const aside = new Map([[source, { relation: staged.table, columns: [] }]]);
      // Of a table whose rows may change, nothing is ruled out.
      const models = [...project.tables.values()].filter(
        ({ name, sql }) => sql && below.has(name) && !predicted.has(name),
      );
      const needed = new Set(models.map(({ name }) => name));
      const metrics = [...project.metrics.values()].filter(
        (metric) =>
          metric.kind === "base" &&
          !predicted.has(metric.name) &&
          tablesOf(metric).some((name) => below.has(name)),
      );
      for (const name of metrics.flatMap(tablesOf)) {
        needed.add(name);
      }
      for (const { name, reads } of [...project.tables.values()].toReversed()) {
        for (const input of needed.has(name) ? reads : []) {
          needed.add(input);
        }
      }
      const built = [...project.tables.values()].filter(
        ({ name, sql }) => sql && below.has(name) && needed.has(name),
      );
      await buildAside(writer, context, built, [], aside);
      const changed = groundOf(aside);

      for (const { name } of models) {
        const differIn = async (columns) =>
          (await digestOf(writer, published.resolve(name) ?? tableName(name), columns)) !==
          (await digestOf(writer, changed.resolve(name), columns));
        const { columns } = states.get(name);
        const isPredicted = (one) => predicted.has(`${name}.${one.name.toLowerCase()}`);
        const others = columns.filter((one) => !isPredicted(one));
        outcome.ruledOut += others.length;
        if (others.length > 0 && (await differIn(others))) {
          outcome.surprises.push(`${start.name} changes ${name}`);
        } else if (others.length < columns.length && (await differIn(columns))) {
          outcome.confirmed += 1;
        }
      }
      for (const metric of metrics) {
        answers.set(metric, answers.get(metric) ?? (await answerOf(published, metric)));
        outcome.ruledOut += 1;
        if ((await answerOf(changed, metric)) !== answers.get(metric)) {
          outcome.surprises.push(`${start.name} changes ${metric.name}`);
        }
      }
    }

    const all = [...project.tables.values()]
      .filter(({ kind }) => kind === "source")
      .flatMap(({ name, source }) => source.columns.map((column) => [name, column.name]));
    for (const [source, column] of choose(all)) {
      await tryColumn(source, column);
    }
  }

  await changing({ folder }, project, (engine) => engine.write(tryColumns));
  return outcome;
}
