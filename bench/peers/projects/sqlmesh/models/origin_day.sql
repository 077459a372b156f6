MODEL (
  name dws.origin_day,
  kind FULL,
  audits (unique_combination_of_columns(columns := (day, origin_id)), holds_every_waybill)
);

-- Built whole, since a late scan can move a waybill out of its day, which no key would tell.
select
  cast(collected_at as date) as day,
  origin_id,
  count(*) as waybills,
  count(signed_at) as signed,
  count(case when signed_at <= collected_at + interval '52' hour then 1 end) as on_time
from dwd.waybill
group by 1, 2
