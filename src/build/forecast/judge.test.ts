import { expect, test } from "vitest";
import { shareOf, trial } from "../../../bench/forecast/trial.js";
import { BUSINESSES, daysOfYear, simulatedYear } from "../../../bench/forecast/years.js";
import { loadCalendar } from "../../project/calendar.js";
import { createRandom } from "../../simulate/random.js";
import { calendarDays } from "./days.js";
import { judgeDays } from "./judge.js";

test("in years with two promotions, 95% of bad loads are red, and at most 1% of good ones", () => {
  const days = daysOfYear("china");
  const seeds = Array.from({ length: 40 }, (_, at) => `test ${at}`);
  const outcomes = seeds.flatMap((seed) =>
    trial(days, simulatedYear(BUSINESSES.express, seed), seed),
  );
  expect(shareOf(outcomes, "halved")).toBeGreaterThanOrEqual(0.95);
  expect(shareOf(outcomes, "doubled")).toBeGreaterThanOrEqual(0.95);
  expect(shareOf(outcomes, "sound")).toBeLessThanOrEqual(0.01);
  const festivals = outcomes.filter(({ day }) => day === "2026-11-11");
  expect(shareOf(festivals, "sound")).toBe(0);
});

const PROMOTIONS = ["2025-11-11", "2026-11-11"].map((day) => ({
  name: "双11",
  firstDay: day,
  lastDay: day,
  isLull: false,
}));

/** Two years of about 1,000 a day, each day multiplied by its factor. */
function judged(factorOf, { holidays = "none", noise = 0.03 } = {}) {
  const random = createRandom("judged");
  const calendar = { ...loadCalendar(holidays, () => [], []), promotions: PROMOTIONS };
  const series = calendarDays(calendar, "2025-03-01", "2026-12-31").map((day) => ({
    ...day,
    value: Math.round(1000 * random.around(1, noise) * (factorOf(day) ?? 1)),
  }));
  return judgeDays(series, { tolerance: 0.25, accept: [] });
}

const redOf = (days) => days.filter(({ light }) => light === "red").map(({ day }) => day);
const on = (days, wanted) => days.find(({ day }) => day === wanted);

test.each([
  [1.5, "red"],
  [3, "green"],
  [6, "red"],
])("after a promotion of 3 times the usual, one of %d times is %s", (factor, light) => {
  const days = judged(({ day }) => ({ "2025-11-11": 3, "2026-11-11": factor })[day]);
  expect(on(days, "2025-11-11")).toMatchObject({ light: "amber", high: null });
  expect(on(days, "2026-11-11")).toMatchObject({ light, ground: "precedent" });
});

test("a shut Sunday, quiet holidays and steady growth are never red", () => {
  let grown = 1;
  function factorOf({ weekday, holiday }) {
    grown *= 1.003;
    return weekday === 0 ? 0 : grown * (holiday ? 0.3 : 1);
  }
  expect(redOf(judged(factorOf, { holidays: "china" }))).toEqual([]);
});

test("a lasting change is learned after three days, but a dead feed never is", () => {
  const grown = judged(({ day }) => (day >= "2026-12-01" ? 2 : 1));
  expect(redOf(grown)).toEqual(["2026-12-01", "2026-12-02", "2026-12-03"]);
  expect(on(grown, "2026-12-31").light).toBe("green");
  const dead = redOf(judged(({ day }) => (day >= "2026-08-01" ? 0 : 1)));
  expect(dead).toHaveLength(153);
});

test("two bad days among the first do not widen the limits", () => {
  const factors = { "2025-03-10": 0, "2025-03-12": 2, "2025-03-25": 0.5 };
  expect(redOf(judged(({ day }) => factors[day]))).toEqual(["2025-03-25"]);
});

test("erratic days are amber, not green, and an empty one among them is still red", () => {
  const days = judged(({ day }) => (day === "2026-12-31" ? 0 : 1), { noise: 0.5 });
  expect(days.slice(-30).map(({ light }) => light)).not.toContain("green");
  expect(on(days, "2026-12-31").light).toBe("red");
});
