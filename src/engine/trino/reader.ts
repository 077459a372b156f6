import { unionAll } from "../../sql/clauses.js";
import { literal } from "../../sql/quote.js";
import { significantTokens, syntaxOf } from "../../sql/tokens.js";
import type { Column } from "../../sql/types.js";
import { EngineError, type Reader, type Result, type Size } from "../engine.js";
import { confineQuery } from "./confine.js";
import { dialect } from "./dialect.js";
import { type Cluster, placeOf, STORE } from "./places.js";
import { resolve } from "./resolve.js";
import type { State } from "./state.js";

/** Trino has no statement that starts like these and writes. */
const READING_STARTS = ["select", "with", "values", "(", "show"];

export interface Viewpoint {
  relations: State["relations"];
  /** Called before rows are read, for a writer to catch up on what it has put off. */
  prepare?: (() => Promise<void>) | undefined;
}

export function createReader(
  cluster: Cluster,
  { relations, prepare }: Viewpoint,
  saveParquet: (pieces: AsyncIterable<Result>, path: string) => Promise<void>,
): Reader {
  async function* stream(sql: string): AsyncIterable<Result> {
    if (!READING_STARTS.includes(syntaxOf(significantTokens(sql)[0]))) {
      throw new EngineError("This is not a query.", "statement");
    }
    await prepare?.();
    yield* cluster.client.stream(resolve(cluster, relations, sql));
  }

  /** Of the table's newest snapshot. Replaced files count no more, though they are kept for a while. */
  function selectSize(name: string): string {
    const relation = relations.get(name);
    if (relation?.kind !== "table") {
      throw new EngineError(`The table ${name} does not exist.`, "statement");
    }
    return `
      select ${literal(name)} as name, coalesce(sum(file_size_in_bytes), 0) as bytes
      from ${placeOf(cluster, STORE, `${relation.stored}$files`)}`;
  }

  return {
    dialect,
    stream,
    async query<Shape>(sql: string) {
      const pieces: Result["rows"][] = [];
      for await (const { rows } of stream(sql)) {
        pieces.push(rows);
      }
      return pieces.flat() as Shape[];
    },
    async describe(sql) {
      // Starts on the query's own first line, so that a mistake keeps its line number.
      const nothing = resolve(cluster, relations, `select * from (${sql}\n) limit 0`);
      let columns: Column[] = [];
      for await (const piece of cluster.client.stream(nothing)) {
        columns = piece.columns;
      }
      return columns;
    },
    tables: async () => [...relations.keys()],
    sizes: (tables) => cluster.client.query<Size>(unionAll(tables.map(selectSize))),
    saveParquet: (sql, path) => saveParquet(stream(sql), path),
    async confine(sql, allowed) {
      confineQuery(sql, { allowed, existing: [...relations.keys()] });
    },
  };
}
