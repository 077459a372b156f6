import { z } from "zod";
import { fields, name } from "./common.js";

/** By the calendar, so that three months are three months. */
const period = z
  .string()
  .regex(/^\d{1,4}(d|mo|y)$/, "Write days, months or years, such as 90d, 3mo or 2y.")
  .transform((text) => {
    const count = Number.parseInt(text, 10);
    return text.endsWith("d")
      ? { days: count, months: 0 }
      : { days: 0, months: text.endsWith("y") ? count * 12 : count };
  });

export const retainSchema = fields({
  by: name.describe("A date or a timestamp."),
  for: period.describe("How long rows stay, such as 90d, 3mo or 2y."),
  archive: name.optional().describe("A folder for the expired rows: a Parquet file per day."),
});

export type Retain = z.output<typeof retainSchema>;
