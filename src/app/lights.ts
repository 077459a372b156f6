// How each check stood when it last ran: green, amber or red.
import { checksOf } from "../build/check-sql.js";
import { describeForecast } from "../build/forecast/wording.js";
import type { Project } from "../project/project.js";
import { unique } from "../support/collections.js";
import { usageError } from "../support/problem.js";
import { suggest } from "../support/words.js";
import { LIGHTS, type Light } from "../warehouse/forecasts.js";
import type { CheckResult } from "../warehouse/state.js";
import { latestChecks } from "./status.js";
import {
  loadSoundProject,
  type Published,
  reading,
  requireRun,
  type Workspace,
} from "./workspace.js";

export interface CheckLight extends Omit<CheckResult, "run"> {
  light: Light;
  /** Why it has that light. NULL for a check that has simply passed. */
  note: string | null;
}

/** The red ones first. */
export async function latestLights(published: Published): Promise<CheckLight[]> {
  const lights = (await latestChecks(published)).map(withLight);
  const rankOf = ({ light }: CheckLight) => LIGHTS.indexOf(light);
  const nameOf = ({ table, name }: CheckLight) => `${table} ${name}`;
  return lights.sort(
    (one, other) => rankOf(other) - rankOf(one) || nameOf(one).localeCompare(nameOf(other)),
  );
}

function withLight({ run: _, ...result }: CheckResult): CheckLight {
  const { passed, finding, forecast } = result;
  return forecast
    ? { ...result, light: forecast.deciding.light, note: describeForecast(forecast) }
    : { ...result, light: passed ? "green" : "red", note: finding?.cause ?? null };
}

/** `wanted` is the name of a table or of a check. */
export async function checkLights(workspace: Workspace, wanted?: string): Promise<CheckLight[]> {
  const project = await loadSoundProject(workspace);
  if (wanted !== undefined) {
    requireChecked(project, wanted);
  }
  const lights = await reading(workspace, project, (published) => {
    requireRun(published);
    return latestLights(published);
  });
  return lights.filter(({ table, name }) => [undefined, table, name].includes(wanted));
}

function requireChecked({ tables }: Project, wanted: string): void {
  const names = [...tables.values()].flatMap((table) =>
    checksOf(table).flatMap(({ name }) => [table.name, name]),
  );
  if (!names.includes(wanted)) {
    throw usageError({
      cause: `"${wanted}" is neither a check nor a table that has one.`,
      remedy: suggest(wanted, unique(names), `"tallyhouse checks" lists them.`),
    });
  }
}
