/*---
key: [waybill_no]
slice: [waybill_no]
inputs:
  dwd.scan: [waybill_no]
checks:
  - { name: signed_after_collected, expect: signed_at > collected_at }
---*/
select
  waybill_no,
  min(case when kind = 'collect' then site_id end) as origin_id,
  min(case when kind = 'collect' then scanned_at end) as collected_at,
  max(case when kind = 'sign' then scanned_at end) as signed_at,
  max(weight_kg) as weight_kg,
  count(*) as scans
from dwd.scan
group by waybill_no
