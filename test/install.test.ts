// The package as its users get it, outside the checkout. To install from Git, npm clones, builds and
// packs it. test/services/journey.test.ts starts from the packed file.
import { execFile } from "node:child_process";
import { cpSync, existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { scratchFolder } from "./support/engine.js";
import { ROOT } from "./support/project.js";

async function output(folder, program, ...args) {
  return (await promisify(execFile)(program, args, { cwd: folder, maxBuffer: 1 << 26 })).stdout;
}

async function expectWorkingInstall(specifier) {
  const folder = scratchFolder();
  writeFileSync(join(folder, "package.json"), "{}");
  await output(folder, "npm", "install", "--prefer-offline", "--no-audit", specifier);
  const shown = await output(folder, "node_modules/.bin/tallyhouse", "demo", "--no-serve");
  expect(shown).toMatch(/express\.signed[\s\S]*\d{4}-\d\d-\d\d +\d+/);

  const program = `
    import { openProject } from "tallyhouse";
    const rows = await openProject("tallyhouse-demo").metrics({ metrics: ["express.ordered"] });
    process.stdout.write(JSON.stringify(rows));`;
  const ordered = await output(folder, process.execPath, "--input-type=module", "--eval", program);
  const count = 'select count(*) as "express.ordered" from dwd.express_order';
  const options = ["--project", "tallyhouse-demo", "--format", "json"];
  const counted = await output(folder, "node_modules/.bin/tallyhouse", "query", count, ...options);
  expect(JSON.parse(ordered)).toEqual(JSON.parse(counted));
}

/** The working files, committed or not, as a repository without a build. */
async function freshRepository() {
  const folder = scratchFolder();
  const listing = await output(ROOT, "git", "ls-files", "-z", "-co", "--exclude-standard");
  for (const file of listing.split("\0").filter((name) => name && existsSync(join(ROOT, name)))) {
    cpSync(join(ROOT, file), join(folder, file));
  }
  const author = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
  await output(folder, "git", "init");
  await output(folder, "git", "add", ".");
  await output(folder, "git", ...author, "commit", "--message", "Working files");
  return folder;
}

test("installed from a git URL, the command and the library work", async () => {
  await expectWorkingInstall(`git+file://${await freshRepository()}`);
});
