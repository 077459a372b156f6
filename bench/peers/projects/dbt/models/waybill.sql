{{ config(schema='dwd', materialized='incremental', unique_key='waybill_no') }}

select
  waybill_no,
  min(case when kind = 'collect' then site_id end) as origin_id,
  min(case when kind = 'collect' then scanned_at end) as collected_at,
  max(case when kind = 'sign' then scanned_at end) as signed_at,
  max(weight_kg) as weight_kg,
  count(*) as scans,
  max(sent_on) as sent_on
from {{ ref('scan') }}
{% if is_incremental() %}
where waybill_no in (select waybill_no from {{ ref('scan') }} where {{ is_new() }})
{% endif %}
group by waybill_no
