// Edits single texts of a YAML file in place, so that its comments and layout stay.
import { isMap, isScalar, isSeq, parseDocument, type Scalar } from "yaml";

export interface Spot {
  /** The keys that lead to it, and for a key also itself. Positions in lists are left out. */
  path: string[];
  isKey: boolean;
}

export type Rewrite = (text: string, spot: Spot) => string;

export function rewriteYaml(yaml: string, rewrite: Rewrite): string {
  let [result, done] = ["", 0];
  for (const [scalar, spot] of scalarsIn(parseDocument(yaml).contents, [])) {
    const [start = 0, end = 0] = scalar.range ?? [];
    result += yaml.slice(done, start) + rewritten(scalar, yaml.slice(start, end), spot, rewrite);
    done = end;
  }
  return result + yaml.slice(done);
}

function rewritten(scalar: Scalar, source: string, spot: Spot, rewrite: Rewrite): string {
  if (scalar.type === "PLAIN") {
    const text = rewrite(source, spot);
    // A digest may happen to read as a number.
    return text !== source && !Number.isNaN(Number(text)) ? JSON.stringify(text) : text;
  }
  if (scalar.type === "BLOCK_LITERAL" || scalar.type === "BLOCK_FOLDED") {
    const [, opening = "", body = "", ending = ""] = /^(.*\s*)([\s\S]*?)(\s*)$/.exec(source) ?? [];
    return opening + rewrite(body, spot) + ending;
  }
  const text = rewrite(String(scalar.value), spot);
  return text === scalar.value ? source : JSON.stringify(text);
}

/** In the order of the text. */
function* scalarsIn(node: unknown, path: string[], isKey = false): Generator<[Scalar, Spot]> {
  if (isScalar(node)) {
    yield [node, { path, isKey }];
  } else if (isSeq(node)) {
    for (const item of node.items) {
      yield* scalarsIn(item, path);
    }
  } else if (isMap(node)) {
    for (const { key, value } of node.items) {
      const inner = [...path, String(isScalar(key) ? key.value : key)];
      yield* scalarsIn(key, inner, true);
      yield* scalarsIn(value, inner);
    }
  }
}
