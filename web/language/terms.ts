// The project's own names, codes and units in the reader's language.
import type { MetricEntry } from "../../src/app/catalog.js";
import { type Grain, isGrain } from "../../src/support/grains.js";
import type { Cell } from "../api/client.js";
import type { Site } from "../api/site.js";
import { inLanguage, t, type Words } from "./language.js";
import { formatDate } from "./times.js";

const GRAIN_NAMES: Record<Grain | "time", string> = {
  time: t("Time", "时间"),
  hour: t("Hour", "小时"),
  day: t("Day", "日"),
  week: t("Week", "周"),
  month: t("Month", "月"),
  quarter: t("Quarter", "季度"),
  year: t("Year", "年"),
};

/** A code may be called `constructor`. */
export function own<Item>(record: Record<string, Item> | undefined, key: string): Item | undefined {
  return record && Object.hasOwn(record, key) ? record[key] : undefined;
}

export function labelOf({ label, name }: MetricEntry): string {
  return inLanguage(label) ?? name;
}

/** `origin_city` has no word of its own, but `origin` and `city` have. */
function partsOf(names: Record<string, Words>, name: string): [string, string] | undefined {
  const words = name.split("_");
  const cuts = words.map((_, at): [string, string] => [
    words.slice(0, at).join("_"),
    words.slice(at).join("_"),
  ]);
  return cuts.findLast((parts) => parts.every((part) => own(names, part)));
}

/** Of a dimension, a column, a grain or a domain. */
export function nameOf({ words: { names } }: Site, name: string): string {
  const given = inLanguage(own(names, name)) ?? own(GRAIN_NAMES, name);
  const [first, second] = partsOf(names, name)?.map((part) => inLanguage(names[part])) ?? [];
  const joined = first && t(`${first} ${second?.toLowerCase()}`, `${first}${second}`);
  const spaced = name.replaceAll("_", " ").trim();
  return given ?? joined ?? spaced.charAt(0).toUpperCase() + spaced.slice(1);
}

export function valueName({ words }: Site, name: string, value: Cell | undefined): string {
  if (value === null || value === undefined) {
    return t("(none)", "（空）");
  }
  if (value === "") {
    return t("(blank)", "（空白）");
  }
  if (isGrain(name)) {
    return periodName(name, String(value));
  }
  const codes = own(words.values, name) ?? own(words.values, partsOf(words.names, name)?.[1] ?? "");
  const plain = { true: t("Yes", "是"), false: t("No", "否") };
  const text = String(value);
  return inLanguage(own(codes, text)) ?? (typeof value === "boolean" ? plain[`${value}`] : text);
}

/** The short form is for an axis, whose neighbours tell the year or the day. */
export function periodName(grain: Grain, start: string, isShort = false): string {
  const year = isShort ? undefined : "numeric";
  const day = formatDate(start, { year, month: "short", day: "numeric" });
  const quarter = Math.ceil(Number(start.slice(5, 7)) / 3);
  switch (grain) {
    case "hour": {
      const hour = start.slice(11, 16);
      return isShort && hour !== "00:00" ? hour : `${day}${isShort ? "" : ` ${hour}`}`;
    }
    case "day":
      return day;
    case "week":
      return isShort ? day : t(`Week of ${day}`, `${day}当周`);
    case "month":
      return formatDate(start, { year: "numeric", month: "short" });
    case "quarter":
      return t(`Q${quarter} ${start.slice(0, 4)}`, `${start.slice(0, 4)}年第${quarter}季度`);
    case "year":
      return formatDate(start, { year: "numeric" });
  }
}
