import { model } from "./project.js";

/** A model, `dws.days`, that each kind of project file refers to. */
export const GOVERNED_SHOP = {
  "tallyhouse.yaml": `
server: { clock_every: never }
settings: { shop: { least: 1 } }
schedules: { night: { cron: "0 2 * * *", select: "days+, dim.store" } } # nightly
policies: { own: { dimension: store, table: dim.store, user: manager } }`,
  "sources/sales.yaml": `
key: [id]
columns:
  id: integer
  store: text
  amount: "decimal(18,2)"
  day: date
  pay: { type: text, map: pay }
rules: { positive: amount > 0 }
checks:
  - name: known_store
    severity: warn
    references: { columns: store, table: dim.store }`,
  "maps/pay.csv": "code,value\n1,cash\n2,card\n",
  "models/dim/store.sql": model(
    "key: [store]",
    "select * from (values ('S1', 'north', 'wang'), ('S2', 'south', 'li')) as t (store, region, manager)",
  ),
  "models/dws/days.sql": model(
    `key: [day, store]
slice: [day]
inputs: { dwd.sales: [day] }
checks:
  - { name: sane, expect: days.sales < 9000 }
  - name: adds_up
    total: { of: sum(days.sales), equals: 'select sum(sales) from "dws"."days"' }`,
    `select day, store, sum(amount) as sales, count(*) as orders
from dwd.sales
where amount >= setting('shop.least')
group by 1, 2`,
  ),
  "models/dws/recent.sql": model(
    "kind: view",
    "select dws.days.day, days.store, sales, 'from dws.days' as origin from DWS.Days",
  ),
  "models/ads/totals.sql": model(
    `slice: [day]
inputs:
  dws.days: [days.day] # by way of the view
checks:
  - name: complete
    query: |
      select day from dws.days
      except select day from ads.totals`,
    `select day, sum(sales) as sales, min(origin) as origin
from dws.recent
inner join dim.store on store.store = recent.store
group by 1`,
  ),
  "metrics/shop.yaml": `
model: dws.days # the daily sums
time: day
domain: retail
subdomain: sales
owner: Li Na
dimensions: { store: { column: store, table: dim.store } }
metrics:
  shop.sales:
    label: { en: Sales, zh: 销售额 }
    definition: { en: What customers paid., zh: 顾客支付的金额。 }
    purpose: Sets the bonus.
    sum: days.sales
  shop.orders: { sum: orders }
  shop.ticket: { formula: shop.sales / shop.orders }
  shop.recent: { model: dws.recent, sum: sales, subdomain: trends }
summaries:
  by_region: { metrics: [shop.sales, shop.orders], by: [store.region] }
  lately: { metrics: [shop.recent], inputs: { dws.days: day } }`,
  "metrics/whole.yaml":
    "metrics: { shop.total: { model: ads.totals, sum: sales, domain: finance } }",
  "exports/days.yaml": "model: 'dws.days'\nto: { file: out/days.csv }",
  "tests/totals.yaml": `
- name: adds up the stores
  model: ads.totals
  given:
    dws.days: [{ day: 2026-03-01, store: S1, sales: 5 }]
  expect: [{ sales: 5 }]
- { name: starts empty, model: dws.days, given: {}, expect: [] }`,
  "inbox/sales/a.csv": sales("1,S1,10,2026-03-01,1", "2,S2,20,2026-03-01,2", "3,S1,5,2026-03-02,1"),
};

export function sales(...rows) {
  return `id,store,amount,day,pay\n${rows.join("\n")}\n`;
}

/** One file of the shop, with a piece of its text replaced. */
export function edited(path, piece, replacement) {
  const text = GOVERNED_SHOP[path];
  if (!text.includes(piece)) {
    throw new Error(`${path} has no "${piece}".`);
  }
  return { [path]: text.replace(piece, replacement) };
}
