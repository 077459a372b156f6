title: { en: Sales and stock structure, zh: 销存结构 }
description:
  en: Whether the stock lies where the sales are.
  zh: 销售结构与库存结构是否匹配。
group: { en: Apparel, zh: 服装零售 }
position: 37
period: 1m
periods: [7d, 1m, 93d, 1y, 24m]
compare: yoy
filters: [brand, season, category, region, channel]
tiles:
  - show: figures
    metrics:
      - apparel.tag_sales
      - apparel.stock_tag_value
      - apparel.in_transit_tag_value
      - apparel.financial_stock
  - show: ranking
    title: { en: Sales and stock by category, zh: 各品类销存 }
    metrics: [apparel.tag_sales, apparel.stock_tag_value]
    by: [category, subcategory, skc]
  # The ratio grows as its period shrinks, so it is shown for months alone.
  - show: line
    metrics: apparel.stock_to_sales
    by: month
    period: 6m
  - show: heatmap
    title: { en: Stock at tag price by season and category, zh: 各产品季与品类的库存吊牌金额 }
    metrics: apparel.stock_tag_value
    by: season
    across: category
