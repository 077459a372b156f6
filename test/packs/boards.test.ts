// A pack's tile that does not fit is hidden without a word, so only a test can find it.
import { expect, test } from "vitest";
import type { Viewer } from "../../src/app/access/policies.js";
import { boardsFor } from "../../src/app/boards.js";
import { metricCatalog } from "../../src/app/catalog.js";
import { simulatedPacks } from "../../src/app/simulate.js";
import { loadSoundProject } from "../../src/app/workspace.js";
import { TIME } from "../../src/boards/question.js";
import type { Project } from "../../src/project/project.js";
import type { BoardFile, Tile } from "../../src/project/schemas/board.js";
import { unique } from "../../src/support/collections.js";
import { isGrain } from "../../src/support/grains.js";
import { projectFor } from "../support/cases.js";

const VIEWER: Viewer = { name: "reader", role: "viewer", where: {}, policies: [] };

/** The web app writes these as signs, in any language. */
const SIGNED_UNITS = ["rate", "money"];

function isBilingual({ en, zh }: BoardFile["title"]): boolean {
  return Boolean(en && zh);
}

/** The web app composes `origin_city` from `origin` and `city`. */
function hasWord({ words: { names } }: Project, name: string): boolean {
  const parts = name.split("_");
  const halves = parts.map((_, at) => [parts.slice(0, at).join("_"), parts.slice(at).join("_")]);
  return [[name], ...halves].some((pieces) => pieces.every((piece) => names[piece]?.zh));
}

function namesShownBy({ subject, filters, tiles }: BoardFile): string[] {
  // The floor is a drawing, and has no headers.
  const headed = tiles.filter(({ show }) => show !== "floor");
  const ofTiles = headed.flatMap(({ by, across, columns }) => [by, across ?? [], columns].flat());
  return [subject ?? [], filters, ofTiles].flat().filter((name) => name !== TIME && !isGrain(name));
}

function figuresOf(boards: readonly { name: string; tiles: Tile[] }[]) {
  return boards.map(({ name, tiles }) => [name, tiles.map(({ metrics }) => metrics)]);
}

// Each pack stands alone, so that none leans on the words of a pack that it does not require.
test.each(simulatedPacks())("the boards of %s are whole, in both languages", async (pack) => {
  const warehouse = projectFor({ pack });
  await warehouse.deliver();
  const workspace = { folder: warehouse.folder };
  const project = await loadSoundProject(workspace);
  const catalog = await metricCatalog(workspace, VIEWER);
  const { boards, words } = project;
  expect(boards.length).toBeGreaterThan(0);
  expect.soft(figuresOf(boardsFor(project, catalog))).toEqual(figuresOf(boards));

  const titles = boards.flatMap(({ title, description, group, tiles }) =>
    [title, description, group, ...tiles.map((tile) => tile.title)].flatMap((text) => text ?? []),
  );
  const texts = [...titles, ...catalog.map(({ label }) => label)];
  expect.soft(texts.filter((text) => !isBilingual(text))).toEqual([]);

  // Any number on a board opens to its definition, and to a breakdown by any of its dimensions.
  const offered = catalog.flatMap(({ dimensions, domain, subdomain, owner }) =>
    [dimensions, domain ?? [], subdomain ?? [], owner ?? []].flat(),
  );
  const names = unique([...boards.flatMap(namesShownBy), ...offered]);
  expect.soft(names.filter((name) => !hasWord(project, name))).toEqual([]);

  const units = unique(catalog.flatMap(({ unit }) => unit ?? []));
  const written = units.filter((unit) => !SIGNED_UNITS.includes(unit));
  expect.soft(written.filter((unit) => !words.units[unit]?.zh)).toEqual([]);

  // Only the boards that a project adapts have their columns, filters and links checked.
  warehouse.write(
    Object.fromEntries(boards.map(({ name }) => [`boards/${name}.yaml`, "enabled: true"])),
  );
  await warehouse.check();
});
