import { grainOfLetter, type Period } from "../../src/boards/period.js";
import type { Comparison } from "../../src/metrics/request.js";
import { daysIn, RECENT_PERIOD } from "../../src/support/period-names.js";
import { dayOf } from "../../src/support/time.js";
import { t } from "../language/language.js";
import { own } from "../language/terms.js";
import { formatDays } from "../language/times.js";

export const COMPARISONS: Record<Comparison, string> = {
  prev: t("vs previous", "环比"),
  yoy: t("vs last year", "同比"),
};

const NAMED: Record<string, string> = {
  today: t("Today", "今日"),
  yesterday: t("Yesterday", "昨日"),
  all: t("All time", "全部"),
  "1d": t("Today", "今日"),
  "1w": t("This week", "本周"),
  "1m": t("This month", "本月"),
  "1q": t("This quarter", "本季度"),
  "1y": t("This year", "今年"),
};

const COUNTED: Record<string, string> = { d: "天", w: "周", m: "个月", q: "个季度", y: "年" };

export function periodLabel(name: string): string {
  const [, count, letter = ""] = RECENT_PERIOD.exec(name) ?? [];
  const counted = t(`${count} ${grainOfLetter(letter)}s`, `${count}${COUNTED[letter]}`);
  const days = daysIn(name);
  return own(NAMED, name) ?? (days ? formatDays(...days) : counted);
}

/** Up to the clock's day, where the period is still under way. */
export function daysLabel({ from, to }: Period, clock: string): string {
  if (!from || !to) {
    return t("All time", "全部时间");
  }
  const today = dayOf(clock);
  return formatDays(from, from <= today && today < to ? today : to);
}
