import { identifier, literal, tableName } from "../../sql/quote.js";
import type { Dialect } from "../engine.js";
import { values } from "./values.js";
import { patternLiteral } from "./values-patterns.js";

/** `sequence` gives at most 10,000 elements. */
const DAYS_PER_SEQUENCE = 10_000;

const asTimestamp = (sql: string) => `cast(${sql} as timestamp)`;

/** Text that is never NULL, and differs wherever the values do. */
function comparable(sql: string): string {
  return `coalesce('=' || cast(${sql} as varchar), '')`;
}

function daySeries(...ends: string[]): string {
  const [first, last] = ends.map((sql) => `cast(${sql} as date)`);
  const after = (days: string) => `date_add('day', ${days}, ${first})`;
  const starts = `sequence(0, date_diff('day', ${first}, ${last}), ${DAYS_PER_SEQUENCE})`;
  const pieceEnd = `least(${after(`_start + ${DAYS_PER_SEQUENCE - 1}`)}, ${last})`;
  const pieces = `transform(${starts}, _start -> sequence(${after("_start")}, ${pieceEnd}))`;
  return `if(${last} < ${first}, cast(array[] as array(date)), flatten(${pieces}))`;
}

function asText(value: string, type: string): string {
  // A cast would keep only seven digits.
  if (type === "real") {
    return `case when ${value} is not null then format('%s', ${value}) end`;
  }
  if (/^timestamp.* with time zone$/.test(type)) {
    return `cast(to_iso8601(${value}) as varchar)`;
  }
  if (/^(array|map|row|json)\b/.test(type)) {
    return `json_format(cast(${value} as json))`;
  }
  return type === "varbinary" ? `to_hex(${value})` : `cast(${value} as varchar)`;
}

/** Trino reads at most 8 bytes as a number, so the 16 are read in halves. */
function integerOfBase64(text: string): string {
  const bytes = `from_base64(${text})`;
  const widened = `lpad(${bytes}, 16, if(to_hex(${bytes}) >= '8', X'FF', X'00'))`;
  const [high, low] = [1, 9].map((start) => `from_big_endian_64(substr(${widened}, ${start}, 8))`);
  const timesHalf = (sql: string) => `cast(${sql} as decimal(19,0)) * decimal '${2n ** 64n}'`;
  // Both terms are given the sign of their sum, so that neither overflows unless the sum does.
  const carry = `if(${high} < 0, 1, 0)`;
  const rest = `${timesHalf(`if(${low} < 0, 1, 0) - ${carry}`)} + cast(${low} as decimal(19,0))`;
  const integer = `${timesHalf(`${high} + ${carry}`)} + (${rest})`;
  return `try(if(length(${bytes}) <= 16, cast(${integer} as varchar)))`;
}

export const dialect: Dialect = {
  functions: {
    ratio: (numerator, denominator) =>
      `(cast(${numerator} as double) / nullif(cast(${denominator} as double), 0))`,
    seconds_between: (start, end) =>
      `date_diff('second', ${asTimestamp(start)}, ${asTimestamp(end)})`,
    add_seconds: (time, seconds) =>
      `date_add('second', cast(${seconds} as bigint), ${asTimestamp(time)})`,
    day_series: daySeries,
    iso_weekday: (day) => `day_of_week(${day})`,
    join_texts: (texts, separator) => `array_join(${texts}, ${separator})`,
  },
  values,
  // Trino hashes only on equality: with "is not distinct from" it would compare all pairs of rows.
  isAmong(own, columns, table) {
    const others = columns.map(identifier).map(comparable);
    return `(${own.map(comparable).join(", ")}) in (select ${others.join(", ")} from ${table} as _among)`;
  },
  catalogTable: (catalog, table) => `${identifier(catalog)}.${tableName(table)}`,
  asText,
  matches: (text, pattern) => `regexp_like(${text}, ${patternLiteral(`^(?:${pattern})$`)})`,
  naming: (name, value, body) => `transform(array[${value}], _${name} -> ${body(`_${name}`)})[1]`,
  integerOfBase64,
  jsonObject(entries) {
    // A map would lose the order of the keys.
    const pairs = entries.map(([key, sql]) => {
      const value = `coalesce(json_format(cast(${sql} as json)), 'null')`;
      return `${literal(`${JSON.stringify(key)}:`)} || ${value}`;
    });
    return `'{' || concat_ws(',', cast(array[${pairs.join(", ")}] as array(varchar))) || '}'`;
  },
  // A function takes at most 127 arguments, and || gives at most a megabyte.
  joined: (texts, separator) => `array_join(array[${texts.join(", ")}], ${literal(separator)})`,
  byteLength: (text) => `length(to_utf8(${text}))`,
  inUtc: (time) =>
    `cast(cast(${time} as timestamp(6) with time zone) at time zone 'UTC' as timestamp)`,
  lastKnown: (sql) => `last_value(${sql}) ignore nulls`,
  hash: (parts) => `from_big_endian_64(xxhash64(to_utf8(${parts.map(comparable).join(" || ")})))`,
  digest: (text) => `lower(to_hex(sha256(to_utf8(${text}))))`,
  checksum: (text) => `from_base(substr(to_hex(sha256(to_utf8(${text}))), 1, 15), 16)`,
  replaceAll: (text, pattern, replacement) =>
    `regexp_replace(${text}, ${literal(pattern)}, ${literal(replacement)})`,
};
