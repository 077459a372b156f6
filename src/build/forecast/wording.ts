// A judged day in words.
import type { Forecast, JudgedDay } from "../../warehouse/forecasts.js";

const NOTES: Partial<Record<JudgedDay["ground"], string>> = {
  learning: "The check still learns: it needs three weeks that are alike.",
  no_precedent: "No earlier one tells how far it may go.",
  new_level: "It is taken as a lasting change.",
  accepted: "It has been accepted.",
  erratic: "The days vary so much that half a load would pass.",
};

function figure(value: number): string {
  return value.toLocaleString("en", { maximumFractionDigits: Math.abs(value) < 100 ? 4 : 2 });
}

function rangeOf({ low, high }: JudgedDay): string | undefined {
  if (low === null) {
    return high === null ? undefined : `at most ${figure(high)}`;
  }
  return high === null ? `at least ${figure(low)}` : `${figure(low)} to ${figure(high)}`;
}

export function describeForecast({ subject, deciding }: Forecast): string {
  const { day, occasion, actual, ground } = deciding;
  const when = occasion === null ? day : `${day} (${occasion})`;
  const range = rangeOf(deciding);
  const allowed = range === undefined ? "" : `; the forecast allows ${range}`;
  return `On ${when}, ${subject} is ${figure(actual)}${allowed}. ${NOTES[ground] ?? ""}`.trim();
}

export function remedyForDays(days: readonly string[]): string {
  const accept = `"accept: [${days.join(", ")}]"`;
  return `Mend the data, and run again. If the figures are right, add ${accept} to the forecast, or list the occasion in promotions.csv.`;
}
