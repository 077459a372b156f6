# Parcels that are in a hub at the clock's moment, on whichever day they came.
domain: hub
subdomain: flow
owner: Hub operations
status: approved
model: dwd.hub_visit
dimensions:
  site: { column: site_id, table: dim.site }
  next_site: { column: next_site_id, table: dim.site }

metrics:
  hub.on_hand:
    label: { en: In the hub, zh: 在站件 }
    definition:
      en: Visits that have not left, whose last scan is no sign, and that do not count as lost.
      zh: 尚未离站、最后一次扫描不是签收，且未计为疑似遗失的票数。
    unit: parcels
    now: true
    count: "*"
    where: left_at is null and last_kind <> 'sign' and lost_stage is null

  hub.delayed_on_hand:
    label: { en: Delayed in the hub, zh: 在站延误件 }
    definition:
      en: Parcels in the hub whose first arrive scan is more than dwell_limit_hours ago.
      zh: 在站件中，首次到件距今超过在站时限的票数。
    unit: parcels
    better: lower
    now: true
    count: "*"
    where: left_at is null and last_kind <> 'sign' and lost_stage is null and is_delayed
