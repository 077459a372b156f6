/*---
description: >-
  One row per belt (分拣线) that has sorted in the 24 hours before the clock, with its parcels of
  the last 15 minutes.
kind: view
---*/
select
  site_id as site,
  belt_id,
  count(distinct waybill_no) filter (where scanned_at > add_seconds(as_of(), -900)) as recent_parcels,
  max(scanned_at) as last_sorted_at
from dwd.hub_scan
where kind = 'sort'
  and belt_id is not null
  and scanned_at > add_seconds(as_of(), -86400)
  -- Live scans are a little ahead of the clock. One far ahead would keep a still belt running.
  and scanned_at <= add_seconds(as_of(), 300)
group by site_id, belt_id
