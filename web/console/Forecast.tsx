// A check that learns: its last weeks between their limits, and why its light is as it is.
import type { Forecast, JudgedDay } from "../../src/warehouse/forecasts.js";
import { Plot } from "../design/plot/Plot.js";
import type { Limits } from "../design/plot/series.js";
import { t } from "../language/language.js";
import { briefly, formatNumber } from "../language/numbers.js";
import { formatDate } from "../language/times.js";
import { lookOf } from "./State.js";

const FLAGS = { green: undefined, amber: "warning", red: "bad" } as const;

const GROUNDS: Record<JudgedDay["ground"], string> = {
  weekday: t("Judged by the recent level and its weekday.", "依据近期水平和星期规律判断。"),
  make_up_day: t("A make-up day may go like a working day.", "调休上班日可能与工作日相当。"),
  precedent: t("Judged by how it went before.", "依据以往同一活动或节假日判断。"),
  holiday_like_weekday: t("Holidays have made no difference.", "以往节假日与平日无明显差别。"),
  no_precedent: t("No earlier one tells how far it may go.", "尚无先例，无法完整判断。"),
  new_level: t("It is taken as a lasting change.", "已视为持续变化。"),
  accepted: t("It has been accepted.", "已人工确认。"),
  erratic: t(
    "The days vary so much that half a load would pass.",
    "每日波动过大，即使缺失一半也无法发现。",
  ),
  learning: t(
    "The check still learns: it needs three weeks that are alike.",
    "仍在学习：需要连续三周相近的数据。",
  ),
};

function format(value: number, form: "brief" | "full" = "full"): string {
  const digits = { maximumFractionDigits: Math.abs(value) < 100 ? 4 : 2 };
  return formatNumber(value, form === "brief" ? briefly(value) : digits);
}

function nameOf({ day, occasion }: JudgedDay): string {
  const date = formatDate(day, { weekday: "short", month: "short", day: "numeric" });
  return occasion === null ? date : t(`${date} (${occasion})`, `${date}（${occasion}）`);
}

function rangeOf({ low, high }: JudgedDay): string | undefined {
  if (low === null) {
    return high === null ? undefined : `≤ ${format(high)}`;
  }
  return high === null ? `≥ ${format(low)}` : `${format(low)} – ${format(high)}`;
}

export function sentenceOn({ subject, deciding }: Forecast): string {
  const [day, actual, range] = [nameOf(deciding), format(deciding.actual), rangeOf(deciding)];
  const allowed = range ? t(`; the forecast allows ${range}`, `，预测范围 ${range}`) : "";
  const figure = t(
    `On ${day}, ${subject} is ${actual}${allowed}. `,
    `${day}，${subject} 为 ${actual}${allowed}。`,
  );
  return figure + GROUNDS[deciding.ground];
}

function limitsOf(days: readonly JudgedDay[]): Limits {
  return {
    name: t("Allowed", "允许范围"),
    ranges: days.map((day) => {
      const text = rangeOf(day);
      return text === undefined ? undefined : { low: day.low, high: day.high, text };
    }),
    flags: days.map(({ light, ground }) => (ground === "learning" ? undefined : FLAGS[light])),
  };
}

export function ForecastChart({ forecast }: { forecast: Forecast }) {
  const { subject, days } = forecast;
  const places = days.map((day) => ({
    name: `${nameOf(day)} · ${lookOf(day.light).label}`,
    short: formatDate(day.day, { month: "short", day: "numeric" }),
  }));
  const actual = { name: t("Actual", "实际"), values: days.map((day) => day.actual), colour: 2 };
  const expected = {
    name: t("Forecast", "预测"),
    values: days.map((day) => day.expected ?? undefined),
    colour: 7,
    isEarlier: true,
  };
  return (
    <>
      <p>{sentenceOn(forecast)}</p>
      <Plot
        label={t(`${subject} by day`, `每日 ${subject}`)}
        shape="line"
        places={places}
        series={[actual, expected]}
        limits={limitsOf(days)}
        format={format}
      />
    </>
  );
}
