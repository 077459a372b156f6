title: { en: Worker ranking, zh: 人员排行 }
description:
  en: How much the hubs' workers handle, and how fast.
  zh: 分拨中心操作员的操作量和人效。
group: { en: Hubs, zh: 分拨中心 }
position: 21
period: 7d
periods: [today, yesterday, 7d, 30d]
filters: [site, worker, dock]
where: { site_kind: hub }

tiles:
  - show: figures
    metrics: [hub.handled, hub.handled_kg, hub.work_hours, hub.parcels_per_hour]
  - show: ranking
    title: { en: Workers, zh: 操作员排行 }
    metrics: [hub.handled, hub.parcels_per_hour, hub.work_hours, hub.handled_kg]
    by: worker
    width: 12
  - show: ranking
    title: { en: "Hubs, then their docks", zh: 分拨中心及月台 }
    metrics: [hub.parcels_per_hour, hub.handled]
    by: [site, dock]
  - show: bars
    metrics: hub.handled
