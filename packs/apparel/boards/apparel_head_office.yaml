title: { en: Head office, zh: 总部 }
description:
  en: The whole company, down to regions and stores.
  zh: 全公司销售，可下钻到区域与门店。
group: { en: Apparel, zh: 服装零售 }
position: 30
period: 93d
periods: [today, 93d, 52w, 24m, 5y]
filters: [channel, brand, category]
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
    title: { en: Regions, zh: 区域排行 }
    metrics: apparel.sales
    by: region
    opens: apparel_region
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
