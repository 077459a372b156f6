import { z } from "zod";
import { canonicalZone, DURATION, secondsIn } from "../../support/time.js";

/** An object without room for other keys. Its error lists the right ones, for `explainIssue`. */
export function fields<Shape extends z.ZodRawShape>(shape: Shape) {
  return z.strictObject(shape, {
    error: (issue) => (issue.code === "unrecognized_keys" ? Object.keys(shape).join() : undefined),
  });
}

export const name = z.string().min(1, "Write a name.");

/** YAML reads `where: true` and `default: 0` as other types, but they are SQL all the same. */
export const sql = z
  .union([z.string().min(1, "Write some SQL."), z.number(), z.boolean()])
  .transform(String)
  .meta({ title: "SQL" });

export function oneOrMore<Item extends z.ZodType>(item: Item) {
  return z
    .union([item, z.array(item)])
    .transform((value) => (Array.isArray(value) ? value : [value]) as z.output<Item>[]);
}

export const names = oneOrMore(name);

/** Values by column name. Without a prototype, so that a column may be called `constructor`. */
export function byColumn<Item extends z.ZodType>(item: Item) {
  return z.record(z.string(), item).transform((record) => {
    return Object.assign(Object.create(null), record) as typeof record;
  });
}

export const scalar = z.union([z.string(), z.number(), z.boolean()]).meta({ title: "value" });

export const filters = z
  .record(z.string(), oneOrMore(scalar.nullable()))
  .describe("Per dimension of the metrics, the values to keep.");

export const CLOCK_TIME = String.raw`([01]\d|2[0-3]):[0-5]\d`;

export const timeOfDay = z
  .string()
  .regex(new RegExp(`^${CLOCK_TIME}$`), "Write one such as 06:30.");

export const timezone = z
  .string()
  .refine(
    (zone) => canonicalZone(zone) !== undefined && !/^[+-]/.test(zone),
    "Name a zone such as Asia/Shanghai or UTC.",
  );

/** In seconds. */
export const duration = z
  .string()
  .regex(DURATION, "Write a number and a unit, such as 30m, 12h or 2d.")
  .transform((text) => secondsIn(text) ?? 0)
  .meta({ title: "duration" });

export const bilingual = z
  .union([z.string(), fields({ en: z.string().optional(), zh: z.string().optional() })])
  .transform((text) => (typeof text === "string" ? { en: text } : text))
  .meta({ title: "words" });
