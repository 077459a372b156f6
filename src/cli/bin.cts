#!/usr/bin/env node
// Each running statement takes one of Node's threads, and four are too few for a server. Their number
// is fixed before an ES module's first line runs, so the command starts in CommonJS.
process.env.UV_THREADPOOL_SIZE ??= "16";
// It is main.ts, as scripts/bundle-command.ts has joined it with all that it imports.
const BUNDLED_MAIN = "../../command/main.js";
void import(BUNDLED_MAIN);
