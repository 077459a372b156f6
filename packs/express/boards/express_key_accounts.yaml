title: { en: Key accounts, zh: 大客户发件 }
description:
  en: What the customers who settle monthly send, and how well they are served.
  zh: 月结客户的发件量、运费和服务质量。
group: { en: Express, zh: 快递 }
position: 15
period: 7d
periods: [today, yesterday, 7d, 30d, 12m]
where: { customer_type: monthly }
filters: [customer, product, dest_province]
tiles:
  - show: figures
    metrics:
      - express.ordered
      - express.freight
      - express.weight_kg
      - express.total_hours
      - express.late_rate
      - express.exception_rate
  - show: ranking
    title: { en: Largest accounts, zh: 客户运费排行 }
    metrics: [express.freight, express.late_rate]
    by: [customer]
    limit: 6
    width: 7
  - show: bars
    title: { en: Orders by product, zh: 各产品下单走势 }
    metrics: [express.ordered]
    across: product
    width: 5
  - show: list
    title: { en: Shipments, zh: 发件明细 }
    metrics: [express.ordered]
    columns:
      [
        waybill_no,
        customer,
        status,
        ordered_at,
        dest_city,
        product,
        weight_kg,
        freight,
        promised_at,
      ]
    order: [-ordered_at]
    opens: express_parcel_trail
