MODEL (
  name dws.site_hour,
  kind INCREMENTAL_BY_UNIQUE_KEY (unique_key (hour, site_id)),
  audits (unique_combination_of_columns(columns := (hour, site_id)), holds_every_scan)
);

select
  date_trunc('hour', scanned_at) as hour,
  site_id,
  count(*) as scans,
  count(distinct worker_id) as workers,
  sum(weight_kg) as weight_kg
from dwd.scan
semi join (
  select date_trunc('hour', scanned_at) as new_hour, site_id as new_site_id
  from dwd.scan
  where sent_on between @start_date and @end_date
) as news on date_trunc('hour', scanned_at) = new_hour and site_id = new_site_id
group by 1, 2
