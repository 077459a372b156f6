title: { en: Network overview, zh: 全网概览 }
description:
  en: Volume, speed and backlog of the whole network, down to each site.
  zh: 全网的业务量、时效和积压，可逐级下钻到网点。
group: { en: Express, zh: 快递 }
position: 10
period: 7d
periods: [today, yesterday, 7d, 30d, 12m]
filters: [province, city, product, customer_type]
tiles:
  - show: figures
    metrics:
      - express.ordered
      - express.freight
      - express.signed
      - express.total_hours
      - express.late_rate
      - express.stranded
  - show: line
    title: { en: Orders and signings, zh: 下单与签收走势 }
    metrics: [express.ordered, express.signed]
    width: 7
  # The orders of an earlier period have had longer to arrive.
  - show: funnel
    compare: none
    title: { en: How far the period's orders have come, zh: 本期订单履约进度 }
    metrics: [express.ordered, express.picked_up, express.orders_arrived, express.orders_signed]
    width: 5
  - show: ranking
    title: { en: Volume by region, zh: 区域业务量排行 }
    metrics: [express.ordered, express.late_rate]
    by: [province, city, site]
    opens: express_site
    width: 7
  - show: ranking
    title: { en: Backlog by region, zh: 区域积压排行 }
    metrics: [express.overdue, express.stranded]
    by: [province, city, site]
    opens: express_site
    width: 5
