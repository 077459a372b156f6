MODEL (
  name dwd.waybill,
  kind INCREMENTAL_BY_UNIQUE_KEY (unique_key waybill_no),
  audits (unique_values(columns := waybill_no), forall(criteria := (signed_at > collected_at)))
);

select
  waybill_no,
  min(case when kind = 'collect' then site_id end) as origin_id,
  min(case when kind = 'collect' then scanned_at end) as collected_at,
  max(case when kind = 'sign' then scanned_at end) as signed_at,
  max(weight_kg) as weight_kg,
  count(*) as scans
from dwd.scan
where waybill_no in (
  select waybill_no from dwd.scan where sent_on between @start_date and @end_date
)
group by waybill_no
