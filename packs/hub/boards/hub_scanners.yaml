title: { en: Faulty scanners, zh: 异常巴枪 }
description:
  en: Scanners that read the same parcel again within a minute, at any site.
  zh: 各站点一分钟内重复扫描同一快件的设备。
group: { en: Hubs, zh: 分拨中心 }
position: 22
period: 7d
periods: [today, yesterday, 7d, 30d]
filters: [site, device]

tiles:
  - show: figures
    metrics: [hub.faulty_scanners, hub.repeat_rate, hub.repeats, hub.scans]
  - show: ranking
    title: { en: Scanners by repeats, zh: 设备重复扫描排行 }
    metrics: [hub.repeats, hub.repeat_rate]
    by: device
    limit: 7
  - show: line
    metrics: hub.repeat_rate
  - show: list
    title: { en: Days on which a scanner was faulty, zh: 异常巴枪每日明细 }
    metrics: hub.faulty_scanners
    columns: [day, device_id, site_name, scans, repeats]
    order: [-day, -repeats]
