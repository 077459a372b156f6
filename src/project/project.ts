// A project as the rest of Tallyhouse sees it: the packs' files and its own, merged and checked.
import type { Literal } from "../sql/quote.js";
import type { ValueType } from "../sql/types.js";
import type { Place, Problem } from "../support/problem.js";
import type { Board } from "./boards.js";
import type { Calendar } from "./calendar.js";
import type { TextFile } from "./folders.js";
import type { Formula } from "./formula.js";
import { hasRemoteFiles } from "./remote-files.js";
import type { Decision } from "./schemas/approval.js";
import type { CheckFile } from "./schemas/check.js";
import type { ConnectionFile } from "./schemas/connection.js";
import type { EngineConfig } from "./schemas/engine.js";
import type { ExportFile } from "./schemas/export.js";
import type { FixtureFile } from "./schemas/fixture.js";
import type { AGGREGATES, MetricFile } from "./schemas/metric.js";
import type { ModelFile } from "./schemas/model.js";
import type { PackFile } from "./schemas/project.js";
import type { ColumnFile, FeedFile, SourceFile } from "./schemas/source.js";
import type { Glossary } from "./schemas/words.js";
import type { Serving } from "./serving.js";
import type { Locate } from "./yaml-file.js";

export interface Project extends Serving {
  name: string;
  folder: string;
  timezone: string;
  currency: string;
  engine: EngineConfig;
  connections: Map<string, Connection>;
  packs: Pack[];
  /** By full name, such as `express.clock`. */
  settings: Map<string, Literal>;
  maps: Map<string, CodeMap>;
  calendar: Calendar;
  sources: Map<string, Source>;
  /** Every table and view by full name, each after those that it reads. */
  tables: Map<string, Table>;
  metrics: Map<string, Metric>;
  summaries: Summary[];
  /** About metrics, oldest first. */
  decisions: Decision[];
  boards: Board[];
  words: Glossary;
  exports: Map<string, Export>;
  /** Read only on demand, since a run needs none. Adds their mistakes to `problems`. */
  readFixtures(problems: Problem[]): Fixture[];
  /** What it was loaded from: its own files and its packs'. */
  files: TextFile[];
  /** When reading them began, in epoch milliseconds. */
  readAt: number;
  /** Changes when any file of the project or its packs does. */
  fingerprint: string;
}

export interface Connection extends Omit<ConnectionFile, "url"> {
  name: string;
  kind: "mysql" | "postgres" | "kafka" | "sftp" | "s3" | "api";
  /** Its URL up to the port, without user and password. */
  origin: string;
  host: string;
  port: number | undefined;
  /** Further brokers, each with its port if that is given. */
  otherHosts: string[];
  user: string;
  password: string;
  /** Empty, or with a slash in front. */
  path: string;
  at: Locate;
}

export interface Pack {
  name: string;
  folder: string;
  isBuiltIn: boolean;
  /** The pack's own values, before the project's are laid over them. */
  defaults: Map<string, Literal>;
  demo: PackFile["demo"];
  headlines: PackFile["headlines"];
}

/** From code to value. Every value is also a code for itself. */
export type CodeMap = Map<string, string>;

export interface SourceColumn extends ColumnFile {
  name: string;
  type: ValueType;
}

export interface Feed extends FeedFile {
  /** What stored batches know this feed by. */
  id: string;
  at: Locate;
}

/** Whether it reads the tables of another system. */
export function isTableFeed({ table, query, format }: FeedFile): boolean {
  return format === undefined && (table !== undefined || query !== undefined);
}

/** Whether it reads a database's log of changes. */
export function isChangeFeed({ format }: Pick<FeedFile, "format">): boolean {
  return format !== undefined && format !== "json";
}

/** Whether a message can delete one of its keys. */
export function takesDeletions({ key, feeds }: Source): boolean {
  return key.length > 0 && feeds.some((feed) => isChangeFeed(feed) || feed.topic !== undefined);
}

/** The id of the feed that takes loads over HTTP. */
export const LOADS = "load";

/** Whether it downloads what it reads: files of another machine, or the pages of an API. */
export function isRemoteFeed(feed: FeedFile): boolean {
  return feed.path !== undefined || hasRemoteFiles(feed);
}

/** As batches and messages name all that a feed of tables, a topic or an API reads. */
export function labelOf({ catalog, connection, shards, topic, table, path }: FeedFile): string {
  return `${catalog ?? connection ?? shards?.join(",")}.${topic ?? table ?? path ?? "query"}`;
}

/** Whether its rows can end without a deleting row, by being absent or truncated away. */
export function canLoseRows({ feeds }: Source): boolean {
  return feeds.some(
    (feed) => feed.mode === "snapshot" || feed.cursor !== undefined || isChangeFeed(feed),
  );
}

export interface Source extends Omit<SourceFile, "columns" | "from" | "checks"> {
  name: string;
  columns: SourceColumn[];
  feeds: Feed[];
  /** Every source takes loads, whether or not this is one of the feeds that it declares. */
  loads: Feed;
  checks: Check[];
  at: Locate;
}

export interface Check extends CheckFile {
  /** The tables that it reads besides its own. */
  reads: string[];
  at: Locate;
}

interface TableBasics {
  name: string;
  description?: string | undefined;
  key: string[];
  /** The tables and views that it is made from. */
  reads: string[];
  checks: Check[];
  at: Locate;
}

/** A source's current rows, their history, or its rejected rows. Refining the source writes all. */
export interface SourceTable extends TableBasics {
  kind: "source" | "history" | "rejected";
  source: Source;
}

export interface Model
  extends TableBasics,
    Pick<ModelFile, "slice" | "inputs" | "trust_key" | "refresh_every" | "retain"> {
  kind: "table" | "view";
  /** Its lines are numbered as in its file. */
  sql: string;
  /** The pack source that it takes the place of, whose columns it must have. */
  standsInFor?: Source;
  /** Written by Tallyhouse for a summary, and in no file. */
  isGenerated?: boolean;
  /**
   * For some inputs, the query that finds the slices which a change touches, in place of the mapping.
   * It is given the relation of the changed rows, each with its `_net` gain, and the input's columns.
   */
  touches?: Record<string, (changed: string, columns: string[]) => string>;
}

export type Table = SourceTable | Model;

export function isModel(table: Table): table is Model {
  return table.kind === "table" || table.kind === "view";
}

/** Whether Tallyhouse wrote its SQL, for a summary of metrics. */
export function isGenerated(table: Table | undefined): boolean {
  return table !== undefined && isModel(table) && table.isGenerated === true;
}

/** Whether it is written together with its source's current rows. */
export function isCompanion(table: Table): table is SourceTable {
  return !isModel(table) && table.kind !== "source";
}

export interface Dimension {
  column: string;
  /** A table to join by its key. */
  table?: string | undefined;
}

interface MetricBasics {
  name: string;
  label: { en?: string | undefined; zh?: string | undefined };
  definition: { en?: string | undefined; zh?: string | undefined };
  purpose: { en?: string | undefined; zh?: string | undefined };
  unit: string | undefined;
  better: MetricFile["better"];
  domain: string | undefined;
  subdomain: string | undefined;
  owner: string | undefined;
  status: "draft" | "approved" | "deprecated";
  at: Locate;
}

/** How a metric's rows relate to time. */
export type Timing =
  | { kind: "flow"; time: string }
  | {
      kind: "balance";
      time: string;
      until?: string | undefined;
      latestPer?: string[] | undefined;
      /** Read at the period's start instead of its end. */
      isOpening: boolean;
    }
  | { kind: "now" }
  | { kind: "timeless" };

export interface BaseMetric extends MetricBasics {
  kind: "base";
  model: string;
  aggregate: (typeof AGGREGATES)[number];
  /** What is aggregated: one expression, or several for a distinct count. */
  of: string[];
  where: string | undefined;
  oncePer: string[];
  /** With these, `of` aggregates the rows that agree in them. */
  per: string[] | undefined;
  timing: Timing;
  /** The shortest period for which it exists. */
  whole: MetricFile["whole"];
  notBy: string[] | undefined;
  dimensions: Record<string, Dimension>;
}

export interface FormulaMetric extends MetricBasics {
  kind: "formula";
  formula: Formula;
  /** The formula as its file has it. */
  written: string;
}

export type Metric = BaseMetric | FormulaMetric;

export interface Summary {
  /** Of its table. */
  name: string;
  metrics: [BaseMetric, ...BaseMetric[]];
  /** The columns that it keeps, in lower case: the model's, or joined ones such as `store.region`. */
  by: string[];
  /** What its metrics count or merge whole, such as a receipt's number. Mostly there is none. */
  entity: string[];
  /** For the tables behind a view, SQL that gives a row's day. */
  inputs: Record<string, string>;
  at: Locate;
}

export interface TableTarget {
  connection: string;
  table: string;
}

export interface Export extends Omit<ExportFile, "to"> {
  name: string;
  to: TableTarget | { file: string };
  at: Locate;
}

export interface Fixture extends FixtureFile {
  place: Place;
  /** A pack's tests are written for the pack's own settings. */
  pack: Pack | undefined;
}
