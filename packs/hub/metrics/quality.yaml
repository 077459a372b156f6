# Visits that went wrong. One visit can count in several of these.
domain: hub
subdomain: quality
owner: Quality control
status: approved
model: dwd.hub_visit
time: started_at
dimensions:
  site: { column: site_id, table: dim.site }
  next_site: { column: next_site_id, table: dim.site }

metrics:
  hub.missed_scans:
    label: { en: Missed scans, zh: 漏扫 }
    definition:
      en: Visits that lack an arrive or a depart scan, although the parcel was then scanned elsewhere.
      zh: 之后已在其他站点扫描，但缺少到件或发件扫描的经停次数。
    unit: visits
    better: lower
    count: "*"
    where: has_missed_scan

  hub.delayed:
    label: { en: Delayed, zh: 延误 }
    definition:
      en: >-
        Visits with more than dwell_limit_hours from the first arrive scan to leaving, or to the
        clock if the parcel has not left.
      zh: 从首次到件到离站（未离站则到当前时间）超过在站时限的经停次数。
    unit: visits
    better: lower
    count: "*"
    where: is_delayed

  hub.left_behind:
    label: { en: Left behind, zh: 落货 }
    definition:
      en: >-
        Visits where a vehicle left for the parcel's next site at least cutoff_minutes after the
        first arrive scan, and before the parcel left or, if it has not, before the clock.
      zh: 首次到件满截单时间后、离站前（未离站则为当前时间前），已有车辆发往其下一站的经停次数。
    unit: visits
    better: lower
    model: dwd.hub_left_behind
    count: "*"

  hub.lost:
    label: { en: Possibly lost, zh: 疑似遗失 }
    definition:
      en: >-
        Visits that end a waybill's trail, hold no sign scan, and whose last scan is more than
        lost_hours ago. The stage is on_road after a depart scan, and otherwise in_hub.
      zh: 轨迹止于分拨中心、该次经停无签收，且最后一次扫描距今超过遗失时限的票数；已发件为在途遗失，否则为站内遗失。
    unit: parcels
    better: lower
    dimensions:
      lost_stage: lost_stage
    count: "*"
    where: lost_stage is not null
