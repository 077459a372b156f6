import type { Model } from "../../project/project.js";
import { piecesOf } from "../../sql/pieces.js";
import { known } from "../../support/collections.js";
import {
  type Asset,
  type Assets,
  addInputs,
  assetIn,
  columnIn,
  everythingIn,
  UNNAMED,
} from "./assets.js";
import { doubtAbout } from "./row-sql.js";
import { traceQuery } from "./sql/query.js";
import { fieldsCalled, inputsOf, type Relation, relationOfTable } from "./sql/scope.js";
import { Untraceable } from "./sql/untraceable.js";

/** What it reads must have been added. */
export function addModel(assets: Assets, model: Model): void {
  const table = assetIn(assets, "table", model.name, { at: model.at });
  const { fields, rows } = traceModel(assets, table, model);
  table.inputs = rows;
  // A stand-in has the columns of its source. Those that it omits have a default, and no input.
  for (const { name } of model.standsInFor?.columns ?? []) {
    columnIn(assets, table, name).inputs = inputsOf(fieldsCalled(fields, name.toLowerCase()));
  }
  for (const { name, inputs } of fields) {
    addInputs(columnIn(assets, table, name).inputs, inputs);
  }
  if (table.columns?.has(UNNAMED)) {
    table.doubt ??= {
      place: model.at(),
      cause: `The names of some columns of ${model.name} are not known, so ${model.name}.${UNNAMED} stands for them.`,
      remedy: "Name each computed column with as, and list the columns in place of a star.",
    };
  }
}

function traceModel(assets: Assets, table: Asset, model: Model): Relation {
  const relationOf = (name: string) =>
    model.reads.includes(name) ? relationOfTable(known(assets, name)) : undefined;
  try {
    return traceQuery(piecesOf(model.sql), relationOf);
  } catch (error) {
    const line = error instanceof Untraceable ? error.line : undefined;
    table.doubt = doubtAbout(table, error, { file: model.at().file, line: line ?? 1 });
    const everything = everythingIn(model.reads.map((name) => known(assets, name)));
    return { fields: [{ name: UNNAMED, inputs: everything }], rows: everything };
  }
}
