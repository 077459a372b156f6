import { expect, test } from "vitest";
import { validate } from "../../src/app/check/check.js";
import { columnsOf } from "../../src/catalog/lineage/assets.js";
import { graphOf } from "../../src/catalog/lineage/graph.js";
import { walk } from "../../src/catalog/lineage/walk.js";
import { loadProject } from "../../src/project/load.js";
import { loadCase, readCase } from "../support/cases.js";
import { createProject } from "../support/project.js";
import { checkLineage } from "./support.js";

const PACKS = ["apparel", "express", "hub", "vending"];

/** Every so many source columns, one is changed. With 1, it takes some minutes. */
const STRIDE = Number(process.env.LINEAGE_STRIDE ?? 12);

/** Their rows are written in their SQL. */
const CONSTANT_TABLES = ["dim.date", "dim.express_status", "dim.hub_scan_kind"];

test("every column and metric of the packs traces to its sources", async () => {
  const { folder } = createProject({ "tallyhouse.yaml": `packs: [${PACKS}]` });
  const loaded = await loadProject(folder);
  const columns = await validate({ folder }, loaded);
  const { assets, metrics } = graphOf(loaded.project);
  expect([...assets.values()].flatMap(({ doubt }) => doubt ?? [])).toEqual([]);

  const traced = [...metrics.values()];
  for (const [table, bound] of columns) {
    const own = columnsOf(assets.get(table));
    const names = bound.map(({ name }) => `${table}.${name.toLowerCase()}`);
    expect(own.map(({ name }) => name).sort()).toEqual(names.sort());
    traced.push(...own);
  }
  const isOrigin = ({ kind, name }) => kind === "feed" || CONSTANT_TABLES.includes(name);
  const loose = traced.filter(
    (asset) => ![...walk([asset], "upstream").keys()].some((one) => isOrigin(one.parent ?? one)),
  );
  expect(loose.map(({ name }) => name)).toEqual([]);
  expect(traced.length).toBeGreaterThan(1000);
});

test.each(PACKS)(
  "in the %s pack, a source's column changes only what is predicted",
  async (pack) => {
    const project = await loadCase(readCase(pack));
    const outcome = await checkLineage(project, (all) =>
      all.filter((_, at) => (at + 1) % STRIDE === 0),
    );
    expect(outcome.surprises).toEqual([]);
    expect(outcome.ruledOut).toBeGreaterThan(0);
    expect(outcome.confirmed).toBeGreaterThan(0);
  },
);
