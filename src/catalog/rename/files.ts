// Where each kind of project file can name a table, and what it says after a rename.
import picomatch from "picomatch";
import type { TextFile } from "../../project/folders.js";
import type { Project } from "../../project/project.js";
import { type Renaming, renameInExpression, renameInQuery, shortName } from "./sql.js";
import { type Rewrite, rewriteYaml, type Spot } from "./yaml.js";

const MODEL_PARTS = /^(?:(\s*\/\*---)([\s\S]*?)(---\*\/))?([\s\S]*)$/;

// Each pattern is a kind of file, and then the keys that lead to a text.
const isTableKey = picomatch(["models/inputs/*", "metrics/summaries/*/inputs/*", "tests/given/*"]);
const isTableValue = picomatch([
  "{models,sources}/checks/references/table",
  "metrics/{,metrics/*/}model",
  "metrics/{,metrics/*/}dimensions/*/table",
  "{exports,tests}/model",
  "tallyhouse/policies/*/table",
]);
const isSelector = picomatch("tallyhouse/schedules/*/select");
const isSummary = picomatch("metrics/summaries/*");
const isSql = picomatch(
  ["{models,sources}/checks/**", "models/inputs/*", "metrics/**", "alerts/when"],
  {
    ignore: [
      "*/checks/{name,description}",
      "*/checks/forecast/{metric,where/*}",
      "metrics/metrics/*/{label,definition,purpose,unit,formula}{,/*}",
      "metrics/{,metrics/*/}{domain,subdomain,owner}",
      "metrics/summaries/*/{metrics,by}",
    ],
  },
);

export function renameInFile(project: Project, file: TextFile, renaming: Renaming): string {
  const rewrite = rewriterOf(project, file, renaming);
  if (/\.ya?ml$/i.test(file.path)) {
    return rewriteYaml(file.text, rewrite);
  }
  if (!/\.sql$/i.test(file.path)) {
    return file.text;
  }
  const [, opening = "", header = "", closing = "", sql = ""] = MODEL_PARTS.exec(file.text) ?? [];
  return opening + rewriteYaml(header, rewrite) + closing + renameInQuery(sql, renaming);
}

function rewriterOf(project: Project, file: TextFile, renaming: Renaming): Rewrite {
  const { from, to } = renaming;
  const [kind = ""] = file.path.toLowerCase().split(/[/.]/);
  return (text, spot) => {
    const address = [kind, ...spot.path].map(encodeURIComponent).join("/");
    if (spot.isKey ? isTableKey(address) : isTableValue(address)) {
      return text === from ? to : text;
    }
    if (spot.isKey) {
      return isSummary(address) && `dws.${text.toLowerCase()}` === from ? shortName(to) : text;
    }
    if (isSelector(address)) {
      return renameInSelector(project, text, renaming);
    }
    if (!isSql(address)) {
      return text;
    }
    const rename = isOverRowsOf(project, file, spot, from) ? renameInExpression : renameInQuery;
    return rename(text, renaming);
  };
}

/** Whether the SQL at this spot is computed from that table's rows. */
function isOverRowsOf(project: Project, file: TextFile, { path }: Spot, table: string): boolean {
  const [section, name] = path;
  if (path.at(-2) === "inputs") {
    return path.at(-1) === table;
  }
  if (section === "checks") {
    const isQuery = ["query", "equals"].includes(path.at(-1) ?? "");
    return !isQuery && project.tables.get(table)?.at().file === file.label;
  }
  const metrics = [...project.metrics.values()].filter((metric) =>
    section === "metrics" ? metric.name === name : metric.at().file === file.label,
  );
  // A joined dimension of that name takes precedence.
  return metrics.some(
    (one) => one.kind === "base" && one.model === table && !one.dimensions[shortName(table)]?.table,
  );
}

/** A short name counts only if it means no other table. Patterns stay. */
function renameInSelector({ tables }: Project, selector: string, { from, to }: Renaming): string {
  const namesakes = [...tables.keys()].filter((name) => shortName(name) === shortName(from));
  const names = namesakes.length === 1 ? [from, shortName(from)] : [from];
  return selector.replace(/[^\s,+]+/g, (term) => (names.includes(term) ? to : term));
}
