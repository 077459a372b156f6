// Ten kinds of question about the apparel pack, for each of ten months. Each is put to the metrics,
// and written by hand on the detail tables.
import { addDays } from "../../src/support/time.js";

export interface Question {
  /** The parameters of GET /metrics/query. */
  asked: Record<string, string>;
  byHand: string;
}

/** The first day of each, and of the month after it. */
const MONTHS = [
  ["2023-08-01", "2023-09-01"],
  ["2023-11-01", "2023-12-01"],
  ["2024-02-01", "2024-03-01"],
  ["2024-06-01", "2024-07-01"],
  ["2024-10-01", "2024-11-01"],
  ["2025-01-01", "2025-02-01"],
  ["2025-05-01", "2025-06-01"],
  ["2025-11-01", "2025-12-01"],
  ["2026-03-01", "2026-04-01"],
  ["2026-06-01", "2026-07-01"],
] as const;

const STORES = "left join dwd.apparel_store using (store_id)";
const SKUS = "left join dwd.apparel_sku using (sku_id)";

function questionsOf(first: string, beyond: string): Question[] {
  const lastWeek = addDays(beyond, -7);
  const newYear = `${first.slice(0, 4)}-01-01`;
  const soldFrom = (day: string) => `sold_at >= date '${day}' and sold_at < date '${beyond}'`;
  const sales = (list: string, joins: string, from = first) =>
    `select ${list} from dwd.apparel_sale_line ${joins} where ${soldFrom(from)} group by all`;
  const stock = (dimension: string, joins: string) => `
    select ${dimension}, sum(quantity)
    from (
      select store_id, sku_id, quantity from dwd.apparel_movement where moved_at < date '${beyond}'
      union all
      select store_id, sku_id, quantity from dwd.apparel_online_movement where moved_on < date '${beyond}'
    ) ${joins}
    group by all`;
  const receipts = `
    select region, count(distinct receipt_no), sum(amount) / count(distinct receipt_no)
    from dwd.apparel_sale ${STORES}
    where ${soldFrom(first)}
    group by all`;

  function ask(metrics: string[], by: string, byHand: string, from = first): Question {
    const names = metrics.map((name) => `apparel.${name}`).join();
    return { asked: { metrics: names, by, from, to: addDays(beyond, -1) }, byHand };
  }

  const month = "cast(date_trunc('month', sold_at) as date)";
  const soldSkcs = "count(distinct skc_id) filter (quantity > 0)";
  return [
    ask(["sales"], "region", sales("region, sum(amount)", STORES)),
    ask(["sales"], "day", sales("cast(sold_at as date), sum(amount)", "")),
    ask(["sales"], "month", sales(`${month}, sum(amount)`, "", newYear), newYear),
    ask(["sales"], "store", sales("store_id, sum(amount)", "", lastWeek), lastWeek),
    ask(["tag_sales"], "category", sales("category, sum(quantity * tag_price)", SKUS)),
    // No summary keeps sizes.
    ask(["units"], "region,size", sales("region, size, sum(quantity)", `${STORES} ${SKUS}`)),
    ask(["sold_skcs"], "category", sales(`category, ${soldSkcs}`, SKUS)),
    ask(["receipts", "avg_ticket"], "region", receipts),
    ask(["physical_stock"], "region", stock("region", STORES)),
    ask(["physical_stock"], "category", stock("category", SKUS)),
  ];
}

export const QUESTIONS = MONTHS.flatMap(([first, beyond]) => questionsOf(first, beyond));
