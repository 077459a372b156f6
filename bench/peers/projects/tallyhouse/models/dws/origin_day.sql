/*---
key: [day, origin_id]
slice: [day, origin_id]
inputs:
  dwd.waybill: ["cast(collected_at as date)", origin_id]
checks:
  - name: holds_every_waybill
    total: { of: sum(waybills), equals: select count(*) from dwd.waybill }
---*/
select
  cast(collected_at as date) as day,
  origin_id,
  count(*) as waybills,
  count(signed_at) as signed,
  count(case when signed_at <= collected_at + interval '52' hour then 1 end) as on_time
from dwd.waybill
group by 1, 2
