// npm run docs: brings the generated parts of the manual up to date.
import { writeFileSync } from "node:fs";
import { packPages } from "./pack-pages.js";
import { referencePages } from "./reference/pages.js";

for (const { path, write } of [...packPages(), ...referencePages()]) {
  writeFileSync(path, await write());
}
