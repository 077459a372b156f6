-- The same as the DuckDB script's, in Spark's words. The models' own SQL follows it.
create database ods;
create database dwd;
create database dws;
create database ads;

create temporary view scan_files (
  waybill_no string,
  site_id string,
  kind string,
  scanned_at string,
  worker_id string,
  weight_kg string
) using csv options (path 'inbox/scan', header true);

create temporary view site_files (site_id string, province string)
using csv options (path 'inbox/site', header true);

create table ods.scan using orc as
select *, cast(left(right(input_file_name(), 14), 10) as date) as sent_on from scan_files;

create table ods.site using orc as
select * from site_files;

create table dwd.site using orc as
select distinct site_id, province from ods.site;

create table dwd.scan using orc as
with typed as (
  select
    waybill_no,
    site_id,
    kind,
    try_cast(scanned_at as timestamp) as scanned_at,
    worker_id,
    try_cast(weight_kg as decimal(8,3)) as weight_kg,
    sent_on
  from ods.scan
),
ranked as (
  select
    *,
    row_number() over (
      partition by waybill_no, site_id, kind, scanned_at
      order by sent_on desc
    ) as place
  from typed
  where scanned_at is not null
)
select * except (place) from ranked where place = 1;
