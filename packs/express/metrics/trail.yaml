# Events by their own time and site.
domain: express
subdomain: trail
owner: Network operations
status: approved
dimensions:
  site: { column: site_id, table: dim.site }
  status: status
  waybill_no: express_no

metrics:
  express.events:
    label: { en: Tracking events, zh: 轨迹条数 }
    definition:
      en: Events whose order is there, and that are not before that order.
      zh: 订单已存在，且时间不早于下单时间的轨迹条数。
    unit: events
    model: dwd.express_trail
    time: event_at
    count: "*"
