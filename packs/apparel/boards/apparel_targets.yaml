title: { en: Targets, zh: 目标 }
description:
  en: Sales against targets, which are set for whole months.
  zh: 销售目标按整月下达，对照实际销售额。
group: { en: Apparel, zh: 服装零售 }
position: 34
period: 1m
periods: [1m, 93d, 52w, 24m, 5y]
filters: [region, channel]
tiles:
  - show: figures
    metrics:
      - apparel.target_attainment
      - apparel.target
      - apparel.same_store_sales
      - apparel.same_store_growth
  - show: bars
    title: { en: Sales and target, zh: 销售额与目标 }
    metrics: [apparel.sales, apparel.target]
    period: 12m
    width: 12
  - show: ranking
    title: { en: Regions, zh: 区域达成 }
    metrics: [apparel.target_attainment, apparel.sales]
    by: [region, city]
  - show: ranking
    title: { en: Stores, zh: 门店达成 }
    metrics: [apparel.target_attainment, apparel.sales]
    by: store
    opens: apparel_store
