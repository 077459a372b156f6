import { z } from "zod";
import { duration, fields, name, scalar } from "./common.js";

/** With Trino, these hold for the reading of files on this machine. */
const resources = {
  memory: z
    .string()
    .regex(/^\d+(\.\d+)? ?[KMGT]i?B$/i, "Write a size such as 512MB or 4GB.")
    .optional()
    .describe("Work beyond this much memory spills to disk. Default: 80% of the machine's."),
  threads: z.int().min(1).optional().describe("Default: one per core."),
};

const duckdb = fields({ type: z.literal("duckdb").default("duckdb"), ...resources });

const catalog = z.string().regex(/^[a-z][\w-]*$/, "Write a catalog's name, in lower case.");

const trino = fields({
  type: z.literal("trino").describe("With trino, the warehouse is on a cluster."),
  url: z
    .url({ protocol: /^https?$/, error: "Write one such as https://trino.internal:8443." })
    .describe("Of Trino's coordinator."),
  catalog: catalog.describe("The Iceberg catalog that holds the warehouse."),
  prefix: z
    .string()
    .regex(/^([a-z][a-z0-9_]*)?$/, "Use lower-case letters, digits and _, such as acme_.")
    .default("")
    .describe("Put before each schema's name, so that warehouses can share a catalog."),
  location: name.optional().describe("Where new schemas keep their files. Default: the catalog's."),
  staging: fields({
    catalog: catalog.describe("A Hive catalog that can read the location."),
    location: z
      .string()
      .regex(/^(\/|s3:\/\/)/, "Write an absolute path or s3://bucket/folder.")
      .describe("A folder, or s3://…"),
    endpoint: z.url().optional().describe("Of an S3 server other than Amazon's."),
    region: name.optional().describe("Of the bucket."),
    access_key: name.optional().describe("Default: those that the AWS SDK finds."),
    secret_key: name.optional().describe("Goes with access_key."),
  }).describe("Where files are handed to the cluster, as Parquet."),
  user: z
    .string()
    .regex(/^[ -9;-~]+$/, "Write it in ASCII, without a colon.")
    .default("tallyhouse")
    .describe("As whom Trino is asked."),
  password: name.optional().describe("The user's password."),
  token: name.trim().optional().describe("A bearer token, in place of a password."),
  session: z.record(z.string(), scalar).default({}).describe("Trino session properties."),
  keep_snapshots: duration.prefault("1h").describe("How long replaced data stays readable."),
  ...resources,
}).superRefine(({ url, password, token }, context) => {
  if ((password || token) && !url.startsWith("https:")) {
    const message = "A password or token is sent only over TLS. Use the https address.";
    context.addIssue({ code: "custom", path: ["url"], input: url, message });
  }
  if (/^https?:\/\/[^/]*@/.test(url)) {
    const message = "Give these under user and password, not in the address.";
    context.addIssue({ code: "custom", path: ["url"], input: "…@…", message });
  }
});

export const engineSchema = z.discriminatedUnion(
  "type",
  [duckdb, trino],
  "Choose duckdb or trino.",
);

export type EngineConfig = z.output<typeof engineSchema>;
export type TrinoConfig = z.output<typeof trino>;
