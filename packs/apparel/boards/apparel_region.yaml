title: { en: Region, zh: 区域 }
description:
  en: One region, down to its cities and stores.
  zh: 单个区域的销售，可下钻到城市与门店。
group: { en: Apparel, zh: 服装零售 }
position: 31
subject: region
period: 93d
periods: [today, 93d, 52w, 24m, 5y]
filters: [province, city, category]
tiles:
  - show: figures
    metrics:
      - apparel.sales
      - apparel.units
      - apparel.receipts
      - apparel.avg_ticket
      - apparel.units_per_receipt
      - apparel.discount_rate
  - show: line
    metrics: apparel.sales
    width: 7
  - show: ranking
    title: { en: Cities, zh: 城市排行 }
    metrics: apparel.sales
    by: city
    width: 5
  - show: ranking
    title: { en: Stores, zh: 门店排行 }
    metrics: [apparel.sales, apparel.units]
    by: store
    opens: apparel_store
  - show: ranking
    title: { en: What sells, zh: 商品排行 }
    metrics: [apparel.sales, apparel.units]
    by: [category, subcategory, skc]
