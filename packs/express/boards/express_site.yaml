title: { en: Site, zh: 网点看板 }
description:
  en: What one site takes in and delivers, and the parcels that it has to chase.
  zh: 单个网点的揽收、派送情况，以及需要跟进的快件。
group: { en: Express, zh: 快递 }
position: 11
period: 7d
periods: [today, yesterday, 7d, 30d, 12m]
subject: site
filters: [product, customer_type]
tiles:
  - show: figures
    metrics:
      - express.picked_up
      - express.freight
      - express.pickup_hours
      - express.signed
      - express.delivery_hours
      - express.late_rate
  - show: bars
    title: { en: Orders and signings, zh: 下单与签收走势 }
    metrics: [express.ordered, express.signed]
    width: 7
  - show: ranking
    title: { en: Where its parcels go, zh: 发件流向 }
    metrics: [express.picked_up, express.freight]
    by: [dest_province]
    limit: 6
    width: 5
  - show: list
    title: { en: Overdue and bound for this site, zh: 发往本网点的超时件 }
    metrics: [express.overdue]
    columns: [waybill_no, promised_at, status]
    order: [promised_at]
    opens: express_parcel_trail
    width: 6
  - show: list
    title: { en: Stranded at this site, zh: 本网点的滞留件 }
    metrics: [express.stranded]
    columns: [waybill_no, days_stranded, status]
    order: [-days_stranded]
    opens: express_parcel_trail
    width: 6
  - show: list
    title: { en: Latest orders, zh: 最新订单 }
    metrics: [express.ordered]
    columns: [waybill_no, status, ordered_at, dest_city, product, promised_at]
    order: [-ordered_at]
    limit: 5
    opens: express_parcel_trail
