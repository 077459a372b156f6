// Users and tokens. Each change is audited in the commit that makes it.
import {
  AUDIT,
  type Grant,
  isRestricted,
  PRINCIPALS,
  type Principal,
  SESSIONS,
} from "../../control/access.js";
import type { Store } from "../../control/store.js";
import type { Reader, Writer } from "../../engine/engine.js";
import type { Project } from "../../project/project.js";
import { literal } from "../../sql/quote.js";
import { namesOf } from "../../sql/types.js";
import { isGrain } from "../../support/grains.js";
import { Refused, usageError } from "../../support/problem.js";
import { suggest } from "../../support/words.js";
import { addRecords, putRecords, readRecords, removeRecords } from "../../warehouse/records.js";
import { digestPassword, digestToken, newToken } from "./secrets.js";

const NAME = /^[\p{L}\p{N}][\p{L}\p{N}_.@+-]{0,99}$/u;
const SHORTEST_PASSWORD = 10;

/** Who is making a change, and when. */
export interface Actor {
  store: Store;
  who: string;
  address: string | null;
  now: number;
}

type Kind = Principal["kind"];

export function listPrincipals(reader: Reader, kind: Kind): Promise<Principal[]> {
  return readRecords(reader, PRINCIPALS, `kind = ${literal(kind)}`);
}

/** Gives the token, which is not kept and cannot be shown again. */
export async function createToken(
  actor: Actor,
  project: Project,
  { name, seconds, ...grant }: Grant & { name: string; seconds?: number | undefined },
): Promise<string> {
  if (seconds === 0) {
    throw usageError({ cause: "The token would expire at once.", remedy: "Give it more time." });
  }
  const token = newToken();
  const expiresAt = seconds === undefined ? null : actor.now + seconds * 1000;
  await add(actor, project, {
    ...grant,
    name,
    kind: "token",
    digest: digestToken(token),
    expiresAt,
  });
  return token;
}

export async function createUser(
  actor: Actor,
  project: Project,
  { password, ...user }: Grant & { name: string; password: string },
): Promise<void> {
  const digest = await digestPassword(soundPassword(password));
  await add(actor, project, { ...user, kind: "user", digest, expiresAt: null });
}

async function add(actor: Actor, project: Project, given: Omit<Principal, "createdAt">) {
  const { name, kind } = given;
  if (!NAME.test(name)) {
    const remedy = "Use up to 100 letters, digits and _ . @ + -.";
    throw usageError({ cause: `"${name}" cannot name a ${kind}.`, remedy });
  }
  requireSound(project, given);
  await actor.store.write(async (writer) => {
    const [taken] = await readRecords(writer, PRINCIPALS, `lower(name) = lower(${literal(name)})`);
    if (taken) {
      const remedy = "Choose another name, or remove that one first.";
      throw new Refused("conflict", {
        cause: `There is a ${taken.kind} ${taken.name} already.`,
        remedy,
      });
    }
    await addRecords(writer, PRINCIPALS, [{ ...given, createdAt: actor.now }]);
    await audit(writer, actor, `add ${kind}`, `${name}: ${describeGrant(given)}`);
  });
}

/** The grant takes the place of the whole earlier one, at once and also in open sessions. */
export async function changeGrant(actor: Actor, project: Project, name: string, grant: Grant) {
  requireSound(project, grant);
  await actor.store.write(async (writer) => {
    await putRecords(writer, PRINCIPALS, [{ ...(await find(writer, "user", name)), ...grant }]);
    await audit(writer, actor, "change user", `${name}: ${describeGrant(grant)}`);
  });
}

/** Signs the user out everywhere. */
export async function changePassword(actor: Actor, name: string, password: string) {
  const digest = await digestPassword(soundPassword(password));
  await actor.store.write(async (writer) => {
    const user = await find(writer, "user", name);
    await putRecords(writer, PRINCIPALS, [{ ...user, digest }]);
    await writer.remove(SESSIONS.name, `name = ${literal(user.name)}`);
    await audit(writer, actor, "change password", name);
  });
}

export function removePrincipal(actor: Actor, kind: Kind, name: string): Promise<void> {
  return actor.store.write(async (writer) => {
    const found = await find(writer, kind, name);
    await removeRecords(writer, PRINCIPALS, [found.name]);
    await writer.remove(SESSIONS.name, `name = ${literal(found.name)}`);
    await audit(writer, actor, `remove ${kind}`, name);
  });
}

async function find(reader: Reader, kind: Kind, name: string): Promise<Principal> {
  const all = await listPrincipals(reader, kind);
  const found = all.find((one) => one.name.toLowerCase() === name.toLowerCase());
  if (!found) {
    const remedy = suggest(name, namesOf(all), `"tallyhouse ${kind} list" lists them.`);
    throw new Refused("missing", { cause: `There is no ${kind} "${name}".`, remedy });
  }
  return found;
}

function soundPassword(password: string): string {
  if ([...password].length < SHORTEST_PASSWORD) {
    const remedy = `Choose one of at least ${SHORTEST_PASSWORD} characters.`;
    throw usageError({ cause: "The password is too short.", remedy });
  }
  return password;
}

function requireSound({ policies }: Project, grant: Grant): void {
  if (isRestricted(grant) && (grant.role === "admin" || grant.role === "loader")) {
    const cause = `The role ${grant.role} cannot be limited to some rows.`;
    throw usageError({ cause, remedy: "Choose viewer or analyst." });
  }
  const empty = Object.keys(grant.where).find((name) => grant.where[name]?.length === 0);
  if (empty !== undefined) {
    throw usageError({
      cause: `"${empty}" has no values.`,
      remedy: "Name those that may be seen.",
    });
  }
  const grain = Object.keys(grant.where).find(isGrain);
  if (grain) {
    throw usageError({ cause: `"${grain}" is a time grain.`, remedy: "Name a dimension." });
  }
  const unknown = grant.policies.find((name) => !namesOf(policies).includes(name));
  if (unknown !== undefined) {
    const remedy = suggest(unknown, namesOf(policies), "Define it in tallyhouse.yaml.");
    throw usageError({ cause: `There is no policy "${unknown}".`, remedy });
  }
}

/** Empty if there are none. */
export function describeLimits({ where, policies }: Grant): string {
  const fixed = Object.entries(where).map(([name, values]) => `${name}=${values.join(",")}`);
  return [...fixed, ...policies.map((name) => `policy ${name}`)].join("; ");
}

function describeGrant(grant: Grant): string {
  return [grant.role, describeLimits(grant)].filter(Boolean).join("; ");
}

export function audit(
  writer: Writer,
  { who, address, now }: Actor,
  action: string,
  detail: string,
) {
  return addRecords(writer, AUDIT, [{ at: now, who, address, action, detail, outcome: "done" }]);
}
