title: { en: Merchandise, zh: 商品 }
description:
  en: What sells, at what discount, and what is left.
  zh: 商品的销售、折扣与库存。
group: { en: Apparel, zh: 服装零售 }
position: 33
period: 93d
periods: [today, 93d, 52w, 24m, 5y]
filters: [brand, season, category, region]
tiles:
  - show: figures
    metrics: [apparel.sales, apparel.units, apparel.discount_rate, apparel.sold_skcs]
  - show: bars
    title: { en: Sales by category, zh: 各品类销售额 }
    metrics: apparel.sales
    across: category
    width: 7
  - show: ranking
    title: { en: Seasons, zh: 产品季排行 }
    metrics: [apparel.sales, apparel.discount_rate]
    by: [season, series]
    limit: 6
    width: 5
  - show: ranking
    title: { en: Best-selling styles, zh: 畅销款色 }
    metrics: [apparel.units, apparel.sales]
    by: skc
  - show: ranking
    title: { en: Stock, zh: 库存 }
    metrics: apparel.financial_stock
    by: [category, subcategory, skc]
