title: { en: Timeliness by route, zh: 线路时效 }
description:
  en: Where parcels lose time, and which routes and carriers keep to the timetable.
  zh: 各流向的全程时效，以及各线路、承运商的准点和装载情况。
group: { en: Express, zh: 快递 }
position: 13
period: 7d
periods: [yesterday, 7d, 30d, 12m]
filters: [route, carrier, product]
tiles:
  - show: figures
    metrics:
      - express.total_hours
      - express.pickup_hours
      - express.transit_hours
      - express.delivery_hours
      - express.on_time_rate
      - express.load_rate
  - show: heatmap
    title: { en: "Order to signing, from province to province", zh: 省际流向签收时效 }
    metrics: [express.total_hours]
    by: [origin_province]
    across: dest_province
    order: [origin_province]
    limit: 16
  - show: ranking
    title: { en: Busiest routes, zh: 主要线路 }
    metrics: [express.legs, express.on_time_rate, express.transit_hours, express.load_rate]
    by: [route]
    width: 12
  - show: ranking
    title: { en: "Carriers, least punctual first", zh: 承运商准点率（从低到高） }
    metrics: [express.on_time_rate, express.legs]
    by: [carrier]
    order: [express.on_time_rate]
  - show: line
    title: { en: On-time rate by carrier, zh: 各承运商准点率走势 }
    metrics: [express.on_time_rate]
    across: carrier
