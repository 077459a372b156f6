// The web app's own files. They hold no data, so anyone may fetch them.
import { join } from "node:path";
import fastifyStatic from "@fastify/static";
import type { FastifyInstance } from "fastify";
import { PACKAGE_FOLDER } from "../support/package.js";

/** The addresses under which the one page is served. It reads the rest of the address itself. */
const PAGES = [
  "/",
  "/boards/*",
  "/explore",
  "/dictionary",
  "/dictionary/*",
  "/console",
  "/console/*",
];

/** Nothing comes from elsewhere, and no text can become a script. The SQL editor sets its own styles. */
const POLICY = [
  "default-src 'self'",
  "style-src 'self' 'unsafe-inline'",
  "object-src 'none'",
  "base-uri 'none'",
  "form-action 'self'",
  "frame-ancestors 'none'",
].join("; ");

export async function servePages(scope: FastifyInstance): Promise<void> {
  const root = join(PACKAGE_FOLDER, "dist/web");
  await scope.register(fastifyStatic, { root, serve: false, preCompressed: true });
  const config = { access: "anyone" } as const;
  for (const url of PAGES) {
    scope.get(url, { config }, (_request, reply) =>
      reply.header("content-security-policy", POLICY).sendFile("index.html"),
    );
  }
  // Their names change with their content.
  scope.get<{ Params: { name: string } }>("/assets/:name", { config }, ({ params }, reply) =>
    reply.sendFile(params.name, join(root, "assets"), { immutable: true, maxAge: "365d" }),
  );
}
