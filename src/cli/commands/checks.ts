import type { Command } from "commander";
import type { CheckLight } from "../../app/lights.js";
import { selectRows } from "../../sql/clauses.js";
import { groupBy } from "../../support/collections.js";
import { printable } from "../../support/printable.js";
import { counted } from "../../support/words.js";
import { deliver } from "../deliver.js";
import { declare, givingRows, type RowOptions, workspaceOf } from "../options.js";
import { paint, print } from "../terminal.js";

type ChecksOptions = RowOptions & { days?: boolean };

const COLOURS = { green: "green", amber: "yellow", red: "red" } as const;

const text = (name: string) => ({ name, type: "varchar" });
const double = (name: string) => ({ name, type: "double" });

export function addChecksCommand(program: Command): void {
  givingRows(
    declare(program, "checks", "Show each check's last result as green, amber or red", [
      "checks",
      "checks dwd.orders --days",
    ]),
  )
    .argument("[name]", "a table or a check")
    .option("--days", "list the last eight weeks of each forecast instead")
    .action(showChecks);
}

async function showChecks(name: string | undefined, options: ChecksOptions): Promise<void> {
  const { checkLights } = await import("../../app/lights.js");
  const workspace = workspaceOf(options);
  const checks = await checkLights(workspace, name);
  if (!options.days && options.out === undefined && (options.format ?? "table") === "table") {
    return printLights(checks, name !== undefined);
  }
  const { askQuery } = await import("../../app/answers.js");
  const sql = options.days ? selectDays(checks) : selectLights(checks);
  await askQuery(workspace, sql, deliver(options));
}

/** Of a whole project, the checks that have simply passed are only counted. */
function printLights(checks: readonly CheckLight[], isEachShown: boolean): void {
  const shown = checks.filter(({ note }) => isEachShown || note !== null);
  for (const { table, name, severity, light, note } of shown) {
    const label = paint(COLOURS[light], light.padEnd(5), process.stdout);
    print(`${label}  ${table}: ${name} (${severity}s)`);
    if (note !== null) {
      print(`       ${printable(note)}`);
    }
  }
  const counts = groupBy(checks, ({ light }) => light).map(
    (alike) => `${alike.length} ${alike[0].light}`,
  );
  const total = `${counted(checks.length, "check")}: ${counts.join(", ")}.`;
  print(`${shown.length > 0 ? "\n" : ""}${checks.length > 0 ? total : "No check has run yet."}`);
}

function selectLights(checks: readonly CheckLight[]): string {
  const names = ["table", "name", "severity", "light", "note"] as const;
  const rows = checks.map((check) => names.map((name) => check[name]));
  return selectRows(names.map(text), rows);
}

function selectDays(checks: readonly CheckLight[]): string {
  const figures = ["actual", "expected", "low", "high"] as const;
  const words = ["light", "ground", "occasion"] as const;
  const columns = [
    text("table"),
    text("name"),
    { name: "day", type: "date" },
    ...figures.map(double),
    ...words.map(text),
  ];
  const rows = checks.flatMap(({ table, name, forecast }) =>
    (forecast?.days ?? []).map((one) => [
      ...[table, name, one.day],
      ...[...figures, ...words].map((field) => one[field]),
    ]),
  );
  return selectRows(columns, rows);
}
