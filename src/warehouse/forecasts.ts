// What a check that learns has made of its last days. It is kept with the check's result.

/** Only red fails. Amber is a day that is unusual, or that cannot be judged in full. */
export const LIGHTS = ["green", "amber", "red"] as const;

/** What a day's light rests on. */
export const GROUNDS = [
  "weekday",
  "make_up_day",
  "precedent",
  "holiday_like_weekday",
  "no_precedent",
  "new_level",
  "accepted",
  "erratic",
  "learning",
] as const;

export type Light = (typeof LIGHTS)[number];

export interface JudgedDay {
  day: string;
  actual: number;
  /** NULL while the check learns. */
  expected: number | null;
  /** Beyond these it is red. NULL: there is no limit on that side. */
  low: number | null;
  high: number | null;
  light: Light;
  ground: (typeof GROUNDS)[number];
  /** The promotion or holiday that it belongs to. */
  occasion: string | null;
}

export interface Forecast {
  /** What is measured, such as `count(*)` or a metric's name. */
  subject: string;
  /** A red day before this one is history, and does not fail the check. */
  watchedFrom: string;
  /** The last day that fails, or else the last one. It gives the check its light. */
  deciding: JudgedDay;
  /** The oldest first. */
  days: JudgedDay[];
}
