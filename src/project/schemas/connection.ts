import { z } from "zod";
import { CLOCK_TIME, fields, name, oneOrMore, scalar } from "./common.js";

const tls = fields({
  ca: name.optional().describe("A PEM file of the authority. Default: the usual public ones."),
  cert: name.optional().describe("A PEM file, where the server asks for a client certificate."),
  key: name.optional().describe("A PEM file of the client certificate's key."),
  verify: z.boolean().default(true).describe("With false, any server's certificate is taken."),
});

export const connectionSchema = fields({
  // Not checked here, since a message about a wrong value quotes it.
  url: z
    .string()
    .describe(
      "Such as mysql://user:password@host:3306/database; also postgres, kafka, sftp, s3 and https.",
    ),
  tls: z
    .union([z.boolean().transform((isOn) => isOn && tls.parse({})), tls])
    .optional()
    .describe(
      "With true, the server must prove who it is. Default: none for Kafka, otherwise TLS if offered, unverified.",
    ),
  sasl: z
    .enum(["plain", "scram-sha-256", "scram-sha-512"])
    .optional()
    .describe("How Kafka is given the URL's user and password. Default: plain."),
  max_connections: z
    .int()
    .min(1)
    .max(64)
    .default(4)
    .describe("Sessions at once, over all feeds and exports."),
  rows_per_second: z.int().min(1).optional().describe("Over all of its connections."),
  rows_per_query: z.int().min(1).default(500_000).describe("The size of a first load's ranges."),
  hours: z
    .string()
    .regex(new RegExp(`^${CLOCK_TIME}-(${CLOCK_TIME}|24:00)$`), "Write one such as 22:00-06:00.")
    .optional()
    .describe("When it may be used, in the project's zone."),
  host_key: oneOrMore(
    z.string().regex(/^SHA256:[\w+/]{43}$/, "Write it as ssh-keygen -l does: SHA256:…"),
  )
    .optional()
    .describe("The fingerprints of an SFTP server's keys."),
  private_key: name.optional().describe("A file, in place of a password."),
  passphrase: name.optional().describe("Of the private key."),
  endpoint: z.url().optional().describe("Of an S3 server other than Amazon's."),
  region: name.optional().describe("Of the bucket."),
  access_key: name.optional().describe("Default: those that the AWS SDK finds."),
  secret_key: name.optional().describe("Goes with access_key."),
  headers: z.record(z.string(), scalar).optional().describe("Sent with each request to an API."),
  params: z.record(z.string(), scalar).optional().describe("Added to each address of an API."),
});

export type ConnectionFile = z.output<typeof connectionSchema>;
