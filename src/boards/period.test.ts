import { expect, test } from "vitest";
import { isPeriodName } from "../support/period-names.js";
import { periodOf, widened, within } from "./period.js";

// A Thursday in a leap year.
const CLOCK = "2024-02-29 09:30:00";

test.each([
  ["today", "2024-02-29", "2024-02-29", "hour"],
  ["yesterday", "2024-02-28", "2024-02-28", "hour"],
  ["7d", "2024-02-23", "2024-02-29", "day"],
  ["93d", "2023-11-29", "2024-02-29", "day"],
  ["1w", "2024-02-26", "2024-03-03", "day"],
  ["52w", "2023-03-06", "2024-03-03", "week"],
  ["1m", "2024-02-01", "2024-02-29", "day"],
  ["24m", "2022-03-01", "2024-02-29", "month"],
  ["1q", "2024-01-01", "2024-03-31", "day"],
  ["1y", "2024-01-01", "2024-12-31", "month"],
  ["5y", "2020-01-01", "2024-12-31", "year"],
  ["2023-01-01..2023-01-31", "2023-01-01", "2023-01-31", "day"],
  ["all", undefined, undefined, "month"],
])("%s runs from %s to %s, by %s", (name, from, to, grain) => {
  expect(isPeriodName(name)).toBe(true);
  expect(periodOf(name, CLOCK)).toEqual({ from, to, grain });
});

test.each([
  "",
  "0d",
  "7h",
  "1000d",
  "2023-02-30..2023-03-01",
  "2023-03-02..2023-03-01",
  "2023-03-02",
])("%j names no period", (name) => expect(isPeriodName(name)).toBe(false));

test("a period grows to whole months for a metric that needs them", () => {
  expect(widened(periodOf("93d", CLOCK), "month")).toEqual({
    from: "2023-11-01",
    to: "2024-02-29",
    grain: "month",
  });
});

test("a row's week is cut to the days that were asked for", () => {
  const period = periodOf("2024-02-07..2024-02-20", CLOCK);
  expect(within(period, "week", "2024-02-05")).toMatchObject({
    from: "2024-02-07",
    to: "2024-02-11",
  });
  expect(within(period, "week", "2024-02-19")).toMatchObject({
    from: "2024-02-19",
    to: "2024-02-20",
  });
});
