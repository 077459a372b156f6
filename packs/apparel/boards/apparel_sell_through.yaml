title: { en: Sell-through, zh: 售罄 }
description:
  en: How much of each season has been sold, and whether the rest can be.
  zh: 各产品季的售罄进度，以及剩余库存是否好卖。
group: { en: Apparel, zh: 服装零售 }
position: 38
period: 1m
periods: [1m, 93d, 52w, 24m]
filters: [brand, season, category, region]
tiles:
  # A trend would go through each store's stock once for every day.
  - show: figures
    trend: false
    metrics:
      [apparel.sell_through, apparel.active_rate, apparel.stocked_skcs, apparel.size_completeness]
  - show: line
    title: { en: Sell-through by season, zh: 各产品季售罄率 }
    metrics: apparel.sell_through
    by: month
    across: season
    period: 12m
    width: 7
  - show: ranking
    title: { en: Categories, zh: 品类售罄率 }
    metrics: apparel.sell_through
    by: [category, subcategory, skc]
    width: 5
  - show: heatmap
    title: { en: Sell-through by season and category, zh: 各产品季与品类的售罄率 }
    metrics: apparel.sell_through
    by: season
    across: category
    order: -season
