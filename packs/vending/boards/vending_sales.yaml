title: { en: Vending sales, zh: 销售实况 }
description:
  en: What sells, where and when, as the orders come in.
  zh: 各设备、各商品的销售情况，随订单实时更新。
group: { en: Vending, zh: 自动售货 }
position: 40
period: today
periods: [today, yesterday, 7d, 30d, 12m]
filters: [city, location, device, category]
tiles:
  - show: figures
    metrics:
      - vending.sales
      - vending.orders
      - vending.avg_ticket
      - vending.success_rate
      - vending.refunds
      - vending.net_sales
  - show: ranking
    title: { en: Best machines, zh: 设备销售排行 }
    metrics: [vending.sales, vending.orders]
    by: [device]
    limit: 8
  - show: ranking
    title: { en: Best sellers, zh: 商品销售排行 }
    metrics: [vending.sales, vending.units]
    by: [product]
    limit: 8
  - show: line
    title: { en: Sales over time, zh: 销售额走势 }
    metrics: [vending.sales]
    width: 8
  - show: ranking
    title: { en: Payment methods, zh: 支付方式构成 }
    metrics: [vending.sales]
    by: [pay_type]
    width: 4
  - show: heatmap
    title: { en: Busy hours by location, zh: 各点位分时订单 }
    metrics: [vending.orders]
    by: [location]
    across: hour
    period: yesterday
