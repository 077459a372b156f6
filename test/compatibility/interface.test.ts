// A line that leaves a snapshot, or changes, may break users' programs and files. A new line is a new
// promise. After judging the difference, take it in with `npx vitest run test/compatibility -u`.
import { expect, test } from "vitest";
import { commandSections } from "../../scripts/docs/reference/commands.js";
import { fileSections } from "../../scripts/docs/reference/files.js";
import { librarySections } from "../../scripts/docs/reference/library.js";
import { packSections } from "../../scripts/docs/reference/packs.js";
import { routeSections } from "../../scripts/docs/reference/routes.js";
import { promisesOf } from "../../scripts/docs/reference/surface.js";

test.each([
  ["commands", commandSections],
  ["files", fileSections],
  ["routes", () => routeSections("all")],
  ["library", librarySections],
  ["packs", packSections],
])("the %s are as promised", async (name, sections) => {
  await expect(promisesOf(await sections())).toMatchFileSnapshot(`interface/${name}.txt`);
});
