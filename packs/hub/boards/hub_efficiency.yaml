title: { en: Hub efficiency, zh: 分拨效率 }
description:
  en: How fast parcels pass through the hubs, and which ones did not.
  zh: 快件在各分拨中心的流转速度，以及延误、落货和疑似遗失件。
group: { en: Hubs, zh: 分拨中心 }
position: 20
period: 7d
periods: [today, yesterday, 7d, 30d]
filters: [site, province, next_site]

tiles:
  - show: figures
    metrics:
      [hub.inbound, hub.outbound, hub.dwell_hours, hub.delayed, hub.left_behind, hub.missed_scans]
  - show: line
    title: { en: Parcels in and out, zh: 进出站量 }
    metrics: [hub.inbound, hub.outbound]
  - show: bars
    title: { en: Delayed and left behind, zh: 延误与落货 }
    metrics: [hub.delayed, hub.left_behind]
  - show: ranking
    title: { en: Hubs by dwell time, zh: 各分拨中心在站时长 }
    metrics: [hub.dwell_hours, hub.inbound, hub.delayed, hub.left_behind, hub.lost]
    by: site
    width: 12
  - show: list
    title: { en: Delayed parcels, zh: 延误件 }
    metrics: hub.delayed
    columns: [waybill_no, site_name, next_site_name, first_in_at, left_at, waited_hours]
    order: -waited_hours
    limit: 5
    opens: hub_parcel_scans
  - show: list
    title: { en: Parcels left behind, zh: 落货件 }
    metrics: hub.left_behind
    columns:
      [
        waybill_no,
        site_name,
        next_site_name,
        first_in_at,
        first_missed_at,
        left_at,
        missed_vehicles,
      ]
    order: [-missed_vehicles, -first_missed_at]
    limit: 5
    opens: hub_parcel_scans
  # A parcel counts as lost only days after its visit, so a short period would show none.
  - show: list
    title: { en: Parcels that may be lost, zh: 疑似遗失件 }
    metrics: hub.lost
    period: 30d
    columns: [waybill_no, site_name, next_site_name, lost_stage, last_kind, last_scan_at]
    order: -last_scan_at
    limit: 5
    opens: hub_parcel_scans
