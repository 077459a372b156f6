// A pack's page is written by hand, but for the parts between <!-- generated: … --> and <!-- end -->.
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { loadSoundProject } from "../../src/app/workspace.js";
import { builtInPacks } from "../../src/project/packs.js";
import type { Project } from "../../src/project/project.js";
import { PACKAGE_FOLDER } from "../../src/support/package.js";
import type { Page } from "./markdown.js";
import { boardList, metricDictionary, tableOverview } from "./pack-sections.js";

function pageOf(pack: string): string {
  return join(PACKAGE_FOLDER, "docs/packs", `${pack}.md`);
}

export function packPages(): Page[] {
  const documented = builtInPacks().filter((pack) => existsSync(pageOf(pack)));
  return documented.map((pack) => ({ path: pageOf(pack), write: () => freshPage(pack) }));
}

async function freshPage(pack: string): Promise<string> {
  const project = await projectWith(pack);
  const sections = {
    boards: boardList(project),
    metrics: metricDictionary(project),
    tables: tableOverview(project),
  };
  return readFileSync(pageOf(pack), "utf8").replace(
    /(<!-- generated: (boards|metrics|tables) -->).*?(<!-- end -->)/gs,
    (_, start: string, name: keyof typeof sections, end: string) =>
      [start, sections[name], end].join("\n\n"),
  );
}

export async function projectWith(pack: string): Promise<Project> {
  const folder = mkdtempSync(join(tmpdir(), "tallyhouse-"));
  try {
    writeFileSync(join(folder, "tallyhouse.yaml"), `packs: [${pack}]`);
    return await loadSoundProject({ folder });
  } finally {
    rmSync(folder, { recursive: true });
  }
}
