{{ config(schema='dwd') }}

select distinct site_id, province from {{ ref('ods_site') }}
