// Large models that are rebuilt whole for a few changed rows.
import { storedBehind } from "../../project/graph.js";
import type { Model } from "../../project/project.js";
import { outline } from "../../sql/outline.js";
import { figure, percent } from "../../support/amounts.js";
import { sum } from "../../support/collections.js";
import { type Advice, type Facts, MANY_ROWS, RECENT_DAYS } from "./advice.js";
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
  if (!work || !use || work.wholeBuilds < Math.max(FEWEST_WHOLE_BUILDS, work.builds / 2)) {
    return [];
  }
  const changed = work.changed / work.builds;
  if (Math.max(rows, read) < MANY_ROWS || changed >= rows * MOST_CHANGED_SHARE) {
    return [];
  }
  const share = changed / rows;
  const advice: Advice = {
    kind: "whole_rebuild",
    subject: model.name,
    place: model.at(),
    evidence: {
      en: `In ${RECENT_DAYS} days it was rebuilt whole ${figure(work.wholeBuilds)} times from ${figure(read)} rows, and each time about ${percent(share)} of its ${figure(rows)} rows left or came.`,
      zh: `${RECENT_DAYS} 天内从 ${figure(read)} 行输入全量重建了 ${figure(work.wholeBuilds)} 次，而它的 ${figure(rows)} 行中每次只有约 ${percent(share)} 发生增减。`,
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
