// A project's YAML file adapts a pack's of the same name: its keys are laid over the pack's.
import type { z } from "zod";
import { groupBy } from "../support/collections.js";
import type { Problem } from "../support/problem.js";
import { definedTwice, hasPlainName, type TextFile } from "./folders.js";
import { type Locate, parseYaml, validate, type YamlFile } from "./yaml-file.js";

/** The files of one name, merged but not yet checked. */
export interface Layered extends Pick<YamlFile, "data" | "at"> {
  name: string;
  files: [TextFile, ...TextFile[]];
  isReadable: boolean;
}

export function layFiles(
  what: string,
  files: readonly TextFile[],
  problems: Problem[],
  layOver: (below: unknown, above: unknown) => unknown = (below, above) => merge(below, above),
): Layered[] {
  const named = files.filter((file) => hasPlainName(file, problems));
  return groupBy(named, (file) => file.name).map((layers) => {
    const [{ name, label }] = layers;
    for (const [one, other] of groupBy(layers, (file) => file.pack?.name)) {
      if (other) {
        problems.push(definedTwice(`The ${what} "${name}"`, one, other));
      }
    }
    const parsed = layers.flatMap(
      (file) => parseYaml(file.text, { file: file.label, line: 1 }, problems) ?? [],
    );
    const at: Locate = (...path) => {
      const writer = parsed.findLast((file) => file.has(path)) ?? parsed.at(-1);
      return writer?.at(...path) ?? { file: label };
    };
    const data = parsed.map((file) => file.data).reduce(layOver, {});
    return { name, files: layers, data, at, isReadable: parsed.length === layers.length };
  });
}

export type Named<File> = File & { name: string; at: Locate };

/** Those that fit the schema, once they are merged. */
export function loadLayered<File extends object>(
  what: string,
  schema: z.ZodType<File>,
  files: readonly TextFile[],
  problems: Problem[],
): Named<File>[] {
  return layFiles(what, files, problems).flatMap((layered) => {
    const file = layered.isReadable ? validate(schema, layered, problems) : undefined;
    return file ? [{ ...file, name: layered.name, at: layered.at }] : [];
  });
}

export function isMapping(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** `combine` decides a key that both have. `null` removes a key. */
export function merge(
  below: unknown,
  above: unknown,
  combine = (_lower: unknown, upper: unknown, _key: string) => upper,
): unknown {
  if (!isMapping(below) || !isMapping(above)) {
    return above;
  }
  const merged = new Map(Object.entries(below));
  for (const [key, value] of Object.entries(above)) {
    if (value === null) {
      merged.delete(key);
    } else {
      merged.set(key, merged.has(key) ? combine(merged.get(key), value, key) : value);
    }
  }
  return Object.fromEntries(merged);
}
