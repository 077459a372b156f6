title: { en: Channel sales, zh: 渠道销售 }
description:
  en: Stores and online shops side by side.
  zh: 线下门店与线上渠道的销售对比。
group: { en: Apparel, zh: 服装零售 }
position: 35
period: 93d
periods: [7d, 1m, 93d, 1y, 24m]
compare: yoy
filters: [channel, region, brand, category]
tiles:
  - show: figures
    metrics: [apparel.sales, apparel.tag_sales, apparel.units, apparel.discount_rate]
  - show: bars
    title: { en: Sales by channel, zh: 各渠道销售额 }
    metrics: apparel.sales
    across: channel
    width: 8
  - show: ranking
    title: { en: Channels, zh: 渠道排行 }
    metrics: apparel.sales
    by: [channel, operating_mode, store]
    opens: apparel_store
    width: 4
  - show: table
    title: { en: Channels and regions, zh: 渠道与区域 }
    metrics: [apparel.sales, apparel.tag_sales, apparel.units, apparel.discount_rate]
    by: [channel, region]
