import type { FileScanner } from "../../../engine/engine.js";
import type { ScannedFile } from "../../../engine/flat-file.js";
import { groupBy } from "../../../support/collections.js";
import { looseName } from "../../headers.js";

interface Key {
  header: string;
  column: string;
}

type Spellings = readonly [Key, ...Key[]];

/**
 * Makes one column of keys that differ only in case or spacing. They stay apart if a record gives
 * them different values, as in formats where `t` and `T` are two things.
 */
export async function withSpellingsJoined(
  scanner: FileScanner,
  file: ScannedFile,
): Promise<ScannedFile> {
  const keys = file.headers.map((header, at) => ({ header, column: `c${at}` }));
  const groups = groupBy(keys, ({ header }) => looseName(header) || header);
  const doubtful = groups.filter((group) => group.length > 1);
  if (doubtful.length === 0) {
    return file;
  }
  const tests = doubtful.map((group, at) => `bool_or(${disagreement(group)}) as clash_${at}`);
  const [found] = await scanner.query(`select ${tests.join(", ")} from (${file.sql}) as records`);
  const clashing = doubtful.filter((_, at) => found?.[`clash_${at}`] === true);
  const columns = groups
    .flatMap((group): Spellings[] =>
      clashing.includes(group) ? group.map((key) => [key]) : [group],
    )
    .sort(([one], [other]) => keys.indexOf(one) - keys.indexOf(other));
  const values = columns.map((group, at) => `${firstValue(group)} as c${at}`);
  return {
    headers: columns.map(([{ header }]) => header),
    sql: `select _line, _damage, _text, ${values.join(", ")} from (${file.sql}) as records`,
  };
}

function firstValue(group: Spellings): string {
  const columns = group.map(({ column }) => `records.${column}`);
  return `coalesce(${columns.join(", ")}, null)`;
}

function disagreement(group: Spellings): string {
  return group.map(({ column }) => `records.${column} <> ${firstValue(group)}`).join(" or ");
}
