// The tables of MySQL and PostgreSQL. Their rows wait in a scratch file until a writer takes them.
import { randomUUID } from "node:crypto";
import { rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Database, Databases } from "../../connections/database.js";
import { isWithinHours } from "../../connections/limits.js";
import {
  indexesOf,
  listTables,
  matching,
  primaryKeyOf,
  quotedTable,
  type RemoteTable,
} from "../../connections/tables.js";
import type { Feed } from "../../project/project.js";
import { withoutSemicolon } from "../../sql/tokens.js";
import { namesOf } from "../../sql/types.js";
import { failure, type Place } from "../../support/problem.js";
import { suggest } from "../../support/words.js";
import { columnIn, type Relation, type Shard } from "./shard.js";

const WILDCARDS = /(?:\[[^\]]*\]|[*?])+/g;

export interface Access {
  databases: Databases;
  timezone: string;
  scratch: string;
}

export function connectionsOf({ connection, shards }: Feed): string[] {
  return shards ?? (connection === undefined ? [] : [connection]);
}

export async function databaseShards(feed: Feed, access: Access): Promise<Shard[]> {
  const perConnection = connectionsOf(feed).map(async (name) =>
    shardsIn(await access.databases(name), feed, access),
  );
  const shards = (await Promise.all(perConnection)).flat();
  refuseStrangers(feed, shards);
  return shards;
}

async function shardsIn(database: Database, feed: Feed, access: Access): Promise<Shard[]> {
  if (feed.query !== undefined) {
    const from = `(${withoutSemicolon(feed.query)}\n) as _query`;
    return [shardOf(database, await relationOf(database, "query", from), [], access)];
  }
  const all = await listTables(database);
  const tables = findTables(database, all, feed.table ?? "", feed.at("table"));
  return Promise.all(
    tables.map(async (table) => {
      const relation = await tableRelation(database, table);
      const key = primaryKeyOf(await indexesOf(database, table), relation.columns);
      const header = await headerOf(database, feed, all, table, relation);
      return { ...shardOf(database, relation, key, access), ...(header ? { header } : {}) };
    }),
  );
}

export function findTables(
  { connection }: Database,
  all: readonly RemoteTable[],
  pattern: string,
  place: Place,
): RemoteTable[] {
  const tables = matching(all, pattern);
  if (tables.length === 0) {
    const remedy = suggest(pattern, namesOf(all), "Correct the name, or let the user read it.");
    throw failure({ place, cause: `${connection.name} has no table "${pattern}".`, remedy });
  }
  return tables;
}

async function relationOf(database: Database, name: string, from: string): Promise<Relation> {
  const columns = await database.withLink((link) => link.columnsOf(from));
  return { name: `${database.connection.name}.${name}`, from, columns };
}

export function tableRelation(database: Database, table: RemoteTable): Promise<Relation> {
  return relationOf(database, table.name, quotedTable(database.driver.dialect, table));
}

/** The header of `t_item_07` is `t_order_07`: what the wildcards stood for carries over. */
async function headerOf(
  database: Database,
  { follows, table: pattern = "", at }: Feed,
  all: readonly RemoteTable[],
  child: RemoteTable,
  own: Relation,
): Promise<Shard["header"]> {
  if (!follows) {
    return undefined;
  }
  const childName = pattern.includes(".") ? `${child.schema}.${child.table}` : child.table;
  const plain = pattern.split(WILDCARDS).map((piece) => piece.replace(/[^\p{L}\d_]/gu, "."));
  const fillings = new RegExp(`^${plain.join("(.*)")}$`, "iu").exec(childName)?.slice(1) ?? [];
  const wanted = follows.table.replace(WILDCARDS, (run) => fillings.shift() ?? run);
  const place = at("follows");
  const [table, other] = findTables(database, all, wanted, place);
  if (!table || other) {
    const remedy = "Give both tables the same wildcards.";
    throw failure({ place, cause: `${own.name} would follow several tables.`, remedy });
  }
  const header = await tableRelation(database, table);
  const pairs = Object.entries(follows.on);
  return {
    ...header,
    own: pairs.map(([name]) => columnIn(own, name, place)),
    theirs: pairs.map(([, name]) => columnIn(header, name, place)),
  };
}

/** `t_order_*` also matches `t_order_item`, whose rows are no orders. */
function refuseStrangers(feed: Feed, shards: readonly Shard[]): void {
  const keyOf = (shard: Shard) => namesOf(shard.key).join(", ").toLowerCase() || "none";
  const [first] = shards;
  const stranger = first && shards.find((shard) => keyOf(shard) !== keyOf(first));
  if (stranger) {
    throw failure({
      place: feed.at("table"),
      cause: `${first.name} and ${stranger.name} are not shards of one table: their primary keys are ${keyOf(first)} and ${keyOf(stranger)}.`,
      remedy: 'Narrow the pattern, as in "t_order_[0-9]*".',
    });
  }
}

function shardOf(
  database: Database,
  relation: Relation,
  key: readonly string[],
  { timezone, scratch }: Access,
): Shard {
  const { connection, driver, query } = database;
  const { dialect } = driver;
  return {
    ...relation,
    dialect,
    query,
    key: key.map((name) => columnIn(relation, name, connection.at())),
    rowsPerQuery: connection.rows_per_query,
    isOpen: () => isWithinHours(connection, timezone),
    async fetch(condition) {
      const path = join(scratch, randomUUID());
      await spool(database, relation, condition, path);
      return {
        async stage(writer, select) {
          const local = await writer.local();
          const { size: bytes } = await stat(path);
          const headers = namesOf(relation.columns);
          const { sql } = await local.scanFile({ format: "records", path, headers, bytes });
          const staged = await writer.adopt(select(`(${sql})`, local.dialect));
          await rm(path);
          return staged;
        },
      };
    },
  };
}

function spool(
  database: Database,
  { columns, from }: Relation,
  condition: string,
  path: string,
): Promise<void> {
  return database.withLink(async (link) => {
    async function* paced() {
      for await (const { bytes, rows } of link.records(columns, from, condition)) {
        yield bytes;
        await database.pace(rows);
      }
    }
    // A stream that fails at once could still make its file afterwards.
    await writeFile(path, paced());
  });
}
