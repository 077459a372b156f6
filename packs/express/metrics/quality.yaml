# What went wrong, charged to the site that took the order.
domain: express
subdomain: quality
owner: Service quality
status: approved
model: dwd.express_parcel
time: ordered_at
dimensions:
  site: { column: origin_site_id, table: dim.site }
  origin: { column: origin_site_id, table: dim.site }
  dest: { column: dest_site_id, table: dim.site }
  route: route_id
  customer: customer_id
  customer_type: customer_type
  product: product
  waybill_no: express_no

metrics:
  express.damage_rate:
    label: { en: Damage rate, zh: 破损率 }
    definition:
      en: Share of picked-up orders with a damaged exception, by the time of ordering.
      zh: 已揽收快件中有破损异常的比例，按下单时间统计。
    unit: rate
    better: lower
    share: is_damaged
    where: picked_up_at is not null

  express.loss_rate:
    label: { en: Loss rate, zh: 丢失率 }
    definition:
      en: Share of picked-up orders with a lost event or exception, by the time of ordering.
      zh: 已揽收快件中有丢失轨迹或丢失异常的比例，按下单时间统计。
    unit: rate
    better: lower
    share: lost_at is not null
    where: picked_up_at is not null

  express.return_rate:
    label: { en: Return rate, zh: 退回率 }
    definition:
      en: Share of picked-up orders with a returned event, by the time of ordering.
      zh: 已揽收快件中有退回轨迹的比例，按下单时间统计。
    unit: rate
    better: lower
    share: returned_at is not null
    where: picked_up_at is not null

  express.exception_rate:
    label: { en: Exception rate, zh: 异常率 }
    definition:
      en: Share of picked-up orders with an exception of any kind, by the time of ordering.
      zh: 已揽收快件中有任一异常的比例，按下单时间统计。
    unit: rate
    better: lower
    share: has_exception
    where: picked_up_at is not null

  express.exceptions:
    label: { en: With exceptions, zh: 异常件数 }
    definition:
      en: Orders with an exception in the period. An order counts once, however many it has.
      zh: 期间内发生异常的票数，一票多次异常只计一次。
    unit: parcels
    better: lower
    model: dwd.express_parcel_exception
    time: occurred_at
    dimensions:
      exception_kind: kind
    count_distinct: express_no
