# Workers' scans at any site. A stint lies within one hour, so its start puts them in their period.
domain: hub
subdomain: workers
owner: Hub operations
status: approved
model: dws.hub_work_stint
time: started_at
dimensions:
  site: { column: site_id, table: dim.site }
  worker: worker_id
  dock: dock_id

metrics:
  hub.handled:
    label: { en: Parcels handled, zh: 操作量 }
    definition:
      en: >-
        Each site, worker, day, waybill and kind of scan once, at the time and dock of its first
        scan. Scans without a worker are left out.
      zh: 同一站点、操作员、日期、运单和扫描类型只计一次，计入首次扫描的时间和月台；无操作员的扫描不计。
    unit: parcels
    sum: handled

  hub.handled_kg:
    label: { en: Weight handled, zh: 操作重量 }
    definition:
      en: Weight of the parcels handled, each with the largest weight among its scans.
      zh: 操作量对应的重量，每件取其各次扫描中的最大重量。
    unit: kg
    sum: handled_kg

  hub.work_hours:
    label: { en: Working time, zh: 有效操作时长 }
    definition:
      en: The 30-second slices of the clock in which a worker scanned, each once per worker, in hours.
      zh: 将时间按 30 秒切片，操作员有扫描的切片各计 30 秒，折算为小时。
    unit: hours
    sum: ratio(work_seconds, 3600)
    once_per: [worker_id, started_at]

  hub.parcels_per_hour:
    label: { en: Parcels per hour, zh: 人效 }
    definition:
      en: Parcels handled per hour of working time.
      zh: 每有效操作小时的操作量。
    unit: parcels per hour
    better: higher
    formula: hub.handled / hub.work_hours
