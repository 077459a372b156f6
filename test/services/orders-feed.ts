// The source that the tests of table feeds read.
export const AMOUNTS = "select id, amount from dwd.orders order by id";
export const source = (feed, more = "") => `
key: [id]
columns: { id: integer, amount: integer, changed_at: timestamp }
from: { connection: db, ${feed} }
${more}`;
export const BY_CURSOR = { "sources/orders.yaml": source("table: orders, cursor: changed_at") };
export const onDay = (day) => ({ asOf: `2026-03-${String(day).padStart(2, "0")} 12:00` });
