/*---
description: >-
  One row per stop of a waybill at a hub, as the clock finds it. Every figure about parcels comes
  from this table, so they cannot disagree.
kind: view
---*/
with visits as (
  select
    stops.*,
    coalesce(stops.left_at, as_of()) as waited_until,
    add_seconds(stops.first_in_at, setting('hub.dwell_limit_hours') * 3600) as due_out_at,
    add_seconds(stops.last_scan_at, setting('hub.lost_hours') * 3600) as due_scan_at
  from dwd.hub_stop as stops
  inner join dim.hub as hubs on hubs.site_id = stops.site_id
)

select
  waybill_no,
  stop_no,
  site_id,
  previous_site_id,
  next_site_id,
  dest_site_id,
  started_at,
  first_in_at,
  last_in_at,
  first_out_at,
  last_out_at,
  left_at,
  waited_until,
  ratio(seconds_between(first_in_at, waited_until), 3600) as waited_hours,
  last_scan_at,
  last_kind,
  scans,
  is_bagged,
  is_last,
  -- An out before the in comes from a scanner's wrong clock, and says nothing about the hub.
  case
    when first_out_at >= first_in_at then seconds_between(first_in_at, first_out_at)
  end as dwell_seconds,
  not is_last and (first_in_at is null or first_out_at is null) as has_missed_scan,
  coalesce(waited_until > due_out_at, false) as is_delayed,
  case
    when is_last and signed_at is null and due_scan_at < as_of()
      then case when first_out_at is null then 'in_hub' else 'on_road' end
  end as lost_stage
from visits
