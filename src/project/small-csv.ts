import { parse } from "csv-parse/sync";
import { messageOf, type Place, type Problem } from "../support/problem.js";
import { listed, nearest } from "../support/words.js";
import type { TextFile } from "./folders.js";

export interface CsvRecord {
  /** In the order of the wanted columns, and then of the optional ones. */
  cells: string[];
  place: Place;
}

/** Reads a hand-kept CSV file of the project. Other columns, and rows above the header, are notes. */
export function readSmallCsv(
  file: TextFile,
  wanted: readonly [string, ...string[]],
  problems: Problem[],
  optional: readonly string[] = [],
): CsvRecord[] {
  const lines = file.text.split(/\r\n|\r|\n/);
  const headerIndex = lines.findIndex((line) => wanted.every((one) => namesIn(line).includes(one)));
  const header = lines[headerIndex];
  if (header === undefined) {
    problems.push(missingHeader(file, lines, wanted));
    return [];
  }
  const names = namesIn(header);
  const lacking = optional.filter((name) => !names.includes(name));
  for (const name of names.filter((one) => ![...wanted, ...optional].includes(one))) {
    const meant = nearest(name, lacking);
    if (meant !== undefined) {
      problems.push({
        place: { file: file.label, line: headerIndex + 1 },
        cause: `The column "${name}" would be overlooked.`,
        remedy: `Call it "${meant}", or if it holds notes, "note".`,
      });
    }
  }
  const positions = [...wanted, ...optional].map((name) => names.indexOf(name));
  const records: CsvRecord[] = [];
  try {
    parse(lines.slice(headerIndex + 1).join("\n"), {
      delimiter: /[,;\t|]/.exec(header)?.[0] ?? ",",
      relax_column_count_less: true,
      columns: names.map((_, at) => String(at)),
      skip_empty_lines: true,
      trim: true,
      on_record(record: Record<string, string>, context) {
        const cells = positions.map((at) => record[at] ?? "");
        if (cells.some((cell) => cell !== "")) {
          records.push({
            cells,
            place: { file: file.label, line: headerIndex + 1 + context.lines },
          });
        }
        return null;
      },
    });
  } catch (error) {
    const line = headerIndex + 1 + Number((error as { lines?: number }).lines ?? 0);
    problems.push({
      place: { file: file.label, line },
      cause: `This is not valid CSV (${messageOf(error).split(":")[0]}).`,
      remedy: "Put double quotes around a value that holds the separator or a quote.",
    });
  }
  return records;
}

/** `First Day` is `first_day`. */
function namesIn(header: string): string[] {
  const names = header
    .toLowerCase()
    .replaceAll('"', "")
    .split(/[,;\t|]/);
  return names.map((name) =>
    name
      .normalize("NFKC")
      .trim()
      .replace(/[\s-]+/g, "_"),
  );
}

function missingHeader(file: TextFile, lines: string[], wanted: readonly string[]): Problem {
  const index = lines.findIndex((line) => wanted.some((one) => namesIn(line).includes(one)));
  const partial = lines[index];
  if (partial === undefined) {
    const remedy = `Start the file with the line "${wanted.join(",")}".`;
    return { place: { file: file.label, line: 1 }, cause: "The header is missing.", remedy };
  }
  const lacking = wanted.filter((one) => !namesIn(partial).includes(one));
  return {
    place: { file: file.label, line: index + 1 },
    cause: `The header lacks ${listed(lacking)}.`,
    remedy: `Give the file the columns "${wanted.join(",")}".`,
  };
}
