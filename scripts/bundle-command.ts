// Joins the command's modules into a few files. Node takes about a millisecond to load a module,
// however small, and a run needs over 400. The library stays as the compiler wrote it.
import { join } from "node:path";
import { build } from "vite";
import { PACKAGE_FOLDER } from "../src/support/package.js";

await build({
  root: PACKAGE_FOLDER,
  configFile: false,
  logLevel: "warn",
  // Every run loads these, and they are half of its modules. All other dependencies stay outside.
  ssr: { noExternal: ["zod", "yaml", "@duckdb/node-api"] },
  build: {
    ssr: join(PACKAGE_FOLDER, "dist/src/cli/main.js"),
    outDir: "dist/command",
    target: "node20",
    license: { fileName: "licenses.md" },
  },
});
