// Fails if an import points up the layers, or if an engine's own code is used above its interface.
import { readFileSync } from "node:fs";
import { posix } from "node:path";
import { globSync } from "tinyglobby";

/** Top to bottom. A file may import from its own layer and from those below it. */
const LAYERS = [
  "cli",
  "index",
  "server",
  "schedule",
  "app",
  "catalog",
  "export",
  "output",
  "boards",
  "build",
  "metrics",
  "ingest",
  "control",
  "notify",
  "connections",
  "warehouse",
  "engine",
  "project",
  "sql",
  "simulate",
  "support",
];

const IMPORT = /(?:from|import)\s*\(?\s*"([^"]+)"/g;

function layerOf(path: string): string {
  const [root, name = ""] = path.replace(/\.[jt]s$/, "").split("/");
  // A pack's only code is its simulator.
  return root === "packs" ? "simulate" : name;
}

function faultOf(file: string, specifier: string): string | undefined {
  const target = specifier.startsWith(".") ? posix.join(posix.dirname(file), specifier) : specifier;
  const isEngineCode = /^(src\/engine\/(duckdb|trino)|@duckdb)\//.test(target);
  if (isEngineCode && !file.startsWith("src/engine/")) {
    return "reaches past the engine interface";
  }
  if (!specifier.startsWith(".")) {
    return undefined;
  }
  const own = LAYERS.indexOf(layerOf(file));
  const other = LAYERS.indexOf(layerOf(target));
  if (own < 0 || other < 0) {
    return "involves a folder that is no layer";
  }
  return other < own ? `points up, from ${LAYERS[own]} to ${LAYERS[other]}` : undefined;
}

const files = globSync(["src/**/*.ts", "packs/**/*.ts", "!**/*.test.ts"]);
for (const file of files) {
  for (const [, specifier = ""] of readFileSync(file, "utf8").matchAll(IMPORT)) {
    const fault = faultOf(file, specifier);
    if (fault) {
      console.error(`${file}: the import of ${specifier} ${fault}.`);
      process.exitCode = 1;
    }
  }
}
if (!process.exitCode) {
  console.log(`Imports point down in all ${files.length} files.`);
}
