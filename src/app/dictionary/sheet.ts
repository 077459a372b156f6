// The dictionary as rows, one for each metric.
import { selectRows } from "../../sql/clauses.js";
import { unique } from "../../support/collections.js";
import type { Problem } from "../../support/problem.js";
import { counted } from "../../support/words.js";
import type { Consumer } from "../answers.js";
import { loadSoundProject, reading, type Workspace } from "../workspace.js";
import type { DictionaryEntry } from "./dictionary.js";

const MOST_NAMED = 3;

const CELLS = {
  domain: ({ domain }) => domain,
  subdomain: ({ subdomain }) => subdomain,
  metric: ({ name }) => name,
  label: ({ label }) => label.en,
  label_zh: ({ label }) => label.zh,
  kind: ({ kind }) => kind,
  owner: ({ owner }) => owner,
  status: ({ status }) => status,
  remark: remarkOn,
  definition: ({ definition }) => definition.en,
  definition_zh: ({ definition }) => definition.zh,
  purpose: ({ purpose }) => purpose.en,
  purpose_zh: ({ purpose }) => purpose.zh,
  unit: ({ unit }) => unit,
  dimensions: ({ dimensions }) => dimensions.join(", "),
  formula: ({ formula }) => formula,
  time: ({ computations }) => unique(computations.flatMap(({ time }) => time ?? [])).join("\n"),
  tables: ({ tables }) => tables.join(", "),
  joins: (entry) => clausesIn(entry, "joins"),
  filters: (entry) => clausesIn(entry, "filters"),
  used_by: ({ usedBy }) => usedBy.join(", "),
  same_as: ({ sameAs }) => sameAs.join(", "),
  history: ({ history }) => history.map(describeEvent).join("\n"),
} satisfies Record<string, (entry: DictionaryEntry) => string | undefined>;

export type Heading = keyof typeof CELLS;

export async function askSheet<Outcome>(
  workspace: Workspace,
  entries: readonly DictionaryEntry[],
  consume: Consumer<Outcome>,
  headings = Object.keys(CELLS) as readonly Heading[],
): Promise<Outcome> {
  const columns = headings.map((name) => ({ name, type: "varchar" }));
  const rows = entries.map((entry) => headings.map((heading) => CELLS[heading](entry) ?? ""));
  const sql = selectRows(columns, rows);
  return reading(workspace, await loadSoundProject(workspace), ({ reader }) =>
    consume({ reader, sql, warnings: doubtsAbout(entries) }),
  );
}

function clausesIn({ computations, steps = [] }: DictionaryEntry, kind: "joins" | "filters") {
  const lines = [
    ...computations.flatMap((one) => one[kind].map((sql) => `${one.metric}: ${sql}`)),
    ...steps.flatMap((one) => one[kind].map((sql) => `${one.table}: ${sql}`)),
  ];
  return lines.join("\n");
}

/** Why it has its status. */
export function remarkOn({ status, lapsedBy, isUnsigned, history }: DictionaryEntry): string {
  const [last] = history;
  if (lapsedBy.length > 0) {
    return `the approval by ${last?.by} lapsed: ${someOf(lapsedBy)} changed`;
  }
  if (isUnsigned) {
    return "its file says approved, but no approval is recorded";
  }
  if (last?.status !== status) {
    return "";
  }
  return last.instead ? `by ${last.by}; use ${last.instead}` : `by ${last.by}`;
}

export function describeEvent(event: DictionaryEntry["history"][number]): string {
  const { at, status, by, changed, instead, note } = event;
  const parts = [
    at && `${at} `,
    `${status === "draft" ? "set to draft" : status} by ${by}`,
    changed.length > 0 && `, after ${someOf(changed)} changed`,
    instead && `, for ${instead}`,
    note && `: ${note}`,
  ];
  return parts.filter(Boolean).join("");
}

function someOf(names: readonly string[]): string {
  const named = names.slice(0, MOST_NAMED).join(", ");
  return names.length > MOST_NAMED ? `${named} and ${names.length - MOST_NAMED} more` : named;
}

function doubtsAbout(entries: readonly DictionaryEntry[]): Problem[] {
  const lapsed = entries.filter(({ lapsedBy }) => lapsedBy.length > 0).map(({ name }) => name);
  const lapse = {
    cause: `${counted(lapsed.length, "approval has", "approvals have")} lapsed: ${someOf(lapsed)}.`,
    remedy: `Review what changed, and "tallyhouse approve" again.`,
  };
  const groups = entries
    .filter(({ sameAs }) => sameAs.length > 0)
    .map(({ name, sameAs }) => [name, ...sameAs].sort().join(" and "));
  const twins = unique(groups).map((names) => ({
    cause: `${names} compute the same thing.`,
    remedy: `Keep one, and "tallyhouse deprecate" the other with --instead.`,
  }));
  return [...(lapsed.length > 0 ? [lapse] : []), ...twins];
}
