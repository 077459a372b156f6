// Joins by a key that repeats on both sides.
import { figure } from "../../support/amounts.js";
import { type Advice, type Facts, MANY_ROWS } from "./advice.js";
import { editableModels } from "./makers.js";

/** Of the rows of both sides. A dimension that has each key twice gives nearly 2. */
const LEAST_FACTOR = 1.5;

export function joins({ project, measured }: Facts): Advice[] {
  return editableModels(project).flatMap((model): Advice[] => {
    const table = measured.get(model.name);
    const fanout = table?.work?.strain?.fanout;
    if (!fanout || fanout.rows < Math.max(MANY_ROWS, fanout.input * LEAST_FACTOR)) {
      return [];
    }
    const { condition, input, rows } = fanout;
    const advice: Advice = {
      kind: "join",
      subject: model.name,
      place: model.at(),
      evidence: {
        en: `Its join on ${condition} took ${figure(input)} rows and gave ${figure(rows)}: the key repeats on both sides, so sums may count a row several times.`,
        zh: `按 ${condition} 的关联输入 ${figure(input)} 行，却输出 ${figure(rows)} 行：两侧的键都有重复，求和时可能重复计算。`,
      },
      fix: {
        en: "Join by the whole key of one side, or group that side by the key first.",
        zh: "按其中一侧的完整主键关联，或先将该侧按关联键汇总。",
      },
      saves: { seconds: table.use.seconds * (1 - input / rows), bytes: 0 },
    };
    return [advice];
  });
}
