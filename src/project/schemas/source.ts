import { z } from "zod";
import { parseDateFormat } from "../../sql/date-format.js";
import type { ValueType } from "../../sql/types.js";
import { API_FIELDS } from "./api.js";
import { checkSchema } from "./check.js";
import {
  byColumn,
  duration,
  fields,
  name,
  names,
  oneOrMore,
  scalar,
  sql,
  timeOfDay,
  timezone,
} from "./common.js";
import { retainSchema } from "./retain.js";

const PLAIN_TYPES = ["text", "integer", "double", "boolean", "date", "timestamp"] as const;
const MOST_DIGITS = 38;

function parseType(text: string): ValueType | undefined {
  const spelled = text.toLowerCase().replaceAll(" ", "");
  const kind = PLAIN_TYPES.find((plain) => plain === spelled);
  if (kind) {
    return { kind };
  }
  const [precision = 0, scale = 0] =
    /^decimal\((\d+),(\d+)\)$/.exec(spelled)?.slice(1).map(Number) ?? [];
  const fits = precision >= 1 && precision <= MOST_DIGITS && scale <= precision;
  return fits ? { kind: "decimal", precision, scale } : undefined;
}

const valueType = z.string().transform((text, context) => {
  const type = parseType(text);
  if (!type) {
    const message = `Use ${PLAIN_TYPES.join(", ")} or, in quotes, "decimal(18,2)".`;
    context.issues.push({ code: "custom", input: text, message });
  }
  return type ?? z.NEVER;
});

const columnFields = fields({
  type: valueType.describe('text, integer, double, boolean, date, timestamp or "decimal(18,2)".'),
  description: z.string().optional().describe("What it is, for the catalog."),
  aliases: names.optional().describe('Other headers that "tallyhouse add" takes for this column.'),
  required: z.boolean().default(false).describe("A row without a value is rejected."),
  default: scalar.optional().describe("Stands in for a missing value."),
  map: name.optional().describe("Translates codes by maps/<name>.csv."),
  unmapped: z
    .enum(["reject", "keep"])
    .default("reject")
    .describe("What becomes of a row whose code the map lacks."),
  round: z.boolean().default(false).describe("Rounds surplus digits instead of rejecting the row."),
  personal: z
    .enum(["mask", "hash", "drop"])
    .optional()
    .describe("Applied before the value is stored, so it holds in every layer."),
});

const column = z.union([
  valueType.transform((type) => ({ ...columnFields.parse({ type: "text" }), type })),
  columnFields,
]);

const controlTotal = z
  .string()
  .regex(
    /^(count\(\*\)|sum\(.+\))$/,
    "Write count(*), or sum(HEADER) with one of the file's headers.",
  );

/** The header that a control total adds up. One that counts rows has none. */
export function summedHeader(aggregate: string): string | undefined {
  return /^sum\("?(.+?)"?\)$/.exec(aggregate)?.[1];
}

const feed = fields({
  files: z
    .string()
    .min(1)
    .optional()
    .describe("A path or pattern: from the project's folder, or sftp://… or s3://…"),
  catalog: name.optional().describe("In place of files: another catalog of the cluster."),
  connection: name
    .optional()
    .describe("Of tallyhouse.yaml: where the table, topic, files or API are."),
  shards: names.optional().describe("In place of one connection: several, read as one."),
  topic: name.optional().describe("Of the connection's Kafka cluster."),
  load: z.literal(true).optional().describe("These settings are for PUT /sources/<name>/load."),
  format: z
    .enum(["json", "debezium", "canal", "maxwell"])
    .optional()
    .describe("Of the messages or lines. Default: json for a topic, and a file's own."),
  scales: byColumn(z.int().min(-MOST_DIGITS).max(MOST_DIGITS))
    .optional()
    .describe(
      "For Debezium without schemas: the decimal places of a number, or of a time's seconds.",
    ),
  table: name
    .optional()
    .describe(
      "Such as orders, sales.orders or t_order_*. Of change events: the only ones to take.",
    ),
  query: sql.optional().describe("In place of a table: a SELECT in the database's own SQL."),
  cursor: name
    .optional()
    .describe("A column that rises when a row changes. Without it: snapshots."),
  follows: fields({
    table: name.describe("The header table."),
    on: z
      .union([
        names.transform((columns) => Object.fromEntries(columns.map((one) => [one, one]))),
        z.record(z.string(), name),
      ])
      .describe("The columns that join the two."),
  })
    .optional()
    .describe(
      "The header table that has the cursor, and which of its columns each one here equals.",
    ),
  compare_every: z
    .union([z.literal("never"), duration])
    .optional()
    .describe("How often checksums look for what the cursor missed. Default: 1d."),
  hard_deletes: z
    .enum(["apply", "ignore"])
    .optional()
    .describe("With ignore, rows that leave the table stay in the warehouse. Default: apply."),
  overlap: z
    .union([duration.transform((seconds) => ({ seconds })), z.int().min(0)])
    .optional()
    .describe("How far behind the cursor late rows are looked for. Default: 1h, or 1000."),
  ...API_FIELDS,
  name: name
    .optional()
    .describe("Ties stored batches to this feed. Default: its pattern or table."),
  columns: byColumn(sql).prefault({}).describe("The feed's name for a column."),
  select: byColumn(sql)
    .prefault({})
    .describe("SQL over the feed's text columns and _file, _sheet and _line."),
  maps: byColumn(name).prefault({}).describe("In place of a column's own map."),
  where: sql.optional().describe("Other rows are counted as filtered."),
  timezone: z
    .union([timezone, byColumn(timezone)])
    .optional()
    .describe("Of times that name no zone: one for the feed, or one per column."),
  mode: z
    .enum(["append", "snapshot"])
    .default("append")
    .describe("With snapshot, each delivery is the whole, and what it lacks is deleted."),
  scope: names.default([]).describe("A snapshot covers only the values of these that it holds."),
  on_change: z
    .enum(["append", "replace"])
    .optional()
    .describe("What new content under a known file name does to the earlier batch."),
  encoding: name.optional().describe("Such as gbk. Default: told from the file."),
  delimiter: z.string().min(1).optional().describe("Default: told from the file."),
  sheet: oneOrMore(sql).optional().describe("The sheets of a workbook to read."),
  header_row: z
    .int()
    .min(1)
    .optional()
    .describe("Its number, from 1. Default: told from the file."),
  totals: z
    .enum(["skip", "keep"])
    .optional()
    .describe("With keep, rows that look like totals or notes are data. Default: skip."),
  summary: z
    .record(z.string(), controlTotal)
    .optional()
    .describe("What each figure of the summary below the rows must equal, or the batch is held."),
  date_format: z
    .string()
    .refine((text) => parseDateFormat(text) !== undefined, "Write one such as DD/MM/YYYY.")
    .optional()
    .describe("Such as DD/MM/YYYY, where the values leave the order open."),
  decimal_mark: z.enum([".", ","]).optional().describe("Where the values leave it open."),
});

/** Exceeded when both parts are. */
export interface Limit {
  rows: number;
  share: number;
}

const share = z
  .union([z.number().min(0).max(1), z.string().regex(/^\d+(\.\d+)?%$/, "Write one such as 5%.")])
  .transform((value) => (typeof value === "number" ? value : Number.parseFloat(value) / 100));

function limit(usual: Limit) {
  return z
    .union([
      z
        .int()
        .min(0)
        .transform((rows) => ({ rows, share: 0 })),
      share.transform((value) => ({ rows: usual.rows, share: value })),
      fields({
        rows: z.int().min(0).default(usual.rows).describe("More than this many rows."),
        share: share.default(usual.share).describe("And more than this share, such as 5%."),
      }),
    ])
    .default(usual);
}

export const sourceSchema = fields({
  description: z.string().optional().describe("What it is, for the catalog."),
  key: names.default([]).describe("The columns that identify a row. They are required."),
  version: name.optional().describe("Orders the rows of one key; ties go by arrival."),
  keep: z
    .enum(["latest", "earliest", "latest_non_null"])
    .default("latest")
    .describe("Which of a key's rows counts."),
  deleted: sql.optional().describe("A condition: such a row deletes its key."),
  history: z.boolean().default(false).describe("Also builds dwd.<source>_history."),
  rejected: z.boolean().default(false).describe("Also builds dwd.<source>_rejected."),
  columns: z.record(z.string(), column).describe("By name: a type, or more."),
  rules: z.record(z.string(), sql).default({}).describe("False rejects the row; NULL passes."),
  checks: z.array(checkSchema).default([]).describe("What its rows must meet to be published."),
  max_rejects: limit({ rows: 100, share: 0.05 }).describe("A batch that rejects more is held."),
  max_deletes: limit({ rows: 100, share: 0.2 }).describe("A snapshot that deletes more is held."),
  retain: retainSchema.optional().describe("Older rows leave every layer of the source."),
  fresh_by: timeOfDay.optional().describe("Alerts when no rows have come that day by this time."),
  from: oneOrMore(feed).optional().describe("Default: the files in inbox/<source>/."),
});

export const feedSchema = feed;

export type SourceFile = z.output<typeof sourceSchema>;
export type ColumnFile = z.output<typeof columnFields>;
export type FeedFile = z.output<typeof feed>;
