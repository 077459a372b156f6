// A question about metrics, as an address asks it.
import { z } from "zod";
import type { MetricRequest } from "../metrics/request.js";
import { type Filters, itemsOf, withFilter } from "../metrics/typed.js";
import { oneOrMore } from "../project/schemas/common.js";
import { usageError } from "../support/problem.js";
import type { Answered } from "./queries.js";
import { Payload } from "./route.js";
import { JSON_TYPE } from "./rows.js";

export const list = oneOrMore(z.string()).transform((lists) => lists.flatMap(itemsOf));

export const subject = {
  metrics: list.describe("Names, with commas between them."),
  from: z.string().optional().describe("The first day."),
  to: z.string().optional().describe("The last day, included."),
  where: oneOrMore(z.string())
    .default([])
    .describe("dimension=value, or =a,b for either, or = for none."),
};

export const question = {
  ...subject,
  by: list.default([]).describe("Dimensions, and hour, day, week, month, quarter or year."),
  compare: z.enum(["yoy", "prev", ""]).optional(),
  same_time: z
    .enum(["true", "false", ""])
    .optional()
    .describe("Compares the clock's day only as far as its rows have come."),
  order: list.default([]).describe("Columns of the answer. A leading - puts the largest first."),
};

type Typed = z.output<z.ZodObject<typeof subject>> &
  Partial<z.output<z.ZodObject<typeof question>>>;

/** A form sends its empty fields too. */
export function requestOf(typed: Typed): MetricRequest {
  const { metrics, by, from, to, where, compare, order } = typed;
  let filters: Filters = {};
  for (const text of where.filter(Boolean)) {
    const more = withFilter(filters, text);
    if (!more) {
      throw usageError({ cause: `"${text}" is no filter.`, remedy: "Write one such as site=S1." });
    }
    filters = more;
  }
  return {
    metrics,
    by,
    where: filters,
    from: from || undefined,
    to: to || undefined,
    compare: compare || undefined,
    sameTime: typed.same_time === "true",
    order,
  };
}

export function cachedPayload({ text, wasCached }: Answered): Payload {
  return new Payload(text, JSON_TYPE, { "tallyhouse-cache": wasCached ? "hit" : "miss" });
}
