// A rename changes no meaning, so what an approval covered before, it covers afterwards.
import type { Project } from "../../project/project.js";
import { ingredientsOfAll } from "../dictionary/ingredients.js";
import type { Renaming } from "./sql.js";
import { rewriteYaml } from "./yaml.js";

/** A digest that was out of date stays so. */
export function renameInApprovals(
  text: string,
  { from, to }: Renaming,
  before: Project,
  after: Project,
): string {
  const earlier = ingredientsOfAll(before, [...before.metrics.values()]);
  const later = ingredientsOfAll(after, [...after.metrics.values()]);
  return rewriteYaml(text, (own, { path: [section, name], isKey }) => {
    if (section !== "covers" || name === undefined) {
      return own;
    }
    const newName = name === `model ${from}` ? `model ${to}` : name;
    if (isKey) {
      return newName;
    }
    return own === earlier[name] ? (later[newName] ?? own) : own;
  });
}
