import type { Command } from "commander";
import type { CheckLight } from "../../app/lights.js";
import type { Literal } from "../../sql/quote.js";
import { groupBy } from "../../support/collections.js";
import { printable } from "../../support/printable.js";
import { counted } from "../../support/words.js";
import { deliverItems, type Field } from "../deliver.js";
import { declare, givingRows, isForPeople, type RowOptions, workspaceOf } from "../options.js";
import { paint, print, tell } from "../terminal.js";

type ChecksOptions = RowOptions & { days?: boolean };

const COLOURS = { green: "green", amber: "yellow", red: "red" } as const;

type CheckedDay = NonNullable<CheckLight["forecast"]>["days"][number] &
  Pick<CheckLight, "table" | "name">;

function fieldsOf<Name extends string>(type: string, names: readonly Name[]) {
  return names.map((name): Field<Record<Name, Literal>> => [name, type, (item) => item[name]]);
}

const LIGHT_FIELDS = fieldsOf("varchar", ["table", "name", "severity", "light", "note"]);

const DAY_FIELDS: Field<CheckedDay>[] = [
  ...fieldsOf("varchar", ["table", "name"]),
  ...fieldsOf("date", ["day"]),
  ...fieldsOf("double", ["actual", "expected", "low", "high"]),
  ...fieldsOf("varchar", ["light", "ground", "occasion"]),
];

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
  const checks = await checkLights(workspaceOf(options), name);
  if (options.days) {
    await deliverItems(checks.flatMap(daysOf), DAY_FIELDS, options);
    if (!checks.some(({ forecast }) => forecast)) {
      tell("Only a forecast check has days, and none of these is one that has run.");
    }
  } else if (isForPeople(options)) {
    printLights(checks, name !== undefined);
  } else {
    await deliverItems(checks, LIGHT_FIELDS, options);
  }
}

function daysOf({ table, name, forecast }: CheckLight): CheckedDay[] {
  return forecast?.days.map((day) => ({ ...day, table, name })) ?? [];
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
