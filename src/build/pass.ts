// One attempt at building and checking the selected tables, all in one transaction.
import type { Staged, Writer } from "../engine/engine.js";
import type { Strain } from "../engine/strain.js";
import type { Tally } from "../ingest/ledger.js";
import { storedBehind, withDownstream, withUpstream } from "../project/graph.js";
import { type Check, isCompanion, isModel, type Table } from "../project/project.js";
import { bracketed } from "../sql/clauses.js";
import { known } from "../support/collections.js";
import { fingerprint } from "../support/fingerprint.js";
import { BATCHES } from "../warehouse/batches.js";
import { type Change, isEmpty } from "../warehouse/changes.js";
import type { Context } from "../warehouse/context.js";
import { readRecords } from "../warehouse/records.js";
import { shelvedStates } from "../warehouse/shelf.js";
import { type CheckResult, type Finding, readStates, type TableState } from "../warehouse/state.js";
import { checkSql, checksOf } from "./check-sql.js";
import { mayOrphan, resultOf } from "./checks.js";
import { countRows } from "./compare.js";
import { findingsOf, sampleOf } from "./findings.js";
import { forecastDefinition, measureForecast } from "./forecast/measure.js";
import { onCommonDays, rescue, thawed, thaws } from "./frozen.js";
import { type Measured, measure } from "./measure.js";
import { fingerprintOf, inputVersions, type Need, needOf } from "./plan.js";
import { buildModel, buildSource, type Surroundings } from "./steps.js";

export interface BuiltTable {
  name: string;
  kind: Table["kind"];
  isWhole: boolean;
  slices: number;
  tally?: Tally | undefined;
  seconds: number;
  /** The rows that left or came, unless the table is new or the run is a full one. */
  changed?: number | undefined;
  strain?: Strain | undefined;
}

export interface PassOptions {
  run: number;
  selected: ReadonlySet<string>;
  isFull: boolean;
  /** Measures memory and joins, which takes some milliseconds for each table. */
  isGauged?: boolean | undefined;
  /** The time, where that is not the clock. */
  at?: string | undefined;
  onStart?: ((table: string) => void) | undefined;
}

/** What outlasts an attempt that is rolled back. */
export interface Setbacks {
  /** These tables, and all below them, stay as they were published. */
  failures: Map<string, Finding[]>;
  /** The results of the blocking checks among those failures. */
  checks: CheckResult[];
}

export interface Pass extends Surroundings {
  changes: Map<string, Change>;
  /** The rows of the slices that the last step built, for the check of its key. */
  rebuilt: Map<string, Staged>;
  states: Map<string, TableState>;
  /** Those of the published states that only stand for what is remembered of an absent table. */
  shelved: TableState[];
  built: BuiltTable[];
  checks: CheckResult[];
  warnings: Finding[];
}

/** The attempt has written something that may not be published. `Setbacks` says what. */
export class Spoiled extends Error {}

export async function runPass(
  writer: Writer,
  context: Context,
  options: PassOptions,
  setbacks: Setbacks,
): Promise<Pass> {
  const { project } = context;
  const stored = await readStates(writer);
  const unbuilt = [...options.selected].filter((name) => !stored.has(name));
  const shelved = await shelvedStates(writer, unbuilt, context.asOf);
  const published = new Map([...stored, ...shelved.map((state) => [state.name, state] as const)]);
  const pass: Pass = {
    writer,
    context,
    published,
    shelved,
    batches: await readRecords(writer, BATCHES),
    states: new Map(published),
    changes: new Map(),
    rebuilt: new Map(),
    built: [],
    checks: [],
    warnings: [],
  };
  const failuresBefore = setbacks.failures.size;
  const isBlocked = (name: string) => withDownstream(project, setbacks.failures.keys()).has(name);
  const selected = [...project.tables.values()].filter(({ name }) => options.selected.has(name));
  const unsettled = new Set(selected.map(({ name }) => name));
  let waiting = selected.flatMap((table) => checksOf(table).map((check) => ({ table, check })));

  async function attempt(
    table: Table,
    place: Check["at"],
    what: string,
    work: () => Promise<void>,
  ) {
    try {
      await work();
    } catch (error) {
      setbacks.failures.set(table.name, findingsOf(error, place(), what));
      throw new Spoiled();
    }
  }

  for (const table of selected) {
    if (!isCompanion(table) && !isBlocked(table.name)) {
      await attempt(table, table.at, `${table.name} cannot be built`, () =>
        buildTable(pass, table, options),
      );
    }
    unsettled.delete(table.name);
    const ready = waiting.filter(
      (one) => ![one.table.name, ...one.check.reads].some((name) => unsettled.has(name)),
    );
    waiting = waiting.filter((one) => !ready.includes(one));
    const judged = ready.filter((one) => !isBlocked(one.table.name));
    for (const { table: owner, check } of judged) {
      // Totals cannot be expected to agree with a table that was left behind.
      if (!check.reads.some((name) => isBlocked(name) || isBehind(pass, name))) {
        const what = `The check ${check.name} of ${owner.name} cannot run`;
        await attempt(owner, check.at, what, () =>
          applyCheck(pass, owner, check, options, setbacks),
        );
      }
    }
  }
  if (setbacks.failures.size > failuresBefore) {
    throw new Spoiled();
  }
  return pass;
}

function isBehind({ context, states }: Pass, name: string): boolean {
  return [...withUpstream(context.project, [name])].some((one) => {
    const table = known(context.project.tables, one);
    const state = states.get(one);
    const versions = table.kind === "table" ? inputVersions(context, table, states) : {};
    return (
      !state || Object.entries(versions).some(([input, version]) => state.inputs[input] !== version)
    );
  });
}

async function buildTable(
  pass: Pass,
  table: Table,
  { run, isFull, isGauged, at, onStart }: PassOptions,
): Promise<void> {
  const { context, states, changes } = pass;
  const need: Need = isFull
    ? { kind: "whole", reason: "all is rebuilt" }
    : needOf(context, table, states, pass.batches);
  if (need.kind === "nothing") {
    return;
  }
  onStart?.(table.name);
  const start = performance.now();
  const isThawed = thaws(context, table, pass.published);
  if (isThawed) {
    pass.warnings.push(await rescue(pass.writer, context, known(pass.published, table.name)));
  }
  await (isGauged && table.kind !== "view" ? pass.writer.startGauge() : undefined);
  const result = isModel(table)
    ? await buildModel(pass, table, need)
    : await buildSource(pass, table, need);
  const strain = isGauged ? await pass.writer.endGauge() : undefined;
  const own = result.written[0]?.change;
  const changed = isFull || own === "whole" ? undefined : own?.rows;
  const { startsOn } = result;
  for (const { name, columns, change } of result.written) {
    const before = states.get(name);
    const hasChanged = change === undefined || !isEmpty(change);
    const removals = before && isThawed ? thawed(before) : before?.removals;
    if (change !== undefined && hasChanged) {
      changes.set(name, change);
    }
    states.set(name, {
      name,
      kind: known(context.project.tables, name).kind,
      fingerprint: fingerprintOf(context, table),
      version: hasChanged || !before ? run : before.version,
      builtAt: at ?? context.asOf,
      columns,
      inputs: isModel(table) ? inputVersions(context, table, states) : {},
      backlogSince: before?.backlogSince ?? null,
      checked: before?.checked ?? {},
      removals: startsOn ? { ...removals, startsOn } : removals,
    });
  }
  pass.rebuilt = new Map(result.rebuilt ? [[table.name, result.rebuilt]] : []);
  const needed = [...changes.values(), ...pass.rebuilt.values()];
  await pass.writer.release(needed.filter((rows) => rows !== "whole"));
  const { isWhole, slices, tally } = result;
  const seconds = (performance.now() - start) / 1000;
  const measures = { seconds, changed, strain };
  pass.built.push({ name: table.name, kind: table.kind, isWhole, slices, tally, ...measures });
  pass.warnings.push(...result.warnings);
}

async function applyCheck(
  pass: Pass,
  table: Table,
  check: Check,
  options: PassOptions,
  setbacks: Setbacks,
): Promise<void> {
  const { context, states } = pass;
  const state = known(states, table.name);
  const { forecast } = check;
  const demand = forecast
    ? await forecastDefinition(pass, table, check, forecast)
    : checkSql(context, table, check);
  const definition = fingerprint([demand, check.severity]);
  // A view that the run leaves out keeps its version, but shows its inputs as they are.
  const named = [table.name, ...check.reads];
  const read = [...named, ...storedBehind(context.project, named)];
  const versions = Object.fromEntries(read.map((name) => [name, known(states, name).version]));
  const stored = state.checked[check.name];
  const last = stored?.definition === definition && !options.isFull ? stored : undefined;
  if (last && read.every((name) => last.versions[name] === versions[name])) {
    return;
  }
  options.onStart?.(`${table.name}: ${check.name}`);
  const measured = await measureCheck(pass, table, check, last);
  const result = { run: options.run, ...(await resultOf(table, check, measured)) };
  if (result.finding && check.severity === "block") {
    setbacks.checks.push(result);
    for (const name of await blamedFor(pass, table, check)) {
      setbacks.failures.set(name, [...(setbacks.failures.get(name) ?? []), result.finding]);
    }
    return;
  }
  pass.checks.push(result);
  pass.warnings.push(...(result.finding ? [result.finding] : []));
  const checked = { definition, versions, figures: measured.figures };
  states.set(table.name, { ...state, checked: { ...state.checked, [check.name]: checked } });
}

async function measureCheck(
  pass: Pass,
  table: Table,
  check: Check,
  last: TableState["checked"][string] | undefined,
): Promise<Measured> {
  const { writer, context, states } = pass;
  if (check.forecast) {
    return measureForecast(pass, table, check, check.forecast);
  }
  const narrowed = onCommonDays(context, states, table, check);
  if (!narrowed) {
    return measure(pass, table, check, last);
  }
  const failing = checkSql(context, table, check, narrowed);
  const failingRows = await countRows(writer, bracketed(failing));
  return { failingRows, figures: [], sample: () => sampleOf(writer, failing) };
}

/**
 * Holding back the checked table is not enough if it is a view, which shows its inputs as they are,
 * or if it has not changed: then the check was broken by what it is compared with. Nor is it if
 * its published rows would be left referring to keys that are gone.
 */
async function blamedFor(pass: Pass, table: Table, check: Check): Promise<string[]> {
  const { context, changes } = pass;
  const isEnough = changes.has(table.name) && !(await mayOrphan(pass, table, check));
  const others = isEnough ? [] : storedBehind(context.project, [table.name, ...check.reads]);
  const changed = others.filter((name) => changes.has(name));
  return [table.name, ...changed].map((name) => {
    const blamed = known(context.project.tables, name);
    return isCompanion(blamed) ? `dwd.${blamed.source.name}` : name;
  });
}
