title: { en: Store, zh: 门店 }
description:
  en: One store's sales, target and stock.
  zh: 单店的销售、目标与库存。
group: { en: Apparel, zh: 服装零售 }
position: 32
subject: store
period: today
periods: [today, 93d, 52w, 24m, 5y]
filters: [category, season]
tiles:
  - show: figures
    metrics:
      - apparel.sales
      - apparel.units
      - apparel.receipts
      - apparel.avg_ticket
      - apparel.units_per_receipt
      - apparel.discount_rate
  - show: bars
    metrics: apparel.sales
  - show: ranking
    title: { en: What sells, zh: 商品排行 }
    metrics: [apparel.sales, apparel.units]
    by: [category, subcategory, skc]
  - show: figures
    title: { en: This month's target, zh: 本月目标 }
    metrics: [apparel.target, apparel.target_attainment]
    period: 1m
    width: 6
  - show: figures
    title: { en: Stock, zh: 库存 }
    metrics: [apparel.physical_stock, apparel.in_transit_stock]
    width: 6
