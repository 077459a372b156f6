import { parseTime } from "../support/time.js";
import type { TextFile } from "./folders.js";
import { expectAmong, expectTable, type Loading } from "./loading.js";
import type { LoadedPack } from "./packs.js";
import type { Fixture } from "./project.js";
import { fixturesSchema } from "./schemas/fixture.js";
import { resolveSettings } from "./settings.js";
import { type Locate, parseYaml, validate } from "./yaml-file.js";

/** A later folder's file replaces an earlier one's of the same name. */
export function loadFixtures(
  loading: Loading,
  packs: readonly LoadedPack[],
  files: readonly TextFile[],
): Fixture[] {
  const fixtures: Fixture[] = [];
  for (const { text, label, pack } of new Map(files.map((file) => [file.path, file])).values()) {
    const yaml = parseYaml(text, { file: label, line: 1 }, loading.problems);
    if (!yaml) {
      continue;
    }
    const entries = validate(fixturesSchema, yaml, loading.problems) ?? [];
    for (const [index, fixture] of entries.entries()) {
      expectTable(loading, fixture.model, yaml.at(index, "model"));
      for (const table of Object.keys(fixture.given)) {
        expectTable(loading, table, yaml.at(index, "given", table));
      }
      checkSettings(loading, packs, fixture, (...path) => yaml.at(index, ...path));
      if (fixture.as_of !== undefined && parseTime(fixture.as_of, "UTC") === undefined) {
        loading.problems.push({
          place: yaml.at(index, "as_of"),
          cause: `"${fixture.as_of}" is not a time.`,
          remedy: "Write one such as 2026-03-01 08:00:00.",
        });
      }
      fixtures.push({ ...fixture, pack, place: yaml.at(index) });
    }
  }
  return fixtures;
}

/** They obey the same rules as the project's, and can only change those that exist. */
function checkSettings(
  loading: Loading,
  packs: readonly LoadedPack[],
  fixture: Pick<Fixture, "settings">,
  at: Locate,
): void {
  const unknown = [...flattenSettings(fixture).keys()].filter(
    (name) => !expectAmong(loading, "setting", name, [...loading.settings.keys()], at("settings")),
  );
  if (unknown.length === 0) {
    resolveSettings(packs, fixture.settings, at, loading.problems);
  }
}

export function flattenSettings({ settings }: Pick<Fixture, "settings">) {
  const entries = Object.entries(settings).flatMap(([group, values]) =>
    Object.entries(values).map(([name, value]) => [`${group}.${name}`, value] as const),
  );
  return new Map(entries);
}
