# Parcels by the time of delivery, at their destination site.
domain: express
subdomain: delivery
owner: Last-mile operations
status: approved
model: dwd.express_parcel
time: signed_at
dimensions:
  site: { column: dest_site_id, table: dim.site }
  origin: { column: origin_site_id, table: dim.site }
  dest: { column: dest_site_id, table: dim.site }
  route: route_id
  customer: customer_id
  customer_type: customer_type
  product: product
  waybill_no: express_no

metrics:
  express.dispatched:
    label: { en: Out for delivery, zh: 派送票数 }
    definition:
      en: Orders that first went out for delivery in the period. Further attempts do not count again.
      zh: 期间内首次派送的票数，再次派送不重复计算。
    unit: parcels
    time: dispatched_at
    count: "*"
    where: dispatched_at is not null

  express.signed:
    label: { en: Signed, zh: 签收票数 }
    definition:
      en: Orders first signed for in the period.
      zh: 期间内首次签收的票数。
    unit: parcels
    better: higher
    count: "*"
    where: signed_at is not null

  express.delivery_hours:
    label: { en: Delivery time, zh: 派送时效 }
    definition:
      en: >-
        Mean hours from arrival at the delivering outlet to signing, on the natural or the working
        clock as set. Orders signed before they arrived are left out.
      zh: 从到达派件网点到签收的平均小时数，按设置计自然时间或工作时间；签收早于到达的不计。
    unit: hours
    better: lower
    average: ratio(delivery_seconds, 3600)
    where: delivery_seconds is not null

  express.total_hours:
    label: { en: Total time, zh: 签收时效 }
    definition:
      en: >-
        Mean hours from order to signing, on the natural or the working clock as set. Delays that
        the customer asked for are taken off where that is set.
      zh: 从下单到签收的平均小时数，按设置计自然时间或工作时间，并可扣除客户原因的延迟。
    unit: hours
    better: lower
    average: ratio(total_seconds, 3600)
    where: total_seconds is not null

  express.late_rate:
    label: { en: Late rate, zh: 延误率 }
    definition:
      en: Share signed after the promised time, of signed orders with a promise.
      zh: 有承诺时效的已签收快件中，晚于承诺时间签收的比例。
    unit: rate
    better: lower
    share: is_late
    where: is_late is not null
