{{ config(schema='ads') }}

select
  origins.day,
  sites.province,
  sum(origins.waybills) as waybills,
  sum(origins.signed) as signed,
  sum(origins.on_time) as on_time
from {{ ref('origin_day') }} as origins
inner join {{ ref('site') }} as sites on sites.site_id = origins.origin_id
group by 1, 2
