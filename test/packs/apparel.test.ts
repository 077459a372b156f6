// What the case leaves out: online deliveries, changed lists, and questions that are refused.
import { expect, test } from "vitest";
import { projectFor } from "../support/cases.js";

const CLOCK = { asOf: "2025-03-31 23:00" };
const LINES = "receipt_no,line_no,store_id,sku_id,quantity,amount,sold_at,is_deleted,updated_at";
const TOTALS = "sold_on,store_id,sku_id,quantity,amount";
const STORES = "store_id,kind,is_temporary,channel,region,opened_on,closed_on";
const SKUS = "sku_id,skc_id,category,size,tag_price";

const FIRST_DELIVERY = {
  "inbox/apparel_store/1.csv": `${STORES}
A,门店,,,East,2020-01-01,
B,门店,,,East,2025-02-10,2025-03-05
P,门店,true,,East,2025-02-10,2025-03-05
TM,网店,,Tmall,,2025-02-10,
JD,网店,,JD,,2020-01-01,
VIP,网店,,VIP,,2020-01-01,`,
  "inbox/apparel_sku/1.csv": `${SKUS}\nK1,C1,tee,M,100\nK2,C2,tee,M,200\nK3,C3,tee,M,300`,
  "inbox/apparel_sale/1.csv": `${LINES}\nR1,1,A,K1,1,90,2025-03-01 12:00,,2025-03-01 12:00`,
  "inbox/apparel_movement/1.csv": `movement_id,store_id,sku_id,quantity,moved_at
M1,A,K1,1,2025-02-01 08:00
M2,A,K1,-1,2025-03-01 12:00
M3,A,K3,2,2025-02-01 08:00`,
  "inbox/apparel_online_line/1.csv": `${LINES}
T1,1,TM,K1,1,80,2025-03-01 13:00,,2025-03-01 13:00
T1,2,TM,K2,1,160,2025-03-01 13:00,,2025-03-01 13:00`,
  "inbox/apparel_online_sale/1.csv": `${TOTALS}
2025-03-01,JD,K1,3,210
2025-03-01,JD,K2,1,140
2025-03-02,JD,K2,1,150
2025-03-01,VIP,K2,1,120`,
};

async function loaded() {
  const project = projectFor({ pack: "apparel" });
  await project.deliver(FIRST_DELIVERY, CLOCK);
  async function ask(names, request = {}) {
    const metrics = names.split(",").map((name) => `apparel.${name}`);
    return (await project.metrics({ metrics, ...request })).map(Object.values);
  }
  return { project, ask };
}

test("later online lines and daily totals replace only their own rows", async () => {
  const { project, ask } = await loaded();
  await project.deliver(
    {
      "inbox/apparel_online_line/2.csv": `${LINES}\nT1,2,TM,K2,1,160,2025-03-01 13:00,true,2025-03-01 20:00`,
      "inbox/apparel_online_sale/2.csv": `${TOTALS}\n2025-03-01,JD,K1,2,140`,
    },
    CLOCK,
  );
  expect(await ask("sales,receipts,avg_ticket", { by: ["day", "channel"] })).toEqual([
    ["2025-03-01", "JD", "140.00", 0, null],
    ["2025-03-01", "Tmall", "80.00", 1, 80],
    ["2025-03-01", "VIP", "120.00", 0, null],
    ["2025-03-01", "offline", "90.00", 1, 90],
    ["2025-03-02", "JD", "150.00", 0, null],
  ]);
  expect(await ask("tag_sales,tag_sales_to_date")).toEqual([["800.00", "800.00"]]);
  await project.expectVerified();
});

test("changed store and SKU lists show at once, and rebuild no large table", async () => {
  const { project, ask } = await loaded();
  const built = "select name, version from meta.tables where name like 'dws.%' order by name";
  const before = await project.query(built);
  project.write({
    "inbox/apparel_store/2.csv": `${STORES}\nA,门店,,,North,2020-01-01,`,
    "inbox/apparel_sku/2.csv": `${SKUS}\nK3,C3,tee,M,250`,
  });
  await project.deliver({}, CLOCK);
  expect(before.length).toBeGreaterThan(3);
  const changed = (await project.query(built)).filter(
    ({ version }, at) => version !== before[at].version,
  );
  // Only the summaries that hold a region or a tag price.
  expect(changed.map(({ name }) => name)).toEqual([
    "dws.apparel_sales_by_range",
    "dws.apparel_stock_by_skc",
    "dws.apparel_stock_by_store",
  ]);
  expect(await ask("stock_tag_value", { where: { region: "North" } })).toEqual([["500.00"]]);
});

test("stores are counted, SKCs are active, and meaningless questions are refused", async () => {
  const { project, ask } = await loaded();
  const months = { by: ["month"], from: "2025-02-01" };
  expect(await ask("opened_stores,closed_stores,store_count", months)).toEqual([
    ["2025-02-01", 1, 0, 2],
    ["2025-03-01", 0, 1, 1],
  ]);
  // C1 was sold and is gone, and C3 is held and was not sold.
  expect(await ask("active_rate", { where: { store: "A" } })).toEqual([[0.5]]);
  expect(
    await project.metricRows({ metrics: ["apparel.sales"], where: { store: "A" } }),
  ).toMatchObject([{ receipt_no: "R1", _origin: "inbox/apparel_sale/1.csv", _line: 2 }]);
  await expect(ask("target_attainment", { by: ["week"] })).rejects.toThrow("needs whole months");
  await expect(ask("same_store_growth", { to: "2025-03-15" })).rejects.toThrow(
    "needs whole months",
  );
  await expect(ask("financial_stock", { by: ["hour"] })).rejects.toThrow("needs whole days");
  await expect(ask("size_completeness", { by: ["size"] })).rejects.toThrow("means nothing by size");
});
