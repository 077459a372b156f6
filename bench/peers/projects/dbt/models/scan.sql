{{ config(
  schema='dwd',
  materialized='incremental',
  unique_key=['waybill_no', 'site_id', 'kind', 'scanned_at']
) }}

with typed as (
  select
    waybill_no,
    site_id,
    kind,
    try_cast(scanned_at as timestamp) as scanned_at,
    worker_id,
    try_cast(weight_kg as decimal(8,3)) as weight_kg,
    sent_on
  from {{ ref('ods_scan') }}
  {% if is_incremental() %} where {{ is_new() }} {% endif %}
)
select * from typed
where scanned_at is not null
qualify row_number() over (
  partition by waybill_no, site_id, kind, scanned_at
  order by sent_on desc
) = 1
