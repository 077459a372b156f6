title: { en: Parcel trail, zh: 快件轨迹 }
description:
  en: Where one parcel has been, and what was promised.
  zh: 按单号查询快件的轨迹、承诺时效和异常记录。
group: { en: Express, zh: 快递 }
position: 16
period: all
periods: []
compare: none
subject: waybill_no
search: true
tiles:
  - show: timeline
    title: { en: Trail, zh: 物流轨迹 }
    metrics: [express.events]
    columns: [event_at, status, site_name]
    order: [-event_at]
    width: 7
  - show: list
    limit: 1
    title: { en: The order, zh: 订单信息 }
    metrics: [express.ordered]
    columns:
      - ordered_at
      - product
      - origin_name
      - dest_name
      - promised_at
      - signed_at
      - is_late
      - customer_type
      - weight_kg
      - freight
    width: 5
  - show: list
    title: { en: Exceptions, zh: 异常记录 }
    metrics: [express.exceptions]
    columns: [occurred_at, exception_kind, hold_hours]
    order: [-occurred_at]
