# Parcels that are picked up and not closed: not yet signed, returned, cancelled or lost.
domain: express
subdomain: backlog
owner: Network operations
status: approved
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
  express.in_transit:
    label: { en: In transit, zh: 在途票数 }
    definition:
      en: Parcels picked up and not closed at the end of the period, by origin site.
      zh: 期末已揽收且未完结（签收、退回、取消或丢失）的票数，按始发网点统计。
    unit: parcels
    model: dwd.express_parcel
    time: picked_up_at
    balance: { until: closed_at }
    count: "*"
    where: picked_up_at is not null

  express.stranded:
    label: { en: Stranded, zh: 滞留件数 }
    definition:
      en: >-
        Parcels picked up and not closed whose last event is more than stranded_hours natural hours
        ago, by the site of that event.
      zh: 已揽收、未完结，且最后一条轨迹距今超过滞留时限（自然小时）的票数，按该轨迹的站点统计。
    unit: parcels
    better: lower
    model: dwd.express_open_parcel
    now: true
    dimensions:
      site: { column: last_site_id, table: dim.site }
      days_stranded: days_stranded
    count: "*"
    where: is_stranded

  express.overdue:
    label: { en: Overdue, zh: 超时未签收 }
    definition:
      en: Parcels picked up and not closed whose promised time has passed, by destination site.
      zh: 已揽收、未完结，且已过承诺时间的票数，按目的网点统计。
    unit: parcels
    better: lower
    model: dwd.express_open_parcel
    now: true
    dimensions:
      site: { column: dest_site_id, table: dim.site }
    count: "*"
    where: is_overdue
