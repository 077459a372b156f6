// What the ordinary days teach: the level, each weekday's share of it, and how far days stray.
import { sum } from "../../support/collections.js";
import { middleMean, root, spreadOf } from "./statistics.js";

/** Three of each weekday, so that one bad day is outvoted. */
export const LEARNING_DAYS = 21;
/** Weeks that differ by more than this factor are still a start-up, or stray old rows. */
const SETTLED_FACTOR = 2;
const LEVEL_DAYS = 9;
const REMEMBERED_WEEKS = 8;
/** A spread that is taken from n errors is widened by this over n, as Student's t would. */
const FEW_ERRORS = 8;

/** A day with less than this share of what is usual is as good as empty. */
export const NEXT_TO_NOTHING = 0.05;
const RARELY = 0.1;

const WEEKDAYS = [0, 1, 2, 3, 4, 5, 6];

export interface Sample {
  weekday: number;
  value: number;
}

export interface Routine {
  /** The last days that were not red. They give the level. */
  recent: Sample[];
  /** By weekday: its last figures, each as a multiple of the level at the time. */
  multiples: number[][];
  /** How far the last forecasts were off, in roots, and relative to the level's root. */
  errors: number[];
}

export interface Outlook {
  /** The figure of a mean day. */
  level: number;
  /** By weekday. Their mean is 1. */
  shares: number[];
  /** The standard deviation of a day's root. */
  spread: number;
  /** Apart from the weekdays on which the business is shut. */
  isRarelyEmpty: boolean;
}

/** From the last three weeks, if they agree well enough to learn from. */
export function firstRoutine(samples: readonly Sample[]): Routine | undefined {
  const last = samples.slice(-LEARNING_DAYS);
  const valuesOf = (some: readonly Sample[]) => some.map(({ value }) => value);
  const weeks = [0, 7, 14].map((start) => sum(valuesOf(last.slice(start, start + 7))));
  const [least, most] = [Math.min(...weeks), Math.max(...weeks)];
  if (last.length < LEARNING_DAYS || least <= 0 || most > least * SETTLED_FACTOR) {
    return undefined;
  }
  const level = sum(weeks) / LEARNING_DAYS;
  const multiples = WEEKDAYS.map((weekday) =>
    valuesOf(last.filter((one) => one.weekday === weekday)).map((value) => value / level),
  );
  // Until there are forecasts to score, the same day of the week before stands in for one.
  const errors = multiples.flatMap((own) =>
    own.slice(1).map((multiple, at) => root(multiple) - root(own[at] ?? 0)),
  );
  return { recent: last.slice(-LEVEL_DAYS), multiples, errors };
}

export function outlookOf({ recent, multiples, errors }: Routine): Outlook {
  const usual = multiples.map((own) => (own.length > 0 ? Math.max(middleMean(own), 0) : 1));
  const shares = usual.map((multiple) => (multiple * usual.length) / (sum(usual) || 1));
  const level = levelOf(recent, shares);
  const spread = spreadOf(errors) * (1 + FEW_ERRORS / Math.max(errors.length, 1)) * root(level);
  const open = multiples.filter((_, weekday) => shares[weekday] !== 0).flat();
  const empty = open.filter((multiple) => multiple < NEXT_TO_NOTHING);
  return { level, shares, spread, isRarelyEmpty: empty.length < open.length * RARELY };
}

/** Of five days or more, the highest and the lowest for their weekdays are left out. */
export function levelOf(samples: readonly Sample[], shares: readonly number[]): number {
  const open = samples
    .map(({ weekday, value }) => ({ value, share: shares[weekday] ?? 0 }))
    .filter(({ share }) => share > 0)
    .sort((one, other) => one.value / one.share - other.value / other.share);
  const kept = open.length >= 5 ? open.slice(1, -1) : open;
  return sum(kept.map(({ value }) => value)) / (sum(kept.map(({ share }) => share)) || 1);
}

/**
 * A red day has no say in the level. It has one vote on its weekday and on the spread, so that a
 * lasting change in either is learned, and a single bad day is outvoted.
 */
export function withDay(
  { recent, multiples, errors }: Routine,
  { level, shares }: Outlook,
  sample: Sample,
  isSound: boolean,
): Routine {
  const multiple = sample.value / level;
  const share = shares[sample.weekday] ?? 0;
  // Days on which the business is shut would make it look steadier than it is.
  const error = share === 0 && multiple === 0 ? [] : [root(multiple) - root(share)];
  return {
    recent: isSound ? [...recent, sample].slice(-LEVEL_DAYS) : recent,
    multiples: multiples.map((own, weekday) =>
      weekday === sample.weekday ? [...own, multiple].slice(-REMEMBERED_WEEKS) : own,
    ),
    errors: [...errors, ...error].slice(-REMEMBERED_WEEKS * WEEKDAYS.length),
  };
}
