import { promisify } from "node:util";
import { gzip } from "node:zlib";
import type { FastifyReply, FastifyRequest } from "fastify";

/** A shorter answer fits into a few packets anyway. No answer that holds a token is this long. */
const LEAST_CHARACTERS = 4096;

const gzipped = promisify(gzip);

/** Rows in JSON shrink to about a tenth, which a phone notices. */
export async function compressJson(request: FastifyRequest, reply: FastifyReply, body: unknown) {
  const isLong = typeof body === "string" && body.length >= LEAST_CHARACTERS;
  if (!isLong || !/\bgzip(?!;q=0(,|$))/.test(request.headers["accept-encoding"] ?? "")) {
    return body;
  }
  reply.header("content-encoding", "gzip");
  return gzipped(body);
}
