import { allOf, unionAll } from "../../sql/clauses.js";
import { identifier, literal } from "../../sql/quote.js";
import { usageError } from "../../support/problem.js";
import type { Dialect, Lookup } from "../engine.js";
import { values } from "./values.js";

/** The wanted columns are renamed, so that a bare name among the values means the other row's. */
function partsOf({ values: own, columns, among }: Lookup, prefix: string) {
  const list = columns.map((name, at) => `${identifier(name)} as ${prefix}_${at}`);
  const agreements = own.map((sql, at) => `${sql} is not distinct from ${prefix}_${at}`);
  return { wanted: `(select ${list.join(", ")} from ${among})`, agreement: allOf(agreements) };
}

/** An exists would first copy and group the whole table. These joins stream it. */
export function selectFound(rows: string, lookups: readonly Lookup[]): string {
  const joins = lookups.map((lookup, at) => {
    const { wanted, agreement } = partsOf(lookup, `_among_${at}`);
    return `join ${wanted} on ${agreement}`;
  });
  const selects = joins.map((join, at) => {
    const notFoundBefore = joins.slice(0, at).map((earlier) => `anti ${earlier}`);
    return `select * from ${rows} semi ${[join, ...notFoundBefore].join(" ")}`;
  });
  return unionAll(selects);
}

function integerOfBase64(text: string): string {
  const hex = `hex(from_base64(${text}))`;
  const widened = `lpad(${hex}, 32, case when ${hex} >= '8' then 'F' else '0' end)`;
  const integer = `cast(cast(cast(unhex(${widened}) as bit) as hugeint) as decimal(38,0))`;
  return `try(case when length(${hex}) <= 32 then cast(${integer} as varchar) end)`;
}

export const dialect: Dialect = {
  functions: {
    ratio: (numerator, denominator) =>
      `(cast(${numerator} as double) / nullif(cast(${denominator} as double), 0))`,
    // date_diff would count the boundaries crossed; this counts whole seconds, towards zero.
    seconds_between: (start, end) =>
      `date_sub('second', cast(${start} as timestamp), cast(${end} as timestamp))`,
    add_seconds: (time, seconds) =>
      `(cast(${time} as timestamp) + to_seconds(cast(${seconds} as bigint)))`,
    day_series: (first, last) =>
      `cast(generate_series(cast(${first} as date), cast(${last} as date), interval 1 day) as date[])`,
    iso_weekday: (day) => `isodow(${day})`,
    join_texts: (texts, separator) => `array_to_string(${texts}, ${separator})`,
  },
  values,
  isAmong(own, columns, among) {
    const { wanted, agreement } = partsOf({ values: own, columns, among }, "_among");
    return `exists (select 1 from ${wanted} where ${agreement})`;
  },
  catalogTable() {
    throw usageError({
      cause: "DuckDB has no catalogs of other systems.",
      remedy: "Deliver the table as files, or set the project's engine to Trino.",
    });
  },
  asText: (value) => `cast(${value} as varchar)`,
  joined: (texts, separator) => `concat_ws(${literal(separator)}, ${texts.join(", ")})`,
  byteLength: (text) => `strlen(${text})`,
  inUtc: (time) => `(cast(${time} as timestamptz) at time zone 'UTC')`,
  replaceAll: (text, pattern, replacement) =>
    `regexp_replace(${text}, ${literal(pattern)}, ${literal(replacement)}, 'g')`,
  matches: (text, pattern) => `regexp_full_match(${text}, ${literal(pattern)})`,
  naming: (name, value, body) => `invoke(lambda _${name}: ${body(`_${name}`)}, ${value})`,
  integerOfBase64,
  jsonObject(entries) {
    const pairs = entries.map(([key, sql]) => `${literal(key)}, ${sql}`);
    return `cast(json_object(${pairs.join(", ")}) as varchar)`;
  },
  lastKnown: (sql) => `last_value(${sql} ignore nulls)`,
  hash: (parts) => `hash(${parts.join(", ")})`,
  digest: (text) => `sha256(${text})`,
  checksum: (text) => `cast('0x' || substr(sha256(${text}), 1, 15) as bigint)`,
};
