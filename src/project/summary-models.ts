// Writes the models that keep a summary. From here on they are built and verified like any other.
import { allOf, anyOf, bracketed, nested, select, unionAll } from "../sql/clauses.js";
import { identifier, identifiers } from "../sql/quote.js";
import { groupBy, known, unique } from "../support/collections.js";
import { counts, enclosed, modelAlias, namesIn } from "./metric-sql.js";
import type { BaseMetric, Model, Summary } from "./project.js";

import { DAY, splitTable, storedName } from "./summary-layout.js";
import {
  entriesOf,
  expressionsOf,
  fromClause,
  joinsOf,
  renderingOf,
  selectSummary,
  type Tables,
} from "./summary-sql.js";

/** Each after those that it reads. */
export function modelsOfSummaries(project: Tables, summaries: readonly Summary[]): Model[] {
  const joins = summaries.flatMap((summary) =>
    joinsOf(project, summary).map((join) => ({ ...join, summary })),
  );
  const excerpts = groupBy(joins, ({ table }) => table).map((all) => {
    const [{ table, excerpt, key, summary }] = all;
    const columns = unique([key, ...all.flatMap((join) => join.columns).sort()]);
    return modelOf(summary, excerpt, [table], {
      description: `The columns of ${table} that summaries read. A change in another costs them nothing.`,
      sql: `select ${identifiers(columns)}\nfrom ${table}`,
    });
  });
  const splits = summaries.filter(({ entity }) => entity.length > 0);
  return [
    ...excerpts,
    ...summaries.map((summary) => summaryModel(project, summary)),
    ...splits.map((summary) => splitModel(project, summary)),
  ];
}

function modelOf(
  { at }: Summary,
  name: string,
  reads: string[],
  own: Pick<Model, "sql"> & Partial<Model>,
): Model {
  const plain = { key: [], slice: [], inputs: {}, checks: [], trust_key: true };
  return { ...plain, kind: "table", isGenerated: true, name, reads, at, ...own };
}

function summaryModel(project: Tables, summary: Summary): Model {
  const { name, metrics, by } = summary;
  const [metric] = metrics;
  const joins = joinsOf(project, summary);
  const entries = entriesOf(metric);
  const inputs: Model["inputs"] = {};
  const touches: NonNullable<Model["touches"]> = {};
  for (const [input, day] of Object.entries(summary.inputs)) {
    inputs[input] = [[day]];
  }
  if (isStored(project, metric)) {
    inputs[metric.model] = entries.map(({ day }) => [day]);
    const read = [...expressionsOf(summary), ...joins.map(({ on }) => on)].flatMap(namesIn);
    touches[metric.model] = (changed, columns) => {
      const compared = columns.filter((column) => read.includes(column.toLowerCase()));
      return selectChangedDays(metric, changed, compared);
    };
  }
  for (const same of groupBy(joins, ({ excerpt }) => excerpt)) {
    const [{ excerpt }] = same;
    inputs[excerpt] = [];
    touches[excerpt] = (changed) => {
      const tests = same.map(
        ({ on, key }) => `${on} in (select ${identifier(key)} from ${changed})`,
      );
      const from = fromClause(metric, joins);
      return unionAll(
        entries.map(({ day }) => select([`${day} as ${DAY}`], from, `where ${anyOf(tests)}`)),
      );
    };
  }
  const reads = unique([metric.model, ...joins.map(({ excerpt }) => excerpt)]);
  const names = metrics.map((one) => one.name).join(", ");
  return modelOf(summary, name, reads, {
    description: `A summary of ${names}, by ${["day", ...by].join(", ")}.`,
    sql: selectSummary(project, summary),
    key: [DAY, ...by.map(storedName)],
    slice: [DAY],
    inputs,
    touches,
  });
}

function isStored({ tables }: Tables, { model }: BaseMetric): boolean {
  return known(tables, model).kind !== "view";
}

/** A row of a balance that has only been closed is as before on its first day, which may be years ago. */
function selectChangedDays(metric: BaseMetric, changed: string, columns: string[]): string {
  const quoted = columns.map(identifier);
  const entries = entriesOf(metric).map(({ day, sign, conditions }) =>
    select(
      [`${day} as ${DAY}`, ...quoted, `${sign}_net as _net`],
      `${changed} as ${modelAlias(metric)}`,
      `where ${allOf(conditions)}`,
    ),
  );
  const grouped = `group by ${[DAY, ...quoted].join(", ")}`;
  return select([DAY], nested(unionAll(entries), "entries"), grouped, "having sum(_net) <> 0");
}

function splitModel(project: Tables, summary: Summary): Model {
  const { metrics, by, entity } = summary;
  const [metric] = metrics;
  const day = entriesOf(metric)[0]?.day;
  const slice = entity.map((_, at) => `_entity_${at + 1}`);
  // To a distinct count NULL is nothing, while `per` makes a group of it.
  const present = metrics.some(({ per }) => per) ? [] : entity;
  const conditions = present.map((sql) => `${bracketed(sql)} is not null`);
  const cells = select(
    [...entity.map((sql, at) => `${enclosed(sql)} as ${slice[at]}`), `${day} as ${DAY}`],
    fromClause(metric, []),
    `where ${allOf([counts(renderingOf(metric)), ...conditions])}`,
    `group by ${[...entity.map(enclosed), day, ...by.map(identifier)].join(", ")}`,
  );
  return modelOf(summary, splitTable(summary), [metric.model], {
    description: `Each ${entity.join(", ")} that lies in several rows of ${summary.name}. Questions about their days read the detail.`,
    sql: select(
      [...slice, `min(${DAY}) as first_day`, `max(${DAY}) as last_day`],
      nested(cells, "cells"),
      `group by ${slice.join(", ")}`,
      "having count(*) > 1",
    ),
    slice,
    inputs: isStored(project, metric) ? { [metric.model]: [entity] } : {},
  });
}
