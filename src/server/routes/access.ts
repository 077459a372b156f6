// Signing in, and the care of users and tokens.
import { z } from "zod";
import {
  changeGrant,
  changePassword,
  createToken,
  createUser,
  listPrincipals,
  removePrincipal,
} from "../../app/access/principals.js";
import { AUDIT, type Principal, ROLES } from "../../control/access.js";
import { duration, fields, filters } from "../../project/schemas/common.js";
import type { Service } from "../../schedule/service.js";
import { literal } from "../../sql/quote.js";
import { usageError } from "../../support/problem.js";
import { readRecords } from "../../warehouse/records.js";
import { done, route, time, whole } from "../route.js";
import { shownTime } from "./runs.js";

const DONE = { done: true } as const;

const name = z.string().max(100);
const password = z.string().max(1000).meta({ format: "password" });

const grant = {
  role: z.enum(ROLES),
  where: filters.default({}),
  policies: z.array(z.string()).default([]).describe("Policies of tallyhouse.yaml that hold too."),
};

const principalSchema = z.object({
  name,
  kind: z.enum(["user", "token"]),
  ...grant,
  createdAt: time,
  expiresAt: time.nullable(),
});

const auditSchema = z.object({
  at: time,
  who: z.string().nullable(),
  address: z.string().nullable(),
  action: z.string(),
  detail: z.string(),
  outcome: z.enum(["done", "refused", "failed"]),
});

export type PrincipalEntry = z.output<typeof principalSchema>;
export type AuditLine = z.output<typeof auditSchema>;

function shown(service: Service, { digest: _, createdAt, expiresAt, ...principal }: Principal) {
  const end = expiresAt === null ? null : shownTime(service, expiresAt);
  return { ...principal, createdAt: shownTime(service, createdAt), expiresAt: end };
}

async function listed(service: Service, kind: Principal["kind"]) {
  const all = await service.store.read((reader) => listPrincipals(reader, kind));
  return all.map((one) => shown(service, one));
}

const OWN_ROUTES = [
  route({
    method: "POST",
    path: "/session",
    summary: "Sign in, for a token that lasts twelve hours",
    access: "anyone",
    input: fields({ name, password }),
    output: z.object({ token: z.string(), expiresAt: time }),
    status: 201,
    async handle({ service, gate, actor, input }) {
      const { token, expiresAt } = await gate.signIn(actor, input.name, input.password);
      return { token, expiresAt: shownTime(service, expiresAt) };
    },
  }),

  route({
    method: "DELETE",
    path: "/session",
    summary: "Sign out",
    access: "signed in",
    isAudited: true,
    output: done,
    async handle({ gate, token, caller }) {
      requireUser(caller);
      await gate.signOut(token);
      return DONE;
    },
  }),

  route({
    method: "GET",
    path: "/me",
    summary: "Who the caller is, and what they may see",
    access: "signed in",
    output: principalSchema,
    handle: async ({ service, caller }) => shown(service, caller),
  }),

  route({
    method: "PUT",
    path: "/me/password",
    summary: "Change one's own password, which ends all of one's sessions",
    access: "signed in",
    input: fields({ current: password, password }),
    output: done,
    async handle({ gate, actor, caller, input }) {
      requireUser(caller);
      await gate.requirePassword(caller.name, input.current, actor.address ?? "");
      await changePassword(actor, caller.name, input.password);
      return DONE;
    },
  }),
];

function requireUser({ kind, name }: Principal): void {
  if (kind !== "user") {
    const remedy = `"tallyhouse token revoke" ends a token.`;
    throw usageError({
      cause: `${name} is a token, which has no session and no password.`,
      remedy,
    });
  }
}

const ADMIN_ROUTES = [
  route({
    method: "GET",
    path: "/users",
    summary: "The users",
    access: "admin",
    output: z.object({ users: z.array(principalSchema) }),
    handle: async ({ service }) => ({ users: await listed(service, "user") }),
  }),

  route({
    method: "POST",
    path: "/users",
    summary: "Add a user",
    access: "admin",
    input: fields({ name, password, ...grant }),
    output: done,
    status: 201,
    handle: ({ service, actor, input }) =>
      createUser(actor, service.project(), input).then(() => DONE),
  }),

  route({
    method: "PUT",
    path: "/users/:name",
    summary: "Replace a user's role and row policies",
    access: "admin",
    input: fields({ name, ...grant }),
    output: done,
    handle: ({ service, actor, input: { name, ...given } }) =>
      changeGrant(actor, service.project(), name, given).then(() => DONE),
  }),

  route({
    method: "PUT",
    path: "/users/:name/password",
    summary: "Give a user a new password, which ends their sessions",
    access: "admin",
    input: fields({ name, password }),
    output: done,
    handle: ({ actor, input }) =>
      changePassword(actor, input.name, input.password).then(() => DONE),
  }),

  route({
    method: "DELETE",
    path: "/users/:name",
    summary: "Remove a user",
    access: "admin",
    input: fields({ name }),
    output: done,
    handle: ({ actor, input }) => removePrincipal(actor, "user", input.name).then(() => DONE),
  }),

  route({
    method: "GET",
    path: "/tokens",
    summary: "The tokens, without their secrets",
    access: "admin",
    output: z.object({ tokens: z.array(principalSchema) }),
    handle: async ({ service }) => ({ tokens: await listed(service, "token") }),
  }),

  route({
    method: "POST",
    path: "/tokens",
    summary: "Make a token, which is shown only this once",
    access: "admin",
    input: fields({
      name,
      ...grant,
      expires: duration.optional().describe("Such as 90d. Default: never."),
    }),
    output: z.object({ token: z.string() }),
    status: 201,
    handle: async ({ service, actor, input: { expires, ...given } }) => ({
      token: await createToken(actor, service.project(), { ...given, seconds: expires }),
    }),
  }),

  route({
    method: "DELETE",
    path: "/tokens/:name",
    summary: "Revoke a token",
    access: "admin",
    input: fields({ name }),
    output: done,
    handle: ({ actor, input }) => removePrincipal(actor, "token", input.name).then(() => DONE),
  }),

  route({
    method: "GET",
    path: "/audit",
    summary: "The audit log, newest first",
    access: "admin",
    input: fields({ who: name.optional(), limit: whole(1, 100_000).default(100) }),
    output: z.object({
      entries: z.array(auditSchema),
    }),
    async handle({ service, gate, input: { who, limit } }) {
      await gate.writeAudit();
      const condition = who === undefined ? "true" : `who = ${literal(who)}`;
      const entries = await service.store.read((reader) =>
        readRecords(reader, AUDIT, condition, limit),
      );
      return { entries: entries.map((entry) => ({ ...entry, at: shownTime(service, entry.at) })) };
    },
  }),
];

export const ACCESS_ROUTES = [...OWN_ROUTES, ...ADMIN_ROUTES];
