// A shop with quiet weekends, whose orders a forecast can learn.
import { calendarDays } from "../../src/build/forecast/days.js";
import { seededRandom } from "./project.js";

const FROM_SUNDAY = [40, 100, 104, 98, 102, 110, 50];
const NO_OCCASIONS = { holidays: "none", days: new Map(), promotions: [] };

export function ordersSource(forecast, severity = "block") {
  return `columns: { day: date, store: text, amount: "decimal(18,2)" }
checks:
  - { name: usual, severity: ${severity}, forecast: { ${forecast} } }`;
}

/** A file of the orders of these days. `factors` multiplies those of single days. */
export function ordersFile(first, last, factors = {}) {
  const random = seededRandom(Number(first.replaceAll("-", "")));
  const rows = calendarDays(NO_OCCASIONS, first, last).flatMap(({ day, weekday }) => {
    const count = FROM_SUNDAY[weekday] * (0.95 + random() / 10) * (factors[day] ?? 1);
    return Array.from({ length: Math.round(count) }, (_, at) => `${day},S${at % 2},9.90`);
  });
  return `day,store,amount\n${rows.join("\n")}\n`;
}
