title: { en: Retail operations, zh: 零售运营 }
description:
  en: The network of stores, and how it does without openings and closings.
  zh: 门店网络变化，以及剔除开闭店影响后的同店表现。
group: { en: Apparel, zh: 服装零售 }
position: 36
period: 1y
periods: [1m, 1q, 1y, 12m, 24m]
compare: yoy
filters: [region, operating_mode, trade_area]
tiles:
  - show: figures
    metrics:
      - apparel.store_count
      - apparel.opened_stores
      - apparel.closed_stores
      - apparel.effective_stores
      - apparel.same_store_sales
      - apparel.same_store_growth
  - show: bars
    metrics: apparel.effective_store_sales
    by: month
  - show: bars
    title: { en: Stores opened and closed, zh: 开店与闭店 }
    metrics: [apparel.opened_stores, apparel.closed_stores]
    by: year
    period: 5y
  - show: table
    title: { en: Regions, zh: 各区域同店表现 }
    metrics:
      - apparel.effective_store_sales
      - apparel.effective_stores
      - apparel.same_store_sales
      - apparel.same_stores
      - apparel.same_store_growth
    by: region
    opens: apparel_region
