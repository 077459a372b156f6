// Large models that are rebuilt whole for a few changed rows.
import { usualChangeIn } from "../../control/entries.js";
import { storedBehind } from "../../project/graph.js";
import type { Model } from "../../project/project.js";
import { outline } from "../../sql/outline.js";
import { figure, percent } from "../../support/amounts.js";
import { sum } from "../../support/collections.js";
import { type Advice, type Facts, MANY_ROWS } from "./advice.js";
import { editableModels } from "./makers.js";

/** And at least half of its builds. */
const FEWEST_WHOLE_BUILDS = 3;
const MOST_CHANGED_SHARE = 0.1;

export function wholeRebuilds(facts: Facts): Advice[] {
  return editableModels(facts.project).flatMap((model) => aboutModel(facts, model));
}

function aboutModel({ project, measured }: Facts, model: Model): Advice[] {
  const { work, rows = 0, use } = measured.get(model.name) ?? {};
  const inputs = storedBehind(project, model.reads);
  const read = sum(inputs.map((name) => measured.get(name)?.rows ?? 0));
  const builds = work?.builds ?? [];
  const whole = builds.filter(({ isWhole }) => isWhole);
  if (!use || whole.length < Math.max(FEWEST_WHOLE_BUILDS, builds.length / 2)) {
    return [];
  }
  const changed = usualChangeIn(whole);
  if (Math.max(rows, read) < MANY_ROWS || changed >= rows * MOST_CHANGED_SHARE) {
    return [];
  }
  const share = changed / rows;
  const advice: Advice = {
    kind: "whole_rebuild",
    subject: model.name,
    place: model.at(),
    evidence: {
      en: `${whole.length} of its last ${builds.length} builds were whole, from ${figure(read)} rows. It has ${figure(rows)} rows, and usually only ${figure(changed)} (${percent(share)}) leave or come.`,
      zh: `最近 ${builds.length} 次构建中有 ${whole.length} 次是从 ${figure(read)} 行输入全量重建。它共有 ${figure(rows)} 行，通常只有 ${figure(changed)} 行（${percent(share)}）发生增减。`,
    },
    fix: fixOf(model, inputs),
    saves: { seconds: use.seconds * (1 - share), bytes: 0 },
  };
  return [advice];
}

function fixOf(model: Model, inputs: readonly string[]): Advice["fix"] {
  const unmapped = inputs.filter((name) => !Object.hasOwn(model.inputs, name)).join(", ");
  if (outline(model.sql).calls.some(({ name }) => name === "as_of" || name === "as_of_date")) {
    return {
      en: "It reads the clock. Move that part into a view above it, and slice the rest.",
      zh: "它读取了时钟。请把这部分移到下游视图中，其余部分按切片构建。",
    };
  }
  if (model.slice.length === 0) {
    return {
      en: `Give it a slice, such as a day or its key, and say under inputs how rows of ${unmapped} map to that.`,
      zh: `为它声明 slice（如日期或主键），并在 inputs 中说明 ${unmapped} 的行如何对应到切片。`,
    };
  }
  return unmapped
    ? {
        en: `Map ${unmapped} under inputs, or join it later, in a view or a metric.`,
        zh: `在 inputs 中映射 ${unmapped}，或改为在视图或指标中再关联。`,
      }
    : {
        en: "A view that it reads keeps changing, as by the clock. Read the tables behind that view.",
        zh: "它读取的视图不断变化（如依赖时钟）。请直接读取该视图背后的表。",
      };
}
