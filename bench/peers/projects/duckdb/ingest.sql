-- What a source file does in Tallyhouse, in the least SQL. The models' own SQL follows it.
create schema ods;
create schema dwd;
create schema dws;
create schema ads;

create table ods.scan as
select * exclude (filename), cast(parse_filename(filename, true) as date) as sent_on
from read_csv('inbox/scan/*.csv', all_varchar = true, filename = true);

create table ods.site as
select * from read_csv('inbox/site/*.csv', all_varchar = true, header = true);

create table dwd.site as
select distinct site_id, province from ods.site;

create table dwd.scan as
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
)
select * from typed
where scanned_at is not null
qualify row_number() over (
  partition by waybill_no, site_id, kind, scanned_at
  order by sent_on desc
) = 1;
