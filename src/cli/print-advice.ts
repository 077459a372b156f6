// Use and advice: shortened for a terminal, and with every figure in any other form.
import type { AdviceReport } from "../app/advise.js";
import type { Advice } from "../catalog/advice/advice.js";
import { SPANS, type Use } from "../catalog/use/usage.js";
import { READERS } from "../control/entries.js";
import { figure, lapse, size } from "../support/amounts.js";
import { printable } from "../support/printable.js";
import { describePlace } from "../support/problem.js";
import { counted } from "../support/words.js";
import { deliverItems, type Field } from "./deliver.js";
import { isForPeople, type RowOptions } from "./options.js";
import { indent, paint, print, tell } from "./terminal.js";

const USE_FIELDS: Field<Use>[] = [
  ["name", "varchar", (use) => use.name],
  ["kind", "varchar", (use) => use.kind],
  ["heat", "varchar", (use) => use.heat],
];

const BRIEF_USE: Field<Use>[] = [
  ...USE_FIELDS,
  ...READERS.map(
    (by): Field<Use> => [by, "varchar", (use) => SPANS.map((days) => use[by][days]).join(" / ")],
  ),
  ["time", "varchar", ({ seconds }) => (seconds ? lapse(seconds) : "")],
  ["rows", "varchar", ({ rows }) => (rows === null ? "" : figure(rows))],
  ["size", "varchar", ({ bytes }) => (bytes === null ? "" : size(bytes))],
];

const FULL_USE: Field<Use>[] = [
  ...USE_FIELDS,
  ...READERS.flatMap((by) =>
    SPANS.map((days): Field<Use> => [`${by}_${days}`, "bigint", (use) => use[by][days]]),
  ),
  ["needed_on", "date", (use) => use.neededOn],
  ["watched_days", "bigint", (use) => use.watchedDays],
  ["seconds", "double", (use) => use.seconds],
  ["rows", "bigint", (use) => use.rows],
  ["bytes", "bigint", (use) => use.bytes],
];

const ADVICE_FIELDS: Field<Advice>[] = [
  ["kind", "varchar", ({ kind }) => kind],
  ["subject", "varchar", ({ subject }) => subject],
  ["place", "varchar", ({ place }) => describePlace(place)],
  ["saves_seconds", "double", ({ saves }) => saves.seconds],
  ["saves_bytes", "bigint", ({ saves }) => saves.bytes],
  ["evidence", "varchar", ({ evidence }) => evidence.en],
  ["fix", "varchar", ({ fix }) => fix.en],
];

export async function deliverUsage(usage: readonly Use[], options: RowOptions): Promise<void> {
  await deliverItems(usage, isForPeople(options) ? BRIEF_USE : FULL_USE, options);
  if (isForPeople(options) && usage.length > 0) {
    const days = counted(Math.max(...usage.map((use) => use.watchedDays)), "day");
    tell(`Reads in ${SPANS.join(" / ")} days, and time in ${SPANS[0]}. Counted for ${days}.`);
  }
}

export async function deliverAdvice(report: AdviceReport, options: RowOptions): Promise<void> {
  const { advice, watchedDays, unusedAfter, unmeasured } = report;
  if (isForPeople(options)) {
    print(advice.map(describeAdvice).join("\n\n") || "There is nothing to advise.");
  } else {
    await deliverItems(advice, ADVICE_FIELDS, options);
  }
  if (watchedDays < unusedAfter) {
    const days = counted(watchedDays, "day");
    tell(`Use has been counted for ${days}. What is unused is named after ${unusedAfter}.`);
  }
  if (unmeasured.length > 0) {
    tell(`This engine does not measure what this advice needs: ${unmeasured.join(", ")}.`);
  }
}

function describeAdvice({ kind, subject, place, evidence, fix, saves }: Advice): string {
  const savings = [
    ...(saves.seconds > 0 ? [`${lapse(saves.seconds)} a month`] : []),
    ...(saves.bytes > 0 ? [size(saves.bytes)] : []),
  ];
  const label = paint(kind === "deadline" ? "red" : "yellow", `${kind}:`, process.stdout);
  const gain = savings.length > 0 ? `, saves up to ${savings.join(" and ")}` : "";
  const lines = [evidence.en, `${describePlace(place)}: ${fix.en}`].map((line) => printable(line));
  return [`${label} ${printable(subject)}${gain}`, ...lines.map(indent)].join("\n");
}
