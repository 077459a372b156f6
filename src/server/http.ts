// Puts the routes on HTTP: who is calling, may they, is the input sound, and what is noted of it.
import Fastify, { type FastifyInstance, type FastifyReply, type FastifyRequest } from "fastify";
import type { z } from "zod";
import type { Principal } from "../control/access.js";
import { fields } from "../project/schemas/common.js";
import { explainIssue } from "../project/schemas/issues.js";
import {
  describeProblem,
  problemsIn,
  Refused,
  Stopped,
  TallyhouseError,
  usageError,
} from "../support/problem.js";
import { compressJson } from "./compress.js";
import { failureOf, MOST_BODY_BYTES } from "./errors.js";
import { servePages } from "./pages.js";
import {
  type Access,
  BASE_PATH,
  hasJsonBody,
  type Parts,
  Payload,
  type Route,
  whyForbidden,
} from "./route.js";

declare module "fastify" {
  interface FastifyContextConfig {
    access?: Access;
    isAudited?: boolean | undefined;
  }
  interface FastifyRequest {
    caller: Principal | undefined;
  }
}

const RECEIVE_MILLISECONDS = 30_000;
/** Longer than a proxy keeps its own side open, so that it never writes into a closed connection. */
const KEEP_ALIVE_MILLISECONDS = 75_000;

const HEADERS = {
  "cache-control": "no-store",
  "x-content-type-options": "nosniff",
  "content-security-policy": "default-src 'none'; frame-ancestors 'none'",
};

const GONE = new Stopped({ cause: "The client has gone.", remedy: "Ask again." });

export function createHttp(routes: readonly Route[], parts: Parts): FastifyInstance {
  const { service, gate, meters } = parts;
  const { proxies } = service.project().server;

  function answerError(error: unknown, request: FastifyRequest, reply: FastifyReply): void {
    const { status, headers, body } = failureOf(error);
    if (status === 500) {
      service.log(
        "error",
        `${nameOf(request)} failed. ${problemsIn(error).map(describeProblem).join(" ")}`,
      );
    }
    reply.code(status).headers(headers).send(body);
  }

  const http = Fastify({
    bodyLimit: MOST_BODY_BYTES,
    requestTimeout: RECEIVE_MILLISECONDS,
    keepAliveTimeout: KEEP_ALIVE_MILLISECONDS,
    trustProxy: proxies.length > 0 && proxies,
    exposeHeadRoutes: false,
    routerOptions: { maxParamLength: 1000 },
    frameworkErrors: answerError,
  });
  http.decorateRequest("caller", undefined);
  http.removeContentTypeParser("text/plain");
  http.setErrorHandler(answerError);
  http.setNotFoundHandler(async ({ method, url }) => {
    const cause = `There is no route ${method} ${url.split("?")[0]}.`;
    throw new Refused("missing", { cause, remedy: `${BASE_PATH}/openapi.json lists them.` });
  });

  http.addHook("onRoute", ({ url, config }) => {
    if (!config?.access) {
      throw new Error(`${url} does not say who may call it`);
    }
  });
  // Before any of the body is read.
  http.addHook("onRequest", async (request, reply) => {
    reply.headers(HEADERS);
    const { access = "signed in" } = request.routeOptions.config;
    if (access !== "anyone") {
      request.caller = await gate.identify(tokenOf(request), request.ip);
      const problem = whyForbidden(access, request.caller);
      if (problem) {
        throw new Refused("forbidden", problem);
      }
    }
  });
  // Before the answer leaves, so that a client who hangs up early is on record too.
  http.addHook("onSend", async (request, reply) => {
    meters.countRequest(nameOf(request), reply.statusCode, reply.elapsedTime / 1000);
    noteCall(parts, request, reply);
  });

  http.addHook("onSend", compressJson);

  void http.register(servePages);
  for (const own of routes) {
    const { method, path, access, isAudited } = own;
    const handler = (request: FastifyRequest, reply: FastifyReply) =>
      handle(own, parts, request, reply);
    void http.register(async (scope) => {
      if (own.takesRows) {
        scope.removeAllContentTypeParsers();
        scope.addContentTypeParser("*", (_request, _body, leaveUnread) => leaveUnread(null));
      }
      scope.route({ method, url: BASE_PATH + path, config: { access, isAudited }, handler });
    });
  }
  return http;
}

function nameOf({ method, routeOptions: { url } }: FastifyRequest): string {
  if (url === undefined) {
    return "unknown";
  }
  return url.startsWith(BASE_PATH) ? `${method} ${url.slice(BASE_PATH.length)}` : "page";
}

function tokenOf({ headers }: FastifyRequest): string {
  return /^Bearer +(\S+)$/i.exec(headers.authorization ?? "")?.[1] ?? "";
}

function noteCall({ gate }: Parts, request: FastifyRequest, reply: FastifyReply): void {
  const { caller, ip, params, query, body } = request;
  const { access, isAudited } = request.routeOptions.config;
  const isRefused =
    reply.statusCode === 403 || (reply.statusCode === 401 && tokenOf(request) !== "");
  const isNoted = (caller && isAudited) || reply.hasHeader("content-disposition") || isRefused;
  if (isNoted && access !== "anyone") {
    // Only the bodies of audited routes are known to hold no password.
    const given = caller ? Object.assign({}, params, query, isAudited ? body : {}) : {};
    const detail = Object.keys(given).length > 0 ? JSON.stringify(given) : "";
    const outcome = reply.statusCode < 400 ? "done" : "failed";
    const action = nameOf(request);
    gate.note({
      who: caller?.name ?? null,
      address: ip,
      action,
      detail,
      outcome: isRefused ? "refused" : outcome,
    });
  }
}

async function handle(own: Route, parts: Parts, request: FastifyRequest, reply: FastifyReply) {
  const { caller, ip: address } = request;
  const { store, now } = parts.service;
  const departure = new AbortController();
  reply.raw.once("close", () => departure.abort(GONE));
  const outcome = await own.handle({
    ...parts,
    input: inputOf(own, request),
    body: request.raw,
    caller,
    token: tokenOf(request),
    actor: { store, who: caller?.name ?? "", address, now: now() },
    signal: departure.signal,
  });
  reply.code(own.status ?? 200);
  return outcome instanceof Payload ? reply.headers(outcome.headers).send(outcome.body) : outcome;
}

function withoutSecret(issue: z.core.$ZodIssue): z.core.$ZodIssue {
  const isSecret = ["password", "current"].includes(String(issue.path[0]));
  return isSecret && issue.input !== undefined ? ({ ...issue, input: "…" } as typeof issue) : issue;
}

function inputOf(own: Route, { params, query, body, headers }: FastifyRequest): unknown {
  const [stray] = hasJsonBody(own) ? Object.keys(query ?? {}) : [];
  const given = hasJsonBody(own) ? (body ?? {}) : query;
  if (stray !== undefined || typeof given !== "object" || Array.isArray(given)) {
    const cause =
      stray === undefined ? "The body is no JSON object." : `"${stray}" is in the address.`;
    throw usageError({ cause, remedy: "Give this route its input as a JSON object in the body." });
  }
  const named = (own.takesRows?.headers ?? []).filter((name) => name in headers);
  const inHeaders = Object.fromEntries(named.map((name) => [name, headers[name]]));
  const result = (own.input ?? fields({})).safeParse(Object.assign({}, given, inHeaders, params), {
    reportInput: true,
  });
  if (!result.success) {
    const mistakes = result.error.issues.flatMap((issue) => explainIssue(withoutSecret(issue)));
    throw new TallyhouseError(
      "usage",
      mistakes.map(({ cause, remedy }) => ({ cause, remedy })),
    );
  }
  return result.data;
}
