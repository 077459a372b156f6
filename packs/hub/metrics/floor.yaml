# How docks and belts stand at the clock's moment.
domain: hub
subdomain: floor
owner: Hub operations
status: approved
dimensions:
  site: { column: site, table: dim.site }

metrics:
  hub.docks:
    label: { en: Docks, zh: 月台数 }
    definition:
      en: Docks that a departure has named. The rows say what stands at each.
      zh: 发车凭证中出现过的月台数，明细为各月台当前的车辆和装车进度。
    unit: docks
    model: ads.hub_dock_status
    now: true
    dimensions:
      dock: dock_id
      next_site: { column: next_site_id, table: dim.site }
    count: "*"

  hub.just_sorted:
    label: { en: Sorted in the last 15 minutes, zh: 近 15 分钟分拣量 }
    definition:
      en: Waybills with a sort scan from 15 minutes before the clock to 5 after it, once per belt.
      zh: 当前时间前 15 分钟至后 5 分钟内有分拣扫描的运单数，每条分拣线各计一次。
    unit: parcels
    model: ads.hub_belt_status
    now: true
    dimensions:
      belt: belt_id
    sum: recent_parcels
