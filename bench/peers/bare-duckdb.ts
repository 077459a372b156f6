// node bare-duckdb.js DATABASE SCRIPT: runs SQL on the DuckDB that Tallyhouse uses, as it comes.
import { readFileSync } from "node:fs";
import { DuckDBInstance } from "@duckdb/node-api";

const [database, script = ""] = process.argv.slice(2);
const instance = await DuckDBInstance.create(database, { memory_limit: "6GB" });
const connection = await instance.connect();
const result = await connection.runAndReadAll(readFileSync(script, "utf8"));
console.log(result.getRows().join("\n"));
connection.closeSync();
instance.closeSync();
