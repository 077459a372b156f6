// A shop whose orders expire after ten days, with each kind of thing that is made from them.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createProject, model } from "./project.js";

export const EARLY = { asOf: "2026-03-05 12:00" };
/** Keeps the rows from 3 March on. */
export const LATE = { asOf: "2026-03-13 12:00" };
export const RETAIN = "retain: { by: ordered_at, for: 10d, archive: archive/orders }";

export const PERSON = { where: { customer: "wang-lei" } };

export function ordersSource(more = RETAIN) {
  return `
key: [id]
history: true
columns:
  id: integer
  customer: text
  amount: decimal(9,2)
  ordered_at: timestamp
${more}`;
}

export function ordersFile(...rows) {
  return `id,customer,amount,ordered_at\n${rows.join("\n")}\n`;
}

export const BY_DAY = 'slice: [day]\ninputs: { dwd.orders: ["cast(ordered_at as date)"] }';

export function salesByDay(more = "") {
  return model(
    `key: [day]\n${BY_DAY}`,
    `select cast(ordered_at as date) as day, sum(amount) as sales${more} from dwd.orders group by 1`,
  );
}

export const FILES = {
  "sources/orders.yaml": ordersSource(),
  "models/dws/sales_day.sql": salesByDay(),
  "models/ads/total.sql": "select sum(sales) as sales from dws.sales_day",
  "exports/orders.yaml": "model: dwd.orders\nto: { file: out/orders.csv }",
  "inbox/orders/a.csv": ordersFile(
    "1,wang-lei,10,2026-03-01 08:00",
    "2,li-na,20,2026-03-01 09:00",
    "2,li-na,25,2026-03-01 09:00",
    "3,li-na,300,2026-03-02 23:59:59",
    "4,wang-lei,4000,2026-03-03 00:00",
    "5,li-na,50000,2026-03-04 08:00",
    "6,wang-lei,much,2026-03-04 08:00",
  ),
};

export async function createShop(files = {}) {
  const project = createProject({ ...FILES, ...files });
  await project.deliver({}, EARLY);
  return project;
}

export function archiveOf({ folder }) {
  return readdirSync(join(folder, "archive/orders")).sort();
}

export function archivedIds({ folder, cells }) {
  return cells(`select id from read_parquet('${folder}/archive/orders/*.parquet') order by id`);
}

/** The tables, whatever their layer, and the files outside the inbox that have this text. */
export async function placesOf(project, text) {
  const tables = await project.cells(`
    select table_schema || '.' || table_name from information_schema.tables order by 1`);
  const counts = tables.map(
    ([name]) => `select '${name}' from ${name} as one where strpos(one::varchar, '${text}') > 0`,
  );
  const entries = readdirSync(project.folder, { recursive: true, withFileTypes: true });
  const files = entries
    .filter((entry) => entry.isFile() && !entry.parentPath.includes("inbox"))
    .filter(({ parentPath, name }) => readFileSync(join(parentPath, name)).includes(text));
  const found = await project.cells(counts.join(" union "));
  return [...found.flat(), ...files.map(({ name }) => name)].sort();
}
