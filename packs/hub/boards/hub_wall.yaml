title: { en: Wall screen, zh: 分拨大屏 }
description:
  en: One hub's docks, vehicles, belts and workers, as scans arrive.
  zh: 单个分拨中心的月台、车辆、分拣线和操作员，随扫描实时更新。
group: { en: Hubs, zh: 分拨中心 }
position: 23
wall: true
subject: site
period: today
periods: []
compare: none

tiles:
  # The first metric offers the sites to choose from, and this one has only hubs.
  - show: figures
    metrics:
      [
        hub.inbound,
        hub.belt_parcels,
        hub.outbound,
        hub.dwell_hours,
        hub.on_hand,
        hub.delayed_on_hand,
      ]
  - show: floor
    title: { en: Docks and belts, zh: 月台与分拣线 }
    metrics: hub.docks
    columns:
      [
        dock_id,
        status,
        loaded_parcels,
        planned_parcels,
        vehicle_id,
        next_site_name,
        planned_at,
        departed_at,
      ]
    docks:
      name: dock_id
      status: status
      loaded: loaded_parcels
      planned: planned_parcels
      vehicle: vehicle_id
      destination: next_site_name
      due: planned_at
      left: departed_at
    belts: { metric: hub.just_sorted, by: belt }
  - show: ranking
    title: { en: Top workers, zh: 操作员排行 }
    metrics: [hub.handled, hub.parcels_per_hour]
    by: worker
    limit: 6
  - show: ranking
    title: { en: Sent on to, zh: 出站流向 }
    metrics: hub.outbound
    by: next_site
    limit: 4
