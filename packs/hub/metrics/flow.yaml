# Parcels passing through hubs. A parcel visits several, so hubs do not add up to the network.
domain: hub
subdomain: flow
owner: Hub operations
status: approved
model: dwd.hub_visit
time: started_at
dimensions:
  site: { column: site_id, table: dim.site }
  next_site: { column: next_site_id, table: dim.site }

metrics:
  hub.inbound:
    label: { en: Inbound, zh: 进站量 }
    definition:
      en: Distinct waybills with an arrive scan at a hub, by the start of the visit.
      zh: 在分拨中心有到件扫描的运单数（去重），按该次经停的首次扫描时间统计。
    unit: parcels
    count_distinct: waybill_no
    where: first_in_at is not null

  hub.outbound:
    label: { en: Outbound, zh: 出站量 }
    definition:
      en: Distinct waybills with a depart scan at a hub, by the visit's first such scan.
      zh: 在分拨中心有发件扫描的运单数（去重），按该次经停的首次发件时间统计。
    unit: parcels
    time: first_out_at
    count_distinct: waybill_no
    where: first_out_at is not null

  hub.dwell_hours:
    label: { en: Dwell time, zh: 在站时长 }
    definition:
      en: Mean hours from a visit's first arrive scan to its first depart scan, where not negative.
      zh: 每次经停从首次到件到首次发件的平均小时数，发件早于到件的不计。
    unit: hours
    better: lower
    average: ratio(dwell_seconds, 3600)
    where: dwell_seconds is not null
