-- With the built-in audits, these are the checks of the Tallyhouse project, one for one.
AUDIT (name site_is_known);
select * from @this_model as own
where site_id is not null and site_id not in (select site_id from dwd.site);

AUDIT (name holds_every_scan);
select 1 from @this_model having sum(scans) <> (select count(*) from dwd.scan);

AUDIT (name holds_every_waybill);
select 1 from @this_model having sum(waybills) <> (select count(*) from dwd.waybill);
