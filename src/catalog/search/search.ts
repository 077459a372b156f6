// Finds what has all of some words. It looks for parts of texts, since Chinese has no spaces to index
// by, and since reading every text of a large project takes less time than building an index.
import type { Project } from "../../project/project.js";
import { sum, unique } from "../../support/collections.js";
import { usageError } from "../../support/problem.js";
import type { Asset, AssetKind } from "../lineage/assets.js";
import { type Described, describe } from "../lineage/lineage.js";
import { type Entry, entriesOf, fold, type Part, type Text, WEIGHTS } from "./entries.js";

export const USUAL_LIMIT = 30;
const MOST_WORDS = 12;
const EXCERPT = { before: 30, length: 100 };
const FITS = { whole: 1, start: 0.6, middle: 0.2 };
const HAN = /\p{Script=Han}/u;
const LETTER = /[a-z\d]/;

/** What is sought most often comes first among equals. */
const STANDING: Partial<Record<AssetKind, number>> = {
  metric: 1.3,
  table: 1.2,
  board: 1.2,
  column: 0.8,
};

export interface SearchOptions {
  kind?: AssetKind | undefined;
  limit?: number | undefined;
}

export interface Found extends Described {
  /** The text that matched best. */
  match: { in: Part; text: string; line?: number | undefined };
}

export interface SearchResult {
  /** Before the limit. */
  total: number;
  found: Found[];
}

interface Match {
  text: Text;
  word: string;
  score: number;
}

interface Hit {
  entry: Entry;
  best: Match;
  score: number;
}

export function search(project: Project, typed: string, options: SearchOptions = {}): SearchResult {
  const { kind, limit = USUAL_LIMIT } = options;
  const phrase = fold(typed).trim();
  const words = unique(phrase.split(/[\s.,、]+/).filter(Boolean));
  if (words.length === 0 || words.length > MOST_WORDS) {
    const remedy = "Give a few words, such as: signed 及时.";
    throw usageError({ cause: `A search takes from 1 to ${MOST_WORDS} words.`, remedy });
  }
  const entries = entriesOf(project).filter(({ asset }) => !kind || asset.kind === kind);
  let hits = hitsAmong(entries, words, phrase, 0);
  const cut = hits.length === 0 ? unique(words.flatMap(cutChinese)).slice(0, MOST_WORDS) : [];
  // The cuts are a guess, so up to half of the words that they make may be missing.
  const mostMissing = Math.min(cut.length - words.length, Math.floor(cut.length / 2));
  for (let missing = 0; hits.length === 0 && missing <= mostMissing; missing += 1) {
    hits = hitsAmong(entries, cut, phrase, missing);
  }
  hits.sort(
    (one, other) => other.score - one.score || compareAssets(one.entry.asset, other.entry.asset),
  );
  return { total: hits.length, found: hits.slice(0, limit).map(foundOf) };
}

/** What more is made from is more likely the one that is meant. */
function compareAssets(one: Asset, other: Asset): number {
  return other.outputs.length - one.outputs.length || (one.name < other.name ? -1 : 1);
}

/** Several Chinese words may have been typed as one. */
function cutChinese(word: string): string[] {
  const cut = () => [...new Intl.Segmenter("zh", { granularity: "word" }).segment(word)];
  return HAN.test(word) ? cut().map(({ segment }) => segment) : [word];
}

function hitsAmong(
  entries: readonly Entry[],
  words: readonly string[],
  phrase: string,
  mayMiss: number,
): Hit[] {
  const stems = words.map((word) => word.replace(/(?<=[a-z]{2}[a-rt-z])s$/, ""));
  return entries.flatMap((entry) => {
    const matches: Match[] = [];
    for (const [at, stem] of stems.entries()) {
      const match = bestMatch(entry, stem);
      if (match) {
        matches.push(match);
      } else if (at + 1 - matches.length > mayMiss) {
        return [];
      }
    }
    const [best] = matches.filter(({ text }) => text.part !== "context").sort(byScore);
    const whole = words.length > 1 ? (bestMatch(entry, phrase)?.score ?? 0) : 0;
    const isNamed = entry.asset.name.toLowerCase() === phrase;
    const score = sum(matches.map((match) => match.score)) + whole + (isNamed ? 100 : 0);
    return best ? [{ entry, best, score: score * standingOf(entry.asset) }] : [];
  });
}

function byScore(one: Match, other: Match): number {
  return other.score - one.score;
}

/** A column as it was received is mostly an echo of the one in `dwd`. */
function standingOf({ kind, name }: Asset): number {
  const isRaw = name.startsWith("ods.") || name.startsWith("feeds.");
  return (STANDING[kind] ?? 1) * (isRaw ? 0.5 : 1);
}

function bestMatch({ texts }: Entry, word: string): Match | undefined {
  let best: Match | undefined;
  for (const text of texts) {
    const score = WEIGHTS[text.part] * fitOf(text.folded, word);
    if (score > (best?.score ?? 0)) {
      best = { text, word, score };
    }
  }
  return best;
}

/** A whole word fits better than its start or middle, and all the better the less else is said. */
function fitOf(text: string, word: string): number {
  let fit = 0;
  for (let at = text.indexOf(word); at >= 0 && fit < FITS.whole; at = text.indexOf(word, at + 1)) {
    const end = at + word.length + (text[at + word.length] === "s" ? 1 : 0);
    const isLatin = LETTER.test(word);
    const starts = !isLatin || !LETTER.test(text[at - 1] ?? "");
    const ends = !isLatin || !LETTER.test(text[end] ?? "");
    const fromStart = ends ? FITS.whole : FITS.start;
    fit = Math.max(fit, starts ? fromStart : FITS.middle);
  }
  return fit * (1 + word.length / Math.max(text.length, 1));
}

function foundOf({ entry: { asset, label }, best: { text, word } }: Hit): Found {
  const lines = text.written.split("\n");
  const at = lines.findIndex((line) => fold(line).includes(word));
  const line = lines[at]?.trim() ?? "";
  const start =
    line.length > EXCERPT.length ? Math.max(0, fold(line).indexOf(word) - EXCERPT.before) : 0;
  const end = start + EXCERPT.length;
  const excerpt = `${start > 0 ? "…" : ""}${line.slice(start, end)}${end < line.length ? "…" : ""}`;
  // Only a model's lines are numbered as in its file.
  const number =
    text.part === "sql" && asset.kind === "table" && lines.length > 1 ? at + 1 : undefined;
  return { ...describe(asset), label, match: { in: text.part, text: excerpt, line: number } };
}
