// From a feed's columns through `ods` to a source's tables.
import { columnName } from "../../ingest/headers.js";
import { EVENT_TEXTS, namesIn } from "../../ingest/refine/shapes.js";
import { columnsOfTable, odsTable } from "../../ingest/tables.js";
import {
  type Feed,
  labelOf,
  type Source,
  type SourceColumn,
  type SourceTable,
} from "../../project/project.js";
import { known } from "../../support/collections.js";
import {
  type Asset,
  type Assets,
  addInput,
  addInputs,
  assetIn,
  asValue,
  columnIn,
  columnsOf,
  type Inputs,
} from "./assets.js";
import { traceRowSql } from "./row-sql.js";
import { type Field, inputsOf, scopeOver } from "./sql/scope.js";
import { USE } from "./uses.js";

/** They tell of the delivery, and are no columns of it. */
const CIRCUMSTANCES = ["_file", "_sheet", "_line", ...EVENT_TEXTS];

/** A source's current rows must have been added before its history. */
export function addSourceTable(assets: Assets, table: SourceTable): void {
  const asset = assetIn(assets, "table", table.name, { at: table.at });
  for (const { name } of columnsOfTable(table)) {
    columnIn(assets, asset, name);
  }
  if (table.kind === "history") {
    traceHistory(assets, asset, table.source);
    return;
  }
  for (const feed of table.source.feeds) {
    traceFeed(assets, asset, table.source, feed);
  }
  traceFates(assets, asset, table);
}

/** What several sources read is one feed. A query and a load are their source's own. */
function feedName(source: Source, feed: Feed): string {
  if (feed.load) {
    return `feeds.${source.name}.load`;
  }
  const label = feed.files ?? labelOf(feed);
  return feed.query === undefined ? `feeds.${label}` : `feeds.${source.name}.${feed.id}`;
}

function traceFeed(assets: Assets, table: Asset, source: Source, feed: Feed): void {
  const origin = assetIn(assets, "feed", feedName(source, feed), { at: feed.at });
  const ods = assetIn(assets, "table", odsTable(source.name), { at: source.at });
  addInput(ods.inputs, origin, USE.rows);
  addInput(table.inputs, ods, USE.rows);

  function received(header: string): Inputs {
    if (CIRCUMSTANCES.includes(header)) {
      return asValue(ods);
    }
    const column = columnIn(assets, ods, columnName(header));
    addInput(column.inputs, columnIn(assets, origin, header), USE.value);
    return asValue(column);
  }
  const scope = { ...scopeOver([]), invent: received };
  function traced(sql: string): Inputs {
    const guess = () => new Map(namesIn(sql).flatMap((name) => [...received(name)]));
    return traceRowSql(table, sql, scope, guess);
  }

  for (const column of source.columns) {
    const select = feed.select[column.name];
    const inputs =
      select === undefined ? received(feed.columns[column.name] ?? column.name) : traced(select);
    const map = feed.maps[column.name] ?? column.map;
    if (map !== undefined) {
      addInput(inputs, assetIn(assets, "map", `maps.${map}`, {}), USE.value);
    }
    addInputs(columnIn(assets, table, column.name).inputs, inputs);
    if (select !== undefined || canBeRefused(column, map)) {
      addInputs(table.inputs, inputs, USE.reject);
    }
  }
  addInputs(table.inputs, traced(feed.where ?? ""), USE.filter);
  if (feed.cursor !== undefined) {
    addInput(ods.inputs, columnIn(assets, origin, feed.cursor), USE.filter);
  }
}

function canBeRefused(column: SourceColumn, map: string | undefined): boolean {
  const isMissed = column.required && column.default === undefined;
  const isUnmapped = map !== undefined && column.unmapped === "reject";
  return column.type.kind !== "text" || isMissed || isUnmapped;
}

/** A row's fate is settled before it is in the table, so it is traced to what was received. */
function traceFates(assets: Assets, table: Asset, { source, kind }: SourceTable): void {
  const fieldOf = (name: string): Field => ({
    name: name.toLowerCase(),
    inputs: columnIn(assets, table, name).inputs,
  });
  const fields = source.columns.map(({ name }) => fieldOf(name));
  const scope = scopeOver(fields);
  scope.tables.set(source.name, fields);
  const traced = (sql: string) =>
    traceRowSql(table, sql, scope, () => inputsOf(fields, USE.unknown));

  for (const rule of Object.values(source.rules)) {
    addInputs(table.inputs, traced(rule), USE.reject);
  }
  if (kind === "source") {
    const version = source.version === undefined ? [] : [source.version];
    addInputs(table.inputs, inputsOf(source.key.map(fieldOf)), USE.group);
    addInputs(table.inputs, inputsOf(version.map(fieldOf)), USE.order);
    const scopes = source.feeds.flatMap((feed) => feed.scope);
    addInputs(table.inputs, inputsOf(scopes.map(fieldOf)), USE.filter);
  }
  addInputs(table.inputs, traced(source.deleted ?? ""), USE.filter);
}

/** A change in any column starts a new interval. */
function traceHistory(assets: Assets, history: Asset, source: Source): void {
  const current = known(assets, `dwd.${source.name}`);
  addInput(history.inputs, current, USE.rows);
  // Without a version, the intervals are those of the rows' arrival.
  const clock = source.version === undefined ? current : columnIn(assets, current, source.version);
  for (const [name, column] of history.columns ?? []) {
    addInput(column.inputs, current.columns?.get(name) ?? clock, USE.value);
  }
  for (const column of columnsOf(current)) {
    addInput(history.inputs, column, USE.group);
  }
}
