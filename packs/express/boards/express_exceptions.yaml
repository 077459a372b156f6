title: { en: Exceptions, zh: 异常与滞留 }
description:
  en: What went wrong and where, and the parcels that have stopped moving.
  zh: 异常的类型和分布，以及长时间没有新轨迹的快件。
group: { en: Express, zh: 快递 }
position: 14
period: 7d
periods: [today, yesterday, 7d, 30d, 12m]
filters: [province, city, site, product]
tiles:
  - show: figures
    metrics:
      - express.stranded
      - express.overdue
      - express.exceptions
      - express.exception_rate
      - express.damage_rate
      - express.loss_rate
  - show: bars
    title: { en: Exceptions over time, zh: 异常走势 }
    metrics: [express.exceptions]
  - show: ranking
    title: { en: Exceptions by kind, zh: 异常类型分布 }
    metrics: [express.exceptions]
    by: [exception_kind]
  - show: ranking
    title: { en: Highest exception rates by origin, zh: 始发网点异常率排行 }
    metrics: [express.exception_rate, express.picked_up]
    by: [site]
    limit: 5
  - show: ranking
    title: { en: Where parcels are stranded, zh: 滞留网点排行 }
    metrics: [express.stranded]
    by: [site]
    limit: 5
  - show: list
    title: { en: Stranded parcels, zh: 滞留件清单 }
    metrics: [express.stranded]
    columns: [waybill_no, days_stranded, site_name, status, last_event_at, dest_name, is_overdue]
    order: [last_event_at]
    opens: express_parcel_trail
  - show: list
    title: { en: Latest exceptions, zh: 异常件清单 }
    metrics: [express.exceptions]
    columns: [waybill_no, exception_kind, occurred_at, origin_name, dest_name, product]
    order: [-occurred_at]
    opens: express_parcel_trail
