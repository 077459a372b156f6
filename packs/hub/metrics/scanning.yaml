# Scans at any site, by their own time.
domain: hub
subdomain: scanning
owner: Hub equipment
status: approved
model: dwd.hub_scan
time: scanned_at
dimensions:
  site: { column: site_id, table: dim.site }
  kind: kind
  device: device_id

metrics:
  hub.scans:
    label: { en: Scans, zh: 扫描量 }
    definition:
      en: Scans at any site. One that was delivered twice counts once.
      zh: 各站点的扫描次数，重复上传的同一条扫描只计一次。
    unit: scans
    dimensions:
      waybill_no: waybill_no
      next_site: { column: next_site_id, table: dim.site }
    count: "*"

  hub.repeats:
    label: { en: Repeated scans, zh: 重复扫描量 }
    definition:
      en: Scans at most 60 seconds after the previous one of the same waybill, site, kind and device.
      zh: 与同一运单、站点、扫描类型和设备的上一次扫描相隔不超过 60 秒的扫描次数。
    unit: scans
    better: lower
    model: dwd.hub_repeat_scan
    count: "*"

  hub.repeat_rate:
    label: { en: Repeat rate, zh: 重复扫描率 }
    definition:
      en: Share of scans that are repeats. By device, it finds faulty scanners.
      zh: 重复扫描占全部扫描的比例，按设备查看可发现故障设备。
    unit: rate
    better: lower
    formula: hub.repeats / hub.scans

  hub.belt_parcels:
    label: { en: Parcels sorted, zh: 分拣量 }
    definition:
      en: Distinct waybills with a sort scan.
      zh: 有分拣扫描的运单数（去重）。
    unit: parcels
    dimensions:
      belt: belt_id
    count_distinct: waybill_no
    where: kind = 'sort'
