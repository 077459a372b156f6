// One metric's page of the dictionary.
import type { DictionaryEntry } from "../app/dictionary/dictionary.js";
import { describeEvent, remarkOn } from "../app/dictionary/sheet.js";
import { printable } from "../support/printable.js";
import { paint } from "./terminal.js";

const NAME_WIDTH = 12;

/** A fact has a line for each value, and is left out if it has none. */
type Fact = [name: string, ...values: (string | undefined)[]];

export function describeEntry(entry: DictionaryEntry): string {
  const { name, label, definition, purpose, domain, subdomain, steps = [] } = entry;
  const sections = [
    section([name, label.en, label.zh].filter(Boolean).join("  "), [
      ["Domain", [domain, subdomain].filter(Boolean).join(" › ")],
      ["Owner", entry.owner],
      ["Status", [entry.status, remarkOn(entry)].filter(Boolean).join(", ")],
      ["Same as", entry.sameAs.join(", ")],
      ["History", ...entry.history.map(describeEvent)],
    ]),
    section("Business definition", [
      ["Meaning", definition.en, definition.zh],
      ["Purpose", purpose.en, purpose.zh],
      ["Unit", entry.unit],
      ["Dimensions", entry.dimensions.join(", ")],
      ["Formula", entry.formula],
      ["Kind", entry.kind],
      ["Used by", entry.usedBy.join(", ")],
    ]),
    ...entry.computations.map(({ metric, value, model, time, joins, filters }) =>
      section(`Technical definition of ${metric}`, [
        ["Computes", value],
        ["From", model],
        ["Time", time],
        ["Joins", ...joins],
        ["Filters", ...filters],
      ]),
    ),
    ...steps
      .filter(({ reads, filters }) => reads.length + filters.length > 0)
      .map(({ table, reads, joins, filters }) =>
        section(`Through ${table}`, [
          ["From", reads.join(", ")],
          ["Joins", ...joins],
          ["Filters", ...filters],
        ]),
      ),
  ];
  return sections.join("\n\n");
}

function section(title: string, facts: readonly Fact[]): string {
  const lines = facts.flatMap(([name, ...values]) =>
    values
      .flatMap((value) => (value ? value.trim().split("\n") : []))
      .map((line, at) => `  ${(at === 0 ? name : "").padEnd(NAME_WIDTH)}${printable(line)}`),
  );
  return [paint("bold", printable(title), process.stdout), ...lines].join("\n");
}
