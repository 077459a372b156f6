{{ config(schema='dws', materialized='incremental', unique_key=['hour', 'site_id']) }}

select
  date_trunc('hour', scanned_at) as hour,
  site_id,
  count(*) as scans,
  count(distinct worker_id) as workers,
  sum(weight_kg) as weight_kg,
  max(sent_on) as sent_on
from {{ ref('scan') }} as scans
{% if is_incremental() %}
semi join (
  select date_trunc('hour', scanned_at) as new_hour, site_id as new_site_id
  from {{ ref('scan') }}
  where {{ is_new() }}
) on date_trunc('hour', scanned_at) = new_hour and site_id = new_site_id
{% endif %}
group by 1, 2
