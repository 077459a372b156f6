// The server speaks English. Its most frequent sentences are put into Chinese here, and any other is
// shown as it is.
import type { Problem } from "../../src/support/problem.js";
import { t } from "../language/language.js";
import { formatNumber } from "../language/numbers.js";

const CHINESE: [RegExp, string][] = [
  [/a required value is missing/, "缺少必填值"],
  [/breaks the rule (\w+)/, "违反规则 $1"],
  [/the code (".*") is unmapped in (\S+\.csv)/, "编码 $1 未在 $2 中映射"],
  [/ is unmapped in (\S+\.csv)/, " 未在 $1 中映射"],
  [/ is not a timestamp/, " 不是时间"],
  [/ is not a date/, " 不是日期"],
  [/ is not a day of the calendar/, " 不是有效日期"],
  [/ is not a number/, " 不是数字"],
  [/ is not a whole number/, " 不是整数"],
  [/ \(round: true would round it\)/, "（设置 round: true 可四舍五入）"],
  [/^Reading /, "读取 "],
  [/^Building (\S+): (\w+)$/, "检查 $1：$2"],
  [/^Building /, "构建 "],
  [/^Sending the export /, "导出 "],
  [/^Publishing$/, "发布"],
  [/^Checking the project$/, "校验项目"],
  [/(\S+) fails the check (\w+) in ([\d,]+) rows?\. ?/, "$1 有 $3 行未通过检查 $2。"],
  [/(\S+) fails the check (\w+)\. ?/, "$1 未通过检查 $2。"],
  [
    /On ([\d-]{10}(?: \(.*?\))?), (.+?) is (-?[\d,.]+); the forecast allows /,
    "$1，$2 为 $3，预测范围为 ",
  ],
  [/(预测范围为 \S+) to (\S+)\.( |$)/, "$1 – $2。"],
  [/预测范围为 at least (\S+)\.( |$)/, "预测范围为 ≥ $1。"],
  [/预测范围为 at most (\S+)\.( |$)/, "预测范围为 ≤ $1。"],
  [/No earlier one tells how far it may go\./, "尚无先例，无法完整判断。"],
  [
    /Mend the data, and run again\. If the figures are right, add (".*?") to the forecast, or list the occasion in promotions\.csv\. ?/,
    "请修正数据后重新运行。若数字无误，可在 forecast 中加入 $1，或把活动写入 promotions.csv。",
  ],
  [/Batch (\d+) of (\w+) is held\. /, "$2 的批次 $1 已被拦截。"],
  [
    /It would reject ([\d,]+) of ([\d,]+) rows?, more than max_rejects allows \(first: (.*?)\)\.( |$)/,
    "$2 行中有 $1 行会被拒收，超过 max_rejects 的上限（第一条：$3）。",
  ],
  [
    /Correct the file, the source or its maps; (".*?") lists the rows\. ?/,
    "请修正文件、数据源定义或映射表；$1 可列出这些行。",
  ],
  [
    /Otherwise, (".*?") takes it as it is, and (".*?") withdraws it\./,
    "也可用 $1 原样放行，或用 $2 撤回。",
  ],
  [/The required column (".*?") is missing\. ?/, "缺少必填列 $1。"],
  [/([\d,]+) rows? rejected: /, "$1 行被拒收："],
  [/Add it there, and the next run takes them\./, "补上映射后，下次运行即可接收。"],
  [/The export (\w+) failed: /, "导出 $1 失败："],
  [
    /The warehouse is published all the same, and the next run catches up\./,
    "数仓仍已正常发布，下次运行会补上。",
  ],
  [/^(\d+) new columns?, kept only in (\S+): (.*)\.$/, "有 $1 个新列仅保留在 $2 中：$3。"],
  [
    /^To use one(?:, or to hide it)?, declare it in (\S+); nothing need be sent again\./,
    "如需使用或隐藏，请在 $1 中声明，无需重新发送。",
  ],
  [/^New or touched: /, "新增或有改动的文件："],
  [/^Its target lacks changes\.$/, "目标端尚未同步最新变更。"],
  [/^Run "tallyhouse run"\.$/, "请发起一次运行。"],
];

function inChinese(text: string): string {
  return CHINESE.reduce((result, [pattern, chinese]) => result.replace(pattern, chinese), text);
}

export const worded = t((text: string) => text, inChinese);

export function wordedProblem(problem: Problem): Problem {
  return { ...problem, cause: worded(problem.cause), remedy: worded(problem.remedy) };
}

export function countOfRows(rows: number): string {
  const figure = formatNumber(rows);
  return t(`${figure} ${rows === 1 ? "row" : "rows"}`, `${figure} 行`);
}
