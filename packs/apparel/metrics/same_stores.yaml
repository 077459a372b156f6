# Sales without the effect of openings, closings and renovations. A store is judged month by month.
domain: apparel
subdomain: same_stores
owner: Retail operations
status: approved
model: dws.apparel_effective_sale
time: month
whole: month
dimensions:
  store: { column: store_id, table: dim.apparel_store }
  sku: { column: sku_id, table: dim.apparel_sku }
  skc: sku.skc_id
  spu: sku.spu_id

metrics:
  apparel.effective_store_sales:
    label: { en: Effective-store sales, zh: 有效店销售额 }
    definition:
      en: Sales of stores in the months in which they were effective.
      zh: 门店在其为有效店的月份的销售额。
    unit: money
    better: higher
    sum: sales

  apparel.same_store_sales:
    label: { en: Same-store sales, zh: 同店销售额 }
    definition:
      en: Sales of stores in the months in which they were same stores.
      zh: 门店在其为同店的月份的销售额。
    unit: money
    better: higher
    sum: sales
    where: is_same_store

  apparel.same_store_base:
    label: { en: Same-store sales a year earlier, zh: 同店去年同期销售额 }
    definition:
      en: What the same stores sold in the same months a year earlier.
      zh: 同店在去年相同月份的销售额。
    unit: money
    model: dws.apparel_same_store_base
    sum: sales_a_year_earlier

  apparel.same_store_growth:
    label: { en: Same-store growth, zh: 同店增长率 }
    definition:
      en: Same-store sales over those a year earlier, minus 1, for whole months.
      zh: 同店销售额除以其去年同期销售额再减 1，按整月统计。
    unit: rate
    better: higher
    formula: apparel.same_store_sales / apparel.same_store_base - 1
