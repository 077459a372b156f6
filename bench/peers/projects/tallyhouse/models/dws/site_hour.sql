/*---
key: [hour, site_id]
slice: [hour, site_id]
inputs:
  dwd.scan: ["date_trunc('hour', scanned_at)", site_id]
checks:
  - name: holds_every_scan
    total: { of: sum(scans), equals: select count(*) from dwd.scan }
---*/
select
  date_trunc('hour', scanned_at) as hour,
  site_id,
  count(*) as scans,
  count(distinct worker_id) as workers,
  sum(weight_kg) as weight_kg
from dwd.scan
group by 1, 2
