// MySQL and MariaDB.
import { once } from "node:events";
import { promisify } from "node:util";
import mysql, { type FieldPacket, type ResultSetHeader } from "mysql2";
import { type Driver, isPlainNumber, type Link, type RemoteColumn } from "./driver.js";
import { mysqlRecord, mysqlRecords } from "./mysql-records.js";
import { mysqlWriting } from "./mysql-writing.js";

const BINARY_CHARSET = 63;
const UNSIGNED_FLAG = 32;
/** Deadlock, lock wait timeout, server shutdown, and a killed connection in both dialects. */
const PASSING_NUMBERS = ["1213", "1205", "1053", "1927", "4031"];

const SESSION = [
  "time_zone = '+00:00'",
  // Whatever the server's own mode: backslashes escape, and a value that does not fit is an error.
  "sql_mode = 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION'",
  // A reader that keeps to a rate may leave the server waiting for longer than its usual minute.
  "net_write_timeout = 3600",
  // Without it, a session would go on seeing the rows of its first statement.
  "autocommit = 1",
];

const name = (text: string) => `\`${text.replaceAll("`", "``")}\``;
const text = (value: string) => `'${value.replaceAll("\\", "\\\\").replaceAll("'", "''")}'`;
const inUtf8 = (sql: string) => `cast(${sql} as char character set utf8mb4)`;

function asText(column: RemoteColumn): string {
  const value = name(column.name);
  switch (column.kind) {
    case "binary":
      return inUtf8(`hex(${value})`);
    case "instant":
      return inUtf8(`case when year(${value}) > 0 then concat(${value}, 'Z') end`);
    case "single":
      // By itself, a FLOAT is written with only six digits.
      return inUtf8(`${value} + 0e0`);
    default:
      return inUtf8(column.type === "BIT" ? `${value} + 0` : value);
  }
}

const KINDS: readonly [types: RegExp, kind: RemoteColumn["kind"]][] = [
  [/^(TINY|SHORT|INT24|LONG|LONGLONG|YEAR|BIT)$/, "integer"],
  [/DECIMAL$/, "decimal"],
  [/^DOUBLE$/, "double"],
  [/^FLOAT$/, "single"],
  [/^(NEW)?DATE$/, "date"],
  [/^DATETIME$/, "timestamp"],
  [/^TIMESTAMP$/, "instant"],
  [/^(TIME|JSON|NULL)$/, "text"],
];

function toColumn(field: FieldPacket): RemoteColumn {
  const { columnType, columnLength = 0, decimals: scale, characterSet } = field;
  const type = Object.entries(mysql.Types).find(([, code]) => code === columnType)?.[0] ?? "";
  const otherwise = characterSet === BINARY_CHARSET ? "binary" : "text";
  const kind = KINDS.find(([types]) => types.test(type))?.[1] ?? otherwise;
  const isUnsigned = (Number(field.flags) & UNSIGNED_FLAG) !== 0;
  const column = { name: field.name, kind, type };
  if (kind === "decimal") {
    // The length counts the sign and the point.
    const precision = columnLength - (isUnsigned ? 0 : 1) - (scale > 0 ? 1 : 0);
    return { ...column, digits: { precision, scale } };
  }
  const isWide = (type === "LONGLONG" && isUnsigned) || (type === "BIT" && columnLength === 64);
  return isWide ? { ...column, digits: { precision: 20, scale: 0 } } : column;
}

const connect: Driver["connect"] = async ({ host, port, user, password, path }, tls) => {
  const connection = mysql.createConnection({
    ...{ host, user, password },
    ...(port === undefined ? {} : { port }),
    database: path.slice(1),
    ...(tls ? { ssl: { ...tls, verifyIdentity: tls.rejectUnauthorized } as mysql.SslOptions } : {}),
    charset: "utf8mb4",
    dateStrings: true,
    supportBigNumbers: true,
    bigNumberStrings: true,
    jsonStrings: true,
    enableKeepAlive: true,
    flags: ["-LOCAL_FILES"],
  });
  // For an IP address the driver names no host, and Node would check the certificate for localhost.
  Object.assign(Reflect.get(connection, "stream"), { _host: host });
  // An error between statements shows in the next one.
  connection.on("error", () => {});
  const session = connection.promise();
  const link: Link = {
    async query<Shape>(sql: string) {
      const [rows] = await session.query<mysql.RowDataPacket[]>(sql);
      return rows.map(withTextValues) as Shape[];
    },
    execute: async (sql) => (await session.query<ResultSetHeader>(sql))[0].affectedRows,
    async columnsOf(relation) {
      const [, fields] = await session.query(`select * from ${relation} limit 0`);
      return fields.map(toColumn);
    },
    records(columns, relation, condition) {
      const record = mysqlRecord(driver.dialect, columns);
      return mysqlRecords(
        connection,
        `select ${record} as record from ${relation} where ${condition}`,
      );
    },
    // The driver's own `destroy` would leave the statement waiting for ever.
    interrupt: () => Reflect.get(connection, "stream").destroy(),
    async close() {
      await promisify(connection.end.bind(connection))().catch(() => connection.destroy());
    },
  };
  await once(connection, "connect");
  await link.execute(`set ${SESSION.join(", ")}`);
  return link;
};

function withTextValues(row: object) {
  const entries = Object.entries(row);
  return Object.fromEntries(entries.map(([key, value]) => [key, value?.toString() ?? null]));
}

export const driver: Driver = {
  connect,
  writing: mysqlWriting(name),
  dialect: {
    name,
    text,
    asText,
    concat: (parts) => `concat(${parts.join(", ")})`,
    checksum: (sql) => `cast(conv(left(sha2(${sql}, 256), 15), 16, 10) as signed)`,
    value(value, column) {
      if (column.kind === "binary") {
        return `unhex(${text(value)})`;
      }
      // A number goes into SQL as it is, since quotes would make MySQL compare it as a double.
      const isExact = column.kind === "integer" || column.kind === "decimal";
      return isExact && isPlainNumber(value) ? value : text(value);
    },
    isMissing(column) {
      const canBeZero = ["date", "timestamp", "instant"].includes(column.kind);
      const isNull = `${name(column.name)} is null`;
      return canBeZero ? `(${isNull} or ${name(column.name)} < '1000-01-01')` : isNull;
    },
  },
  isPassing: (code) => PASSING_NUMBERS.includes(code),
  selectTables: `
    select
      table_schema as \`schema\`,
      table_name as \`table\`,
      table_schema = database() as is_near,
      engine in (select engine from information_schema.engines where transactions = 'YES')
        as has_transactions
    from information_schema.tables
    where table_schema not in ('information_schema', 'performance_schema', 'mysql', 'sys')`,
  selectColumns: ({ schema, table }) => `
    select
      column_name as name,
      column_type as declared,
      character_maximum_length as characters,
      character_octet_length as bytes,
      numeric_scale as scale,
      datetime_precision as fraction,
      is_nullable = 'NO' as is_required,
      column_default is not null or extra <> '' as has_default
    from information_schema.columns
    where table_schema = ${text(schema)} and table_name = ${text(table)}`,
  selectIndexes: ({ schema, table }) => `
    select
      index_name as \`index\`,
      column_name as \`column\`,
      index_name = 'PRIMARY' as is_primary
    from information_schema.statistics
    where table_schema = ${text(schema)} and table_name = ${text(table)}
    order by index_name, seq_in_index`,
};
