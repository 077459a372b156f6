import type { Result } from "../engine/engine.js";
import { storedBehind } from "../project/graph.js";
import type { Check, Table } from "../project/project.js";
import { identifiers } from "../sql/quote.js";
import { significantTokens } from "../sql/tokens.js";
import { counted, spanOf } from "../support/words.js";
import type { CheckResult } from "../warehouse/state.js";
import { referredKey } from "./check-sql.js";
import { keepColumns } from "./findings.js";
import { describeForecast, remedyForDays } from "./forecast/wording.js";
import type { Measured } from "./measure.js";
import type { Surroundings } from "./steps.js";

export async function resultOf(
  table: Table,
  check: Check,
  { failingRows, sample, forecast, failingDays }: Measured,
): Promise<Omit<CheckResult, "run">> {
  const { name, severity } = check;
  const result = { table: table.name, name, severity, failingRows, forecast: forecast ?? null };
  if (failingRows === 0) {
    return { ...result, passed: true, finding: null };
  }
  const isOfWholeTable = check.total || check.freshness || forecast;
  const extent = isOfWholeTable ? "" : ` in ${counted(failingRows, "row")}`;
  const demand = check.description ?? demandOf(check);
  const sentences = [
    `${table.name} fails the check ${name}${extent}.`,
    demand,
    forecast && describeForecast(forecast),
  ];
  const finding = {
    place: check.at(),
    cause: sentences.filter(Boolean).join(" "),
    remedy: failingDays ? remedyForDays(failingDays) : remedyFor(check),
    sample: telling(table, check, await sample()),
    about: "check" as const,
  };
  return { ...result, passed: false, finding };
}

function remedyFor({ freshness, severity }: Check): string {
  if (severity === "warn") {
    return "";
  }
  return freshness
    ? `Have the missing data sent, and run again. If the data is right, loosen the check or give it "severity: warn".`
    : "Correct the data or the SQL, and run again.";
}

/** Whether this run takes keys away that the table's published rows may refer to. */
export async function mayOrphan(
  { writer, context, published, changes }: Surroundings,
  table: Table,
  { references }: Check,
): Promise<boolean> {
  if (!references || !published.has(table.name)) {
    return false;
  }
  const change = changes.get(references.table);
  if (change === undefined || change === "whole") {
    // The rows that changed are not known, as for a view.
    return storedBehind(context.project, [references.table]).some((name) => changes.has(name));
  }
  const lost = await writer.query(`
    select 1 from ${change.table}
    group by ${identifiers(referredKey(context.project, references))}
    having sum(_net) < 0
    limit 1`);
  return lost.length > 0;
}

/** Of a wide table, the columns that identify a row and those that the check speaks of. */
function telling({ key }: Table, { expect, references }: Check, sample: Result): Result {
  if (key.length === 0 || (expect === undefined && !references)) {
    return sample;
  }
  const mentioned = significantTokens(expect ?? "").map((token) => token.name);
  const wanted = [...key, ...(references?.columns ?? []), ...mentioned].map((name) =>
    name.toLowerCase(),
  );
  return keepColumns(sample, (name) => wanted.includes(name.toLowerCase()));
}

function demandOf({ expect, references, total, freshness }: Check): string {
  if (references) {
    return `Each ${references.columns.join(", ")} must be in ${references.table}.`;
  }
  if (total) {
    return `${total.of} must equal (${total.equals.trim().replace(/\s+/g, " ")}).`;
  }
  if (freshness) {
    return `The newest ${freshness.column} must be at most ${spanOf(freshness.within)} old.`;
  }
  return expect === undefined ? "" : `Expected: ${expect.trim()}.`;
}
