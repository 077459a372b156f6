// Large models that only copy another table.

import { isModel, type Model } from "../../project/project.js";
import { retainOf } from "../../project/retention.js";
import { outline } from "../../sql/outline.js";
import { significantTokens, syntaxOf } from "../../sql/tokens.js";
import { figure, size } from "../../support/amounts.js";
import { type Advice, type Facts, MANY_ROWS } from "./advice.js";
import { editableModels } from "./makers.js";

/** A filter that keeps less spares its readers much. */
const LEAST_KEPT_SHARE = 0.5;

/** Work that each reader of a view would have to repeat. */
const HEAVY = "join group distinct over qualify order unnest pivot unpivot".split(" ");

export function views(facts: Facts): Advice[] {
  const { project } = facts;
  // Only a stored table has changes for other models' slices to follow.
  const followed = new Set(
    [...project.tables.values()].filter(isModel).flatMap(({ inputs }) => Object.keys(inputs)),
  );
  return editableModels(project)
    .filter((model) => !model.standsInFor && !followed.has(model.name) && goesRowByRow(model))
    .filter((model) => !keepsOwnDays(facts, model))
    .flatMap((model) => aboutModel(facts, model));
}

/** A view has the days that its input has: none that have expired there, and no `retain` of its own. */
function keepsOwnDays({ project, measured }: Facts, { name, reads }: Model): boolean {
  const expires = (table: string) => retainOf(project.tables.get(table)) !== undefined;
  return [name, ...reads].some(expires) || measured.get(name)?.hasFrozenRows === true;
}

function goesRowByRow({ sql }: Model): boolean {
  const isHeavy = significantTokens(sql).some((token) => HEAVY.includes(syntaxOf(token)));
  return !isHeavy && outline(sql).tables.length === 1;
}

function aboutModel({ measured }: Facts, model: Model): Advice[] {
  const [input = ""] = model.reads;
  const [table, original] = [measured.get(model.name), measured.get(input)];
  if (!table || !original || table.rows < Math.max(MANY_ROWS, original.rows * LEAST_KEPT_SHARE)) {
    return [];
  }
  const [rows, all, bytes] = [figure(table.rows), figure(original.rows), size(table.bytes)];
  const advice: Advice = {
    kind: "view",
    subject: model.name,
    place: model.at(),
    evidence: {
      en: `It copies ${rows} of the ${all} rows of ${input} into ${bytes}, without joining or summing any.`,
      zh: `它把 ${input} 的 ${all} 行中的 ${rows} 行复制为 ${bytes}，没有任何关联或汇总。`,
    },
    fix: {
      en: `Write "kind: view" in its header, without slice and inputs. Each read then computes its columns.`,
      zh: "在文件头中写上“kind: view”，并去掉 slice 和 inputs。此后它的列在每次读取时计算。",
    },
    saves: { seconds: table.use.seconds, bytes: table.bytes },
  };
  return [advice];
}
