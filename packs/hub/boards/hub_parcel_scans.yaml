title: { en: A parcel's scans, zh: 扫描记录查询 }
description:
  en: Where a parcel was scanned, by whom and with what.
  zh: 快件在各站点的扫描时间、操作员和设备。
group: { en: Hubs, zh: 分拨中心 }
position: 24
period: all
periods: []
subject: waybill_no
search: true

tiles:
  - show: timeline
    title: { en: Scans, zh: 扫描记录 }
    metrics: hub.scans
    columns:
      [scanned_at, kind, site_name, next_site_name, dock_id, belt_id, worker_id, device_id, bag_no]
    order: -scanned_at
