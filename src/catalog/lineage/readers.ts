// Where lineage ends: boards, exports, alerts and reports.
import { TIME } from "../../boards/question.js";
import type { Board } from "../../project/boards.js";
import type { Export, Project } from "../../project/project.js";
import { known } from "../../support/collections.js";
import { isGrain } from "../../support/grains.js";
import { type Asset, type Assets, addInput, addInputs, assetIn, UNNAMED } from "./assets.js";
import type { TracedMetric } from "./metrics.js";
import { fieldsCalled, inputsOf, relationOfTable } from "./sql/scope.js";
import { USE } from "./uses.js";

type Names = readonly (string | undefined)[];

/** What each kind of reader asks of its metrics. */
interface Asked {
  metrics?: readonly string[] | undefined;
  by?: Names | undefined;
  where?: object | undefined;
  /** Further dimensions to filter by. */
  filters?: Names;
  columns?: Names;
  order?: Names;
}

type Metrics = ReadonlyMap<string, TracedMetric>;

export function addReaders(assets: Assets, project: Project, metrics: Metrics): void {
  for (const board of project.boards) {
    const { name, title, at } = board;
    const asset = assetIn(assets, "board", `boards.${name}`, { label: title, at });
    for (const asked of askedOn(board)) {
      traceAsked(asset, asked, metrics);
    }
  }
  for (const own of project.exports.values()) {
    const asset = assetIn(assets, "export", `exports.${own.name}`, { at: own.at });
    if (own.model === undefined) {
      traceAsked(asset, { metrics: own.metrics, by: own.by, where: own.where }, metrics);
    } else {
      traceExport(asset, own, known(assets, own.model));
    }
  }
  for (const [kind, notices] of [
    ["alert", project.alerts],
    ["report", project.reports],
  ] as const) {
    for (const notice of notices) {
      const { name, title, at } = notice;
      traceAsked(assetIn(assets, kind, `${kind}s.${name}`, { label: title, at }), notice, metrics);
    }
  }
}

function askedOn(board: Board): Asked[] {
  const filters = [...board.filters, board.subject];
  // A board shows `store_name` for each `store`.
  const withNames = (by: Names) => by.flatMap((name) => (name ? [name, `${name}_name`] : []));
  return board.tiles.flatMap(({ metrics, by, across, columns, order, belts, ...tile }) => {
    const where = { ...board.where, ...tile.where };
    const sorted = order.map((name) => name.replace(/^-/, ""));
    const own = { metrics, by: withNames([...by, across]), where, filters, columns, order: sorted };
    return belts ? [own, { metrics: [belts.metric], by: [belts.by], where, filters }] : [own];
  });
}

function traceAsked(asset: Asset, asked: Asked, metrics: Metrics): void {
  const { by = [], where = {}, filters = [], columns = [], order = [] } = asked;
  // A pack's board may name a metric that the project has no longer.
  for (const metric of asked.metrics?.flatMap((name) => metrics.get(name) ?? []) ?? []) {
    const add = (names: Names, use: number, mayBeColumns = false) => {
      for (const name of names.filter(isDimension).map((one) => one.toLowerCase())) {
        const column = inputsOf(mayBeColumns ? fieldsCalled(metric.columns, name) : []);
        const dimension = metric.dimensions.get(name) ?? metric.dimensions.get(UNNAMED);
        addInputs(asset.inputs, column.size > 0 ? column : (dimension ?? column), use);
      }
    };
    addInput(asset.inputs, metric.asset, USE.value);
    add(by, USE.group);
    add([...Object.keys(where), ...filters], USE.filter);
    add(columns, USE.value, true);
    add(order, USE.order, columns.length > 0);
  }
}

function isDimension(name: string | undefined): name is string {
  return name !== undefined && name !== TIME && !isGrain(name);
}

function traceExport(asset: Asset, { columns, retain }: Export, model: Asset): void {
  const { fields, rows } = relationOfTable(model);
  const dropped = Object.keys(columns).filter((name) => columns[name] === null);
  const sent = fields.filter(({ name }) => !dropped.some((one) => one.toLowerCase() === name));
  addInputs(asset.inputs, rows);
  addInputs(asset.inputs, inputsOf(sent));
  if (retain) {
    addInputs(asset.inputs, inputsOf(fieldsCalled(fields, retain.by.toLowerCase())), USE.filter);
  }
}
