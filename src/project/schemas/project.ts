import { z } from "zod";
import { channelSchema } from "./channel.js";
import { fields, name, names, scalar, timezone } from "./common.js";
import { connectionSchema } from "./connection.js";
import { engineSchema } from "./engine.js";
import { policySchema, scheduleSchema, serverSchema } from "./serving.js";

export const projectSchema = fields({
  name: name.optional().describe("Default: the folder's name."),
  timezone: timezone.default("Asia/Shanghai").describe("The zone of every stored timestamp."),
  currency: z
    .string()
    .regex(/^[A-Z]{3}$/, "Write a code such as CNY or EUR.")
    .default("CNY")
    .describe('Shown with the metrics whose unit is "money".'),
  packs: names.default([]).describe("Built-in packs by name, or folders."),
  settings: z
    .record(z.string(), z.record(z.string(), scalar))
    .default({})
    .describe("Values for setting('group.name'), under a pack's name or a group of your own."),
  holidays: z
    .enum(["china", "none"])
    .default("china")
    .describe("The holidays of dim.date. A holidays.csv in the project is laid over them."),
  connections: z
    .record(z.string(), connectionSchema)
    .default({})
    .describe("By name: databases, brokers, servers, buckets and APIs."),
  engine: engineSchema.prefault({}).describe("Where the warehouse is kept and built."),
  server: serverSchema.prefault({}).describe("For tallyhouse serve."),
  schedules: z
    .record(z.string(), scheduleSchema)
    .default({})
    .describe("By name: when the server runs."),
  channels: z
    .record(z.string(), channelSchema)
    .default({})
    .describe("Where alerts and reports go."),
  policies: z.record(z.string(), policySchema).default({}).describe("Row policies kept in tables."),
});

export const packSchema = fields({
  name: name.describe("The group of the pack's settings."),
  description: z.string().optional().describe("What it is, for the catalog."),
  requires: names.default([]).describe("Packs that this one builds on."),
  settings: z
    .record(
      z.string(),
      fields({
        default: scalar.describe("Also gives the setting's type."),
        description: z.string().optional().describe("What it changes."),
        one_of: z.array(scalar).optional().describe("The values that it may have."),
        pattern: z.string().optional().describe("A regular expression for the whole value."),
      }),
    )
    .default({})
    .describe("By name: what a project can set."),
  demo: fields({
    rows: z.int().positive().describe("Of its main source."),
    days: z.int().positive().describe("Of history."),
  })
    .optional()
    .describe("How much the demo simulates."),
  headlines: z
    .array(
      fields({
        title: name.describe("Printed above them."),
        metrics: names.describe("Those that it prints."),
        by: names.default([]).describe("Their dimensions and time grain."),
        recent: z.boolean().default(false).describe("Only the last seven whole days."),
      }),
    )
    .default([])
    .describe("The figures that the demo prints."),
});

export type ProjectFile = z.output<typeof projectSchema>;
export type PackFile = z.output<typeof packSchema>;
