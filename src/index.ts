// The library: the same use cases that the commands call, with rows as plain objects.
import { type AddReport, add } from "./app/add/add.js";
import { type AddedTables, addTables } from "./app/add/database/add-tables.js";
import type { AddOptions } from "./app/add/options.js";
import { type AdviceReport, advise, usage } from "./app/advise.js";
import { type Answer, askMetrics } from "./app/answers.js";
import { backup, restore } from "./app/backup.js";
import { type CheckReport, check } from "./app/check/check.js";
import { accept, undo } from "./app/decide.js";
import { decideMetrics, type Verdict } from "./app/dictionary/decide.js";
import { type DictionaryEntry, dictionary } from "./app/dictionary/dictionary.js";
import { type Diff, diff } from "./app/diff/diff.js";
import { type FixtureResult, testFixtures } from "./app/fixtures.js";
import { recordedRun } from "./app/jobs/journal.js";
import { askLedger, askRejects, type RejectsOptions } from "./app/ledger.js";
import { compact } from "./app/life-cycle/compact.js";
import { type EraseOptions, type ErasureReport, erase } from "./app/life-cycle/erase.js";
import { type Retention, retention } from "./app/life-cycle/retention.js";
import { type CheckLight, checkLights } from "./app/lights.js";
import { lineage, searchProject } from "./app/lineage.js";
import { type PlannedStep, preview } from "./app/preview.js";
import { askQuery } from "./app/query.js";
import {
  finishRename,
  type RenameOptions,
  type RenameReport,
  rename,
} from "./app/rename/rename.js";
import { type ReloadOptions, type RunOptions, reload } from "./app/run.js";
import type { RunReport } from "./app/run-report.js";
import { type Status, status } from "./app/status.js";
import { type Verification, verify } from "./app/verify.js";
import type { Workspace } from "./app/workspace.js";
import type { Lineage, LineageOptions } from "./catalog/lineage/lineage.js";
import type { SearchOptions, SearchResult } from "./catalog/search/search.js";
import type { Use } from "./catalog/use/usage.js";
import type { Compaction, Row } from "./engine/engine.js";
import type { MetricRequest } from "./metrics/request.js";
import { findProjectFolder } from "./project/folders.js";
import type { ServeOptions, Server } from "./server/serve.js";
import type { Problem } from "./support/problem.js";

export type { Row, Value } from "./engine/engine.js";
export { type Place, type Problem, TallyhouseError } from "./support/problem.js";
export type { Finding } from "./warehouse/state.js";
export type {
  AddedTables,
  AddOptions,
  AddReport,
  AdviceReport,
  CheckLight,
  CheckReport,
  Compaction,
  DictionaryEntry,
  Diff,
  EraseOptions,
  ErasureReport,
  FixtureResult,
  Lineage,
  LineageOptions,
  MetricRequest,
  PlannedStep,
  RejectsOptions,
  ReloadOptions,
  RenameOptions,
  RenameReport,
  Retention,
  RunOptions,
  RunReport,
  SearchOptions,
  SearchResult,
  ServeOptions,
  Server,
  Status,
  Use,
  Verdict,
  Verification,
};

/** The rest of a workspace is the server's own business. */
type Hook = "signal" | "now" | "onWait" | "onProgress" | "onExtent" | "onStatement";

export interface OpenOptions extends Pick<Workspace, Hook> {
  /** Called when rows come with a doubt, such as that they are from a stale table. */
  onWarning?: ((warning: Problem) => void) | undefined;
}

/** Each call reads the project's files anew, and holds the warehouse only while it lasts. */
export interface Warehouse {
  /** Drafts a source from the file, or maps it onto one. A relative path is from the current folder. */
  add(file: string, options?: AddOptions): Promise<AddReport>;
  /** The same for `CONNECTION.TABLE`, where the table may be a pattern. */
  addTables(tables: string, options?: Pick<AddOptions, "source" | "dryRun">): Promise<AddedTables>;
  check(): Promise<CheckReport>;
  test(filter?: string): Promise<FixtureResult[]>;
  /** Resolves also when part of the run failed: see `ok`. */
  run(options?: RunOptions): Promise<RunReport>;
  reload(source: string, options?: ReloadOptions): Promise<RunReport>;
  preview(options?: RunOptions): Promise<PlannedStep[]>;
  metrics(request: MetricRequest): Promise<Row[]>;
  metricSql(request: MetricRequest): Promise<string>;
  metricRows(request: MetricRequest): Promise<Row[]>;
  query(sql: string): Promise<Row[]>;
  ledger(options?: { batches?: boolean }): Promise<Row[]>;
  rejects(source?: string, options?: RejectsOptions): Promise<Row[]>;
  /** Each partition's offset and lag. */
  streams(): Promise<Row[]>;
  verify(): Promise<Verification>;
  status(): Promise<Status>;
  usage(): Promise<Use[]>;
  advise(): Promise<AdviceReport>;
  /** The last result of each check, or of those of one table or name. */
  checks(name?: string): Promise<CheckLight[]>;
  diff(selector?: string): Promise<Diff>;
  /** Of a table, column, metric or board, by its full name. */
  lineage(name: string, options?: LineageOptions): Promise<Lineage>;
  search(words: string, options?: SearchOptions): Promise<SearchResult>;
  accept(batch: number | string): Promise<RunReport>;
  undo(batch: number | string): Promise<RunReport>;
  /** Of these names or patterns. Default: every metric. */
  dictionary(metrics?: readonly string[]): Promise<DictionaryEntry[]>;
  /** Approves or deprecates metrics, or sets them back to draft. Gives their names. */
  decideMetrics(verdict: Verdict): Promise<string[]>;
  rename(from: string, to: string, options?: RenameOptions): Promise<RenameReport>;
  /** Completes one that was cut short. */
  finishRename(): Promise<RenameReport>;
  /** What each table with a `retain` keeps, and how far its rows have expired. */
  retention(): Promise<Retention[]>;
  /** Removes a person's rows from every layer, and keeps them out. */
  erase(source: string, options: EraseOptions): Promise<ErasureReport>;
  /** Gives the space of removed rows back to the disk. */
  compact(): Promise<Compaction>;
  backup(file: string): Promise<void>;
  /** Gives the file that keeps what was replaced, if there was anything. */
  restore(file: string): Promise<string | undefined>;
  /** Holds the warehouse until it is stopped. Other calls go on working meanwhile. */
  serve(options?: ServeOptions): Promise<Server>;
}

/** Opens the project in `folder`, or in the nearest folder above it. */
export function openProject(folder = ".", { onWarning, ...hooks }: OpenOptions = {}): Warehouse {
  const workspace: Workspace = { ...hooks, folder: findProjectFolder(folder) };
  function warn(warnings: readonly Problem[]): void {
    for (const warning of warnings) {
      onWarning?.(warning);
    }
  }
  function rows({ reader, sql, warnings }: Answer): Promise<Row[]> {
    warn(warnings);
    return reader.query(sql);
  }
  return {
    add: (file, options) => add(workspace, file, options),
    addTables: (tables, options) => addTables(workspace, tables, options),
    check: () => check(workspace),
    test: (filter) => testFixtures(workspace, filter),
    run: (options) => recordedRun(workspace, options),
    reload: (source, options) => reload(workspace, source, options),
    preview: (options) => preview(workspace, options),
    metrics: (request) => askMetrics(workspace, request, rows),
    metricSql: (request) => askMetrics(workspace, request, async ({ sql }) => sql),
    metricRows: (request) => askMetrics(workspace, { ...request, rows: true }, rows),
    query: (sql) => askQuery(workspace, sql, rows),
    ledger: (options = {}) => askLedger(workspace, options, rows),
    rejects: (source, options) => askRejects(workspace, source, rows, options),
    streams: async () => (await import("./app/live/lag.js")).askStreams(workspace, rows),
    verify: () => verify(workspace),
    status: () => status(workspace),
    usage: () => usage(workspace),
    advise: () => advise(workspace),
    checks: (name) => checkLights(workspace, name),
    diff: (selector) => diff(workspace, selector),
    lineage: (name, options) => lineage(workspace, name, options),
    search: (words, options) => searchProject(workspace, words, options),
    accept: (batch) => accept(workspace, batch),
    undo: (batch) => undo(workspace, batch),
    dictionary: (metrics) => dictionary(workspace, { metrics }),
    decideMetrics: async (verdict) => (await decideMetrics(workspace, verdict)).metrics,
    rename: (from, to, options) => rename(workspace, from, to, options),
    finishRename: () => finishRename(workspace),
    retention: () => retention(workspace),
    erase: (source, options) => erase(workspace, source, options),
    compact: () => compact(workspace),
    backup: (file) => backup(workspace, file),
    async restore(file) {
      const { replaced, warnings } = await restore(workspace, file);
      warn(warnings);
      return replaced;
    },
    async serve(options) {
      const { url, stop } = await (await import("./server/serve.js")).serve(workspace, options);
      return { url, stop };
    },
  };
}
