/*---
description: One row per delayed visit (延误件). Where left_at is empty, the parcel is still there.
kind: view
---*/
select
  visits.waybill_no,
  visits.stop_no,
  visits.site_id as site,
  sites.name as site_name,
  sites.city,
  sites.province,
  visits.started_at,
  visits.first_in_at,
  visits.left_at,
  visits.waited_hours,
  visits.is_bagged,
  visits.previous_site_id,
  visits.next_site_id,
  visits.dest_site_id
from dwd.hub_visit as visits
inner join dim.site as sites on sites.site_id = visits.site_id
where visits.is_delayed
