import pg from "pg";
import { to as copyTo } from "pg-copy-streams";
import { identifier } from "../sql/quote.js";
import type { Driver, Link, Records, RemoteColumn, TableName } from "./driver.js";
import { postgresWriting } from "./postgres-writing.js";

const LINE_FEED = 10;
const CONNECT_MILLISECONDS = 10_000;
/** A type modifier holds its length or digits plus this. */
const MODIFIER_OFFSET = 4;

const SESSION = [
  "timezone = 'UTC'",
  "datestyle = 'ISO, YMD'",
  "intervalstyle = 'postgres'",
  "extra_float_digits = 3",
  "client_encoding = 'UTF8'",
  "standard_conforming_strings = on",
];

const { builtins } = pg.types;
const KINDS = new Map<number, RemoteColumn["kind"]>([
  [builtins.INT2, "integer"],
  [builtins.INT4, "integer"],
  [builtins.INT8, "integer"],
  [builtins.NUMERIC, "decimal"],
  [builtins.MONEY, "decimal"],
  // Unlike MySQL, it writes a real with just the digits that it has.
  [builtins.FLOAT4, "double"],
  [builtins.FLOAT8, "double"],
  [builtins.BOOL, "boolean"],
  [builtins.DATE, "date"],
  [builtins.TIMESTAMP, "timestamp"],
  [builtins.TIMESTAMPTZ, "instant"],
  [builtins.BYTEA, "binary"],
]);

const text = (value: string) => pg.escapeLiteral(value);

function idOf({ schema, table }: TableName): string {
  return `cast(${text(`${identifier(schema)}.${identifier(table)}`)} as regclass)`;
}

function asText({ name, kind }: RemoteColumn): string {
  const value = identifier(name);
  switch (kind) {
    case "binary":
      return `upper(encode(${value}, 'hex'))`;
    case "instant":
      return `(cast(${value} at time zone 'UTC' as text) || 'Z')`;
    case "decimal":
      return `cast(cast(${value} as numeric) as text)`;
    default:
      return `cast(${value} as text)`;
  }
}

function toColumn({ name, dataTypeID, dataTypeModifier }: pg.FieldDef): RemoteColumn {
  const kind = KINDS.get(dataTypeID) ?? "text";
  const packed = dataTypeModifier - MODIFIER_OFFSET;
  const hasDigits = kind === "decimal" && packed > 0;
  const digits = hasDigits ? { precision: packed >> 16, scale: packed & 0xffff } : undefined;
  return { name, kind, digits };
}

const connect: Driver["connect"] = async ({ host, port, user, password, path }, tls) => {
  const client = new pg.Client({
    ...{ host, port, user, password, database: path.slice(1) },
    ssl: tls ? { ...tls, host } : false,
    application_name: "tallyhouse",
    connectionTimeoutMillis: CONNECT_MILLISECONDS,
    keepAlive: true,
    types: { getTypeParser: () => String },
  });
  // An error between statements shows in the next one.
  client.on("error", () => {});
  const link: Link = {
    query: async <Shape>(sql: string) => (await client.query(sql)).rows as Shape[],
    execute: async (sql) => (await client.query(sql)).rowCount ?? 0,
    async columnsOf(relation) {
      return (await client.query(`select * from ${relation} limit 0`)).fields.map(toColumn);
    },
    async *records(columns, relation, condition): AsyncIterable<Records> {
      const select = `select '', ${columns.map(asText).join(", ")} from ${relation} where ${condition}`;
      const copy = `copy (${select}) to stdout (format csv, force_quote *)`;
      for await (const bytes of client.query(copyTo(copy)) as AsyncIterable<Buffer>) {
        yield { bytes, rows: countLines(bytes) };
      }
    },
    interrupt: () => client.connection.stream.destroy(),
    close: () => client.end(),
  };
  await client.connect().catch(async (error: unknown) => {
    await client.end();
    throw error;
  });
  await link.execute(SESSION.map((setting) => `set ${setting}`).join("; "));
  return link;
};

function countLines(bytes: Buffer): number {
  let lines = 0;
  for (let at = bytes.indexOf(LINE_FEED); at >= 0; at = bytes.indexOf(LINE_FEED, at + 1)) {
    lines += 1;
  }
  return lines;
}

export const driver: Driver = {
  connect,
  writing: postgresWriting,
  dialect: {
    name: identifier,
    text,
    asText,
    concat: (parts) => `(${parts.join(" || ")})`,
    checksum(sql) {
      const hex = `encode(sha256(convert_to(${sql}, 'UTF8')), 'hex')`;
      return `cast(cast('x' || left(${hex}, 15) as bit(60)) as bigint)`;
    },
    value: (value, { kind }) => (kind === "binary" ? `decode(${text(value)}, 'hex')` : text(value)),
    isMissing: ({ name }) => `${identifier(name)} is null`,
  },
  // A deadlock or a conflict, a broken connection, a shutdown or a start, a lock timeout.
  isPassing: (code) => /^(40001|40P01|08...|57P0[123]|55P03)$/.test(code),
  // A partition's rows are its parent's too.
  selectTables: `
    select
      nspname as "schema",
      relname as "table",
      cast(pg_table_is_visible(pg_class.oid) as integer) as is_near,
      cast(relkind in ('r', 'p') as integer) as has_transactions
    from pg_class
    inner join pg_namespace on pg_namespace.oid = relnamespace
    where relkind in ('r', 'p', 'v', 'm', 'f')
      and not relispartition
      and nspname not in ('pg_catalog', 'information_schema')`,
  selectColumns: (name) => `
    select
      column_name as name,
      format_type(atttypid, atttypmod) as declared,
      character_maximum_length as characters,
      null as bytes,
      case when data_type = 'money' then scale(cast(cast(0 as money) as numeric)) else numeric_scale end as scale,
      datetime_precision as fraction,
      cast(is_nullable = 'NO' as integer) as is_required,
      cast(atthasdef or is_identity = 'YES' as integer) as has_default
    from information_schema.columns
    inner join pg_attribute on attrelid = ${idOf(name)} and attname = column_name
    where table_schema = ${text(name.schema)} and table_name = ${text(name.table)}`,
  selectIndexes: (name) => `
    select
      indexrelid as "index",
      attname as "column",
      cast(indisprimary as integer) as is_primary
    from pg_index
    cross join unnest(indkey) with ordinality as parts (number, place)
    left join pg_attribute on attrelid = indrelid and attnum = number
    where indrelid = ${idOf(name)}
      and place <= indnkeyatts
    order by indexrelid, place`,
};
