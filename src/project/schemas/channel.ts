import { z } from "zod";
import { fields, name, names } from "./common.js";

/** Not checked as a URL here, since a message about a wrong value quotes it, secret and all. */
const address = z.string().min(1, "Write the address.");

const shared = {
  gets: names.default(["*"]).describe("The alerts and reports that go here, by name or pattern."),
  language: z.enum(["en", "zh"]).default("en").describe("Of titles, advice and metric labels."),
};

const robot = <Type extends string>(type: Type) =>
  fields({ type: z.literal(type), url: address.describe("The robot's webhook."), ...shared });

const secret = name.optional().describe("Signs each request.");

export const channelSchema = z.discriminatedUnion(
  "type",
  [
    robot("dingtalk").extend({ secret }),
    robot("wecom"),
    robot("feishu").extend({ secret }),
    robot("webhook").extend({ secret }),
    fields({
      type: z.literal("mail").describe("The service that gets the messages."),
      url: address.describe("Such as smtp://user:password@host:587, or smtps://… for port 465."),
      from: name.describe("The sender's address."),
      to: names.describe("The recipients' addresses."),
      ...shared,
    }),
  ],
  "Choose dingtalk, wecom, feishu, mail or webhook.",
);

export type ChannelFile = z.output<typeof channelSchema>;
export type ChannelOf<Type extends ChannelFile["type"]> = Extract<ChannelFile, { type: Type }>;
